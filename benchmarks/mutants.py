"""Set the prover against the search, on single edits of the steps in some proof files.

The checker refutes before it proves, which would hide an unsound rule. Here each mutant that the
search refutes is given to the prover as well, and any that it proves is printed.

Usage: python benchmarks/mutants.py MUTANTS_PER_STEP FOLDER...
"""

import sys
from pathlib import Path
from random import Random

from proofcheck.checking.mending.edits import slips
from proofcheck.checking.obligations import Question
from proofcheck.checking.outline import outline
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Claim
from proofcheck.language.reader import read_file
from proofcheck.proving.problem import Cost
from proofcheck.terms.printing import show
from proofcheck.terms.unfold import unfold


def main(per_step: int, folders: list[str]) -> int:
    refuted = conflicts = 0
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.proof")):
        for task in outline(read_file(str(path))):
            if not isinstance(task, Claim):
                continue
            mutants = [edit.result for edit in slips(task.link.claim, task.link.claim)]
            for mutant in Random(0).sample(mutants, min(per_step, len(mutants))):
                question = Question(unfold(mutant), (unfold(mutant),), task.context)
                if Refuter(question).briefly():
                    refuted += 1
                    if proof(question, Support(), Cost.MIDDLE):
                        conflicts += 1
                        print(f"{path}:{task.link.sign.line}: {show(mutant)}", flush=True)
    print(f"{refuted} mutants were refuted; the prover proved {conflicts} of them")
    return int(conflicts > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))

"""How many theorems `derive` proves, and how long each takes.

    python benchmarks/derive.py [--show] [FILE ...]

The proofs are taken out of each file, by default those of the library. A file that it uses keeps
its own. What `derive` then writes is handed to `grade`, and to `check`.
"""

import argparse
import re
import shutil
import tempfile
import time
from pathlib import Path

import proofcheck
from proofcheck.deriving.deriver import Deriver

LIBRARY = Path(__file__).parent.parent / "proofs"
PROOF = re.compile(r"^[ \t]*proof\n.*?^[ \t]*qed\n", re.MULTILINE | re.DOTALL)
REASONS = re.compile(r"^([ \t]*theorem .*?) +by [\w, ]+$", re.MULTILINE)


def measure(path: Path, show: bool) -> list[tuple[bool, bool, float]]:
    """For each theorem: whether `grade` accepts its proof, whether `check` does, and the time."""
    with tempfile.TemporaryDirectory() as folder:
        for other in path.parent.glob("*.proof"):
            shutil.copy(other, folder)
        posed, answer = Path(folder) / path.name, Path(folder) / "derived.proof"
        posed.write_text(REASONS.sub(r"\1", PROOF.sub("", path.read_text())))
        derivations, seconds, start = [], [], time.perf_counter()
        deriver = Deriver(posed)
        for derivation in deriver.derivations():
            derivations.append(derivation)
            seconds.append(time.perf_counter() - start)
            start = time.perf_counter()
        answer.write_bytes(deriver.filled(derivations))
        (grade,) = proofcheck.grade(posed, answer)
        steps = proofcheck.check_text(answer.read_text(), str(answer)).steps
    checked = {step.name for step in steps if step.kind == "qed" and step.finding.verdict.accepted}
    results = []
    for derivation, problem, taken in zip(derivations, grade.problems, seconds, strict=True):
        results.append((problem.accepted, problem.name in checked, taken))
        print(f"{taken:5.1f} s  {problem.standing.value:9} {problem.name}", flush=True)
        if show and derivation.proof:
            print(*(f"           {line}" for line in derivation.proof), sep="\n")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(LIBRARY.glob("*.proof")))
    parser.add_argument("--show", action="store_true", help="print the proofs")
    options = parser.parse_args()
    results = [result for path in options.files for result in measure(path, options.show)]
    accepted, checked, seconds = zip(*results, strict=True)
    print(f"of {len(results)} theorems, grade accepts {sum(accepted)} and check {sum(checked)}")
    print(f"median {sorted(seconds)[len(seconds) // 2]:.1f} s, longest {max(seconds):.1f} s")


if __name__ == "__main__":
    main()

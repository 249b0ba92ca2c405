"""Which problems a student could pass without the work."""

from collections.abc import Iterator
from itertools import islice

from proofcheck.grading.grader import Grader
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MOST_CITED = 4  # of the earlier theorems, those most like the statement


def short_cuts(grader: Grader) -> Iterator[str]:
    """Each problem is handed in with its own statement for a proof, to see whether that passes."""
    for name, problem in grader.assignment.problems.items():
        if withheld := grader.difficulties[name].withheld:
            yield (
                f"`{name}` is a result that the checker knows ({', '.join(sorted(withheld))}): "
                "restating it is refused, but a variant of it may pass in one step"
            )
            continue
        shape = _shape(problem.links[0].claim)
        facts = sorted(problem.context.newest_facts(), key=lambda f: len(_shape(f.claim) ^ shape))
        cited = ", ".join(islice(filter(None, (fact.label for fact in facts)), _MOST_CITED))
        claim = problem.text.partition(":")[2]
        text = f"{problem.text}\nproof\nhave {claim}{cited and ' by '}{cited}\nqed"
        grade = grader.mark(text.encode(), ".proof").problems[problem.number]
        if grade.accepted:
            rules = dict.fromkeys(rule for step in grade.steps for rule in step.finding.rules)
            yield f"`{name}` falls to one step, by {' and '.join(rules) or 'algebra'}"


def _shape(claim: Term) -> set[Op]:
    return {part.op for part in claim.subterms()}

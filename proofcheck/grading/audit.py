"""Which problems a student could pass without the work."""

from collections.abc import Iterator
from itertools import islice

from proofcheck.grading.grader import Grader

_MOST_CITED = 6


def short_cuts(grader: Grader) -> Iterator[str]:
    """Each problem is handed in with its own statement for a proof, to see whether that passes."""
    for name, problem in grader.assignment.problems.items():
        if withheld := grader.difficulties[name].withheld:
            yield (
                f"`{name}` is a result that the checker knows ({', '.join(sorted(withheld))}): "
                "restating it is refused, but a variant of it may pass in one step"
            )
            continue
        labels = (fact.label for fact in problem.context.newest_facts())
        cited = ", ".join(islice(filter(None, labels), _MOST_CITED))
        claim = problem.text.partition(":")[2]
        text = f"{problem.text}\nproof\nhave {claim}{cited and ' by '}{cited}\nqed"
        grade = grader.mark(text.encode(), ".proof").problems[problem.number]
        if grade.accepted:
            rules = dict.fromkeys(rule for step in grade.steps for rule in step.finding.rules)
            yield f"`{name}` falls to one step, by {' and '.join(rules) or 'algebra'}"

"""What the terminal and the page both say."""

from collections.abc import Iterator

from proofcheck.results.steps import Finding, Step
from proofcheck.results.verdict import Verdict


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def tally(count: int, verdict: Verdict) -> str:
    return plural(count, "error") if verdict is Verdict.ERROR else f"{count} {verdict.value}"


def title(step: Step) -> str:
    if step.kind == "theorem":
        return f"theorem {step.name}: {step.text}"
    return step.text or step.finding.message


def part_of_file(step: Step) -> str:
    """Its line may be that of another file or of a cell, and its group may have a title."""
    return ": ".join(filter(None, (step.path, step.cell and f"cell {step.cell[0]}", step.group)))


def remarks(finding: Finding) -> Iterator[str]:
    if finding.message:
        yield finding.message
    if finding.verdict is Verdict.VERIFIED and finding.bound is not None:
        yield f"for sizes up to {finding.bound}; not proved for larger ones"


def corrections(step: Step) -> Iterator[tuple[str, str]]:
    """Each mend's advice, with the claim that then holds if that has not been seen already."""
    for mend in step.finding.mends:
        is_seen = mend.corrected in (step.text, step.reading) or mend.corrected in mend.advice
        yield mend.advice, "" if is_seen else mend.corrected

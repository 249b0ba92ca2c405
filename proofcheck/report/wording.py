"""What the terminal and the page both say."""

from collections.abc import Iterator

from proofcheck.language.syntax import counted
from proofcheck.results.steps import Coverage, Finding, Step
from proofcheck.results.verdict import Verdict


def tally(count: int, verdict: Verdict) -> str:
    return counted(count, "error") if verdict is Verdict.ERROR else f"{count} {verdict.value}"


def share_decided(coverage: Coverage) -> str:
    """Rounded down, so that 100% means all. Empty if there are no steps."""
    if not coverage.total:
        return ""
    percent = 100 * coverage.decided // coverage.total
    return f"{coverage.decided} of {counted(coverage.total, 'step')} decided ({percent}%)"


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

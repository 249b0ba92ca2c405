"""Relations as steps of a report, at their places in the files."""

from dataclasses import replace

from proofcheck.documents.notation.relations import Relation
from proofcheck.documents.readers.located import Located, Sources
from proofcheck.results.steps import Finding, Formula, Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.latex import latex_sides
from proofcheck.terms.printing import show

_SIGNS = {"~=": r"\approx", "~": r"\sim", "in": r"\in", "notin": r"\notin", "subset": r"\subset"}


def offset_of(relation: Relation) -> int:
    return relation.clause.formula.offsets(relation.sign.span)[0]


def text_of(relation: Relation) -> str:
    left, right = relation.written
    return f"{left} {_SIGNS.get(relation.sign.text, relation.sign.text)} {right}".strip()


def relation_step(
    relation: Relation, finding: Finding, sources: Sources, group: str | None
) -> Step:
    formula = relation.clause.formula
    start = offset_of(relation)
    sign = sources.place(start, start)
    end = formula.offsets((relation.right or [relation.sign])[-1].span)[1]
    if (
        relation.left
        and (first := relation.formula_of_left.offsets(relation.left[0].span)[0]) < start
    ):
        start = first if sources.place(first, first).span.line == sign.span.line else start
    reading = show(relation.term) if relation.term else None
    place = sign.span.line, sign.span.column, sources.place(start, end).span
    return Step(
        "have",
        *place,
        text_of(relation),
        reading,
        finding,
        path=sign.path,
        cell=sign.cell,
        group=group,
        formula=Formula(*latex_sides(relation.term)) if relation.term else None,
    )


def skipped_step(source: Located, why: str, sources: Sources) -> tuple[int, Step]:
    """For what could not be read, with its offset among the sources."""
    place = sources.place_of(source)
    span, text = place.span, " ".join(source.text.split())
    finding = Finding(Verdict.SKIPPED, why)
    step = Step("statement", span.line, span.column, span, text, None, finding)
    return source.starts[0], replace(step, path=place.path, cell=place.cell)


def relative_to(path: str, step: Step) -> Step:
    return replace(step, path=None) if step.path == path else step

"""Declarations, definitions and hypotheses, typeset."""

from collections.abc import Iterator
from itertools import groupby

from proofcheck.language.statements import Allow, Assume, Declare, Define, Points, Use
from proofcheck.report.html.markup import code, text
from proofcheck.report.html.typesetting import typeset
from proofcheck.terms.latex import latex
from proofcheck.terms.latex_names import latex_name
from proofcheck.terms.term import Kind, Sort

_KEYWORDS = {Kind.FIXED: "fix", Kind.FINITE_SET: "finite set"}


def keyword(word: str) -> str:
    return f'<span class="keyword">{word}</span> '


def label(name: str | None) -> str:
    return f'<span class="label">({text(name)})</span> ' if name else ""


def premise_html(statement: Declare | Define | Assume | Use | Allow | Points) -> str:
    match statement:
        case Declare():
            kind = statement.symbols[0].data.kind
            lead, formulas = (
                keyword(_KEYWORDS.get(kind, kind.name.lower())),
                [*_declared(statement)],
            )
        case Assume():
            lead = keyword("assume") + label(statement.label)
            formulas = [*map(latex, statement.hypotheses)]
        case Define(value=value) if value:
            parameters = ", ".join(map(latex_name, statement.parameters))
            head = latex_name(statement.name) + (f"({parameters})" if parameters else "")
            sign = r"\iff" if value.sort is Sort.CONDITION else "="
            lead, formulas = keyword("let"), [f"{head} {sign} {latex(value)}"]
        case _:
            return code(statement.text)
    return lead + ",&ensp;".join(map(typeset, formulas))


def _declared(statement: Declare) -> Iterator[str]:
    laws = {law.args[0]: law for law in statement.laws}
    for (domains, law), symbols in groupby(statement.symbols, lambda s: (s.args, laws.get(s))):
        names = ", ".join(map(latex, symbols))
        values, *takes = map(latex, domains)
        arguments = r" \times ".join(takes)
        if law:
            yield latex(law)
        elif statement.symbols[0].data.kind not in (Kind.FIXED, Kind.RANDOM):
            yield rf"{names} \colon {arguments}" if takes else names
        else:
            yield rf"{names} \colon {arguments} \to {values}" if takes else rf"{names} \in {values}"

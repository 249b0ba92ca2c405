"""What was inferred from a document, as statements that can be kept as its sidecar."""

import re
from collections.abc import Iterator, Sequence

from proofcheck.documents.notation.symbols import is_inferred
from proofcheck.documents.reasoning.domains import Domains, is_free_index, stated_domain
from proofcheck.documents.reasoning.expansion import parameters
from proofcheck.documents.reasoning.statements import Knowledge, Stated
from proofcheck.terms.build import make
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Kind, Term

_DECLARABLE = re.compile(r"(?:[A-Za-z]+|\\[a-z]+\{[A-Za-z]+\})(?:_[A-Za-z]+|_\d+)?(?:\^\*)?'*")
_KEYWORDS = {Kind.FIXED: "fix", Kind.RANDOM: "random", Kind.EVENT: "event"}
_PREAMBLE = """\
# What proofcheck inferred. Correct it, and keep it beside the document as {sidecar}.
# A step whose names are all declared here is checked as strictly as in a proof file.
"""
_LEFT_OUT = """
# These stay inferred: their names change meaning, or have no spelling in the proof language.
"""


def as_statements(knowledge: Knowledge, terms: Sequence[Term], sidecar: str) -> str:
    """`terms` are all the relations that were read."""
    trusted = [stated for stated in knowledge.history if stated.line]
    unsettled = _unsettled(trusted, knowledge, terms)
    kept = [stated for stated in trusted if unsettled.isdisjoint(stated.term.symbols)]
    settled = [term for term in terms if unsettled.isdisjoint(term.symbols)]
    definitions = _in_order([stated for stated in kept if _is_definition(stated)])
    hypotheses = [stated for stated in kept if stated not in definitions]
    domains = Domains(make(Op.TUPLE, *settled), [stated.term for stated in hypotheses])
    defined = {stated.name for stated in definitions}
    names = [n for term in terms for n in term.symbols if is_inferred(n) and n not in unsettled]
    declared = {domains.applied(name): None for name in names if name not in defined}
    lines = [_declaration(name) for name in sorted(declared, key=lambda n: len(n.symbols))]
    lines += [f"let {_let(stated)}  # line {stated.line}" for stated in definitions]
    lines += [
        f"assume {show(domains.hypothesis(stated.term))}  # line {stated.line}"
        for stated in hypotheses
        if stated.term.op is not Op.IN or not stated_domain(stated.term)
    ]
    others = [f"# line {s.line}: {show(s.term)}" for s in trusted if s not in kept]
    text = _PREAMBLE.format(sidecar=sidecar) + "".join(f"{line}\n" for line in lines)
    return text + (_LEFT_OUT + "".join(f"{line}\n" for line in others) if others else "")


def _is_definition(stated: Stated) -> bool:
    """Whether `let` can say it."""
    head = stated.head
    if head is None or stated.name is None or head.op not in (Op.SYMBOL, Op.APPLY):
        return False
    given = parameters(stated.term)
    return head.op is Op.SYMBOL or (
        given == head.args[1:] and not any(p.data.text[0].isupper() for p in given)
    )


def _is_hypothesis(stated: Stated) -> bool:
    is_law = stated.head is not None and stated.head.op in MOMENTS and not stated.basis
    return stated.is_condition or stated.is_supposed or is_law


def _unsettled(trusted: Sequence[Stated], knowledge: Knowledge, terms: Sequence[Term]) -> set[Term]:
    """The names that one declaration for the whole document would misstate."""
    names = list({name: None for term in terms for name in term.symbols})
    texts = [name.data.text for name in names]
    found = {
        name
        for name in names
        if not is_inferred(name)
        or name.data.kind not in _KEYWORDS
        or texts.count(name.data.text) > 1
        or not _DECLARABLE.fullmatch(name.data.text)
        or (name.data.text == "d" and any(t.contains(Op.INTEGRAL, Op.DERIVATIVE) for t in terms))
    }
    defined = [stated.name for stated in trusted if _is_definition(stated)]
    found.update(name for name in defined if name and defined.count(name) > 1)
    for stated in trusted:
        is_sayable = _is_definition(stated) or (_is_hypothesis(stated) and not stated.name)
        if stated not in knowledge.stated or not is_sayable:
            found.update([stated.name] if stated.name else stated.term.symbols)
    ordered = _in_order([s for s in trusted if _is_definition(s)])
    found.update(s.name for s in trusted if s.name and _is_definition(s) and s not in ordered)
    size = -1
    while size < len(found):
        size = len(found)
        for stated in trusted:
            if not found.isdisjoint(stated.term.symbols):
                found.update(
                    [stated.name]
                    if stated.name
                    else (n for n in stated.term.symbols if not is_free_index(n))
                )
    return found


def _in_order(definitions: Sequence[Stated]) -> list[Stated]:
    """Each after those that it uses. Any that go round in a circle are left out."""
    done: list[Stated] = []
    while ready := list(_ready([stated for stated in definitions if stated not in done])):
        done += ready
    return done


def _ready(waiting: Sequence[Stated]) -> Iterator[Stated]:
    undefined = {stated.name for stated in waiting}
    return (stated for stated in waiting if undefined.isdisjoint(stated.term.args[1].symbols))


def _let(definition: Stated) -> str:
    head, value = definition.term.args
    if head.op is Op.SYMBOL:
        return f"{head.data.text} = {show(value)}"
    function, *arguments = head.args
    return f"{function.data.text}({', '.join(map(show, arguments))}) = {show(value)}"


def _declaration(name: Term) -> str:
    start, takes = (
        f"{_KEYWORDS[name.data.kind]} {name.data.text}",
        ", ".join(map(show, name.args[1:])),
    )
    if name.data.kind is Kind.EVENT:
        return f"{start} : {takes}" if takes else start
    return (
        f"{start} : {takes} -> {show(name.args[0])}"
        if takes
        else f"{start} in {show(name.args[0])}"
    )

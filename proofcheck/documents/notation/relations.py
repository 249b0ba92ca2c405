"""A clause as its relations, each of which is read whole or not at all."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck.documents.notation.clauses import UNCHECKED, Clause, Typed
from proofcheck.documents.notation.items import Item, Name, everything, spelling, split, token
from proofcheck.documents.notation.lexicon import Variables
from proofcheck.documents.notation.operators import BARS
from proofcheck.documents.notation.symbols import inferred, is_inferred
from proofcheck.documents.notation.translation import Translator
from proofcheck.documents.notation.vocabulary import Vocabulary
from proofcheck.language.scope import Scope
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.binding import bind, instance
from proofcheck.terms.build import INFINITY, MINUS_INFINITY, eq
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

# As in `1/2\pi`, or `a \cdot b / c \cdot d`.
_AMBIGUOUS_SLASH = re.compile(r"/\d+(?:[A-Za-z(]|\\(?!percent))|\*[^-+=/]*/[^-+=/\d][^-+=/]*\*")
_INFINITIES = {r"\infty": INFINITY, r"+\infty": INFINITY, r"-\infty": MINUS_INFINITY}


@dataclass(frozen=True)
class Relation:
    clause: Clause
    sign: Node
    left: Sequence[Item]
    right: Sequence[Item]
    vocabulary: Vocabulary
    scope: Scope  # of the annotations
    term: Term | None = None  # `≈` and `:=` are read as `=`
    refusal: str = ""
    guessed: bool = False  # a name or a notation in it is not declared
    has_unknowns: bool = False
    is_ambiguous: bool = False
    has_plain_log: bool = False  # whose base the author may mean to be 2 or 10

    @property
    def items(self) -> list[Item]:
        return [*self.left, self.sign, *self.right]

    @property
    def formula_of_left(self) -> Typed:
        earlier = self.clause.goes_on_from
        return earlier if earlier and self.sign is self.clause.signs[0] else self.clause.formula

    @cached_property
    def written(self) -> tuple[str, str]:
        """The text of each side."""
        return self.formula_of_left.written(self.left), self.clause.formula.written(self.right)


def relations_of(clause: Clause, vocabulary: Vocabulary, declared: Scope) -> Iterator[Relation]:
    """A list, as in `a, b > 0`, gives one for each of its members."""
    signs, sides, variables = clause.signs, clause.sides, Variables(clause.items)
    if not signs:  # a stock phrase, as `iid(X_i)`
        with suppress(ReadError):
            term = Translator(vocabulary, declared, variables).term(clause.items)
            sign = token("RELATION", "", clause.items[0].span)
            yield Relation(clause, sign, [], [], vocabulary, declared, term, guessed=True)
    if signs and signs[-1].text == "~" and any(item.text in BARS for item in clause.items):
        subject = [item for side, sign in zip(sides, signs, strict=False) for item in (*side, sign)]
        signs, sides = signs[-1:], [subject[:-1], sides[-1]]
    for place, sign in enumerate(signs):
        is_list = sign.text not in ("=", ":=") and not any(
            item.text in BARS for item in sides[place]
        )
        subjects = split(sides[place], ",") if is_list else [sides[place]]
        if any(item.kind == "ELLIPSIS" for item in sides[place]) and len(subjects) > 1:
            subjects = [_at_any_index(subjects[0])]
        for left in subjects:
            relation = Relation(clause, sign, left, sides[place + 1], vocabulary, declared)
            try:
                yield _read(relation, Translator(vocabulary, declared, variables))
            except ReadError as error:
                yield replace(relation, refusal=error.message)


def _at_any_index(first: Sequence[Item]) -> list[Item]:
    r"""The `X_i` of `X_1, \dots, X_n`."""
    return [
        replace(item, subscript=[Name("i", item.span)]) if isinstance(item, Name) else item
        for item in first
    ]


def _read(relation: Relation, translator: Translator) -> Relation:
    sign = relation.sign
    if relation.clause.is_partial:
        return replace(relation, refusal="it is unclear how its rows join")
    if sign.text in UNCHECKED:
        return replace(relation, refusal=UNCHECKED[sign.text])
    if not relation.left or not relation.right:
        return replace(relation, refusal="one of its sides is missing")
    if sign.text == "=" and (infinity := _INFINITIES.get(spelling(relation.right))):
        term = eq(translator.term(relation.left), infinity)
    else:
        plain = token("RELATION", "=", sign.span) if sign.text in ("~=", ":=") else sign
        term = _as_derivative(translator.term([*relation.left, plain, *relation.right]))
    has_plain_log = any(item.text == r"\log" for item in everything(relation.items))
    guessed = translator.guessed or any(map(is_inferred, term.symbols))
    return replace(
        relation,
        term=term,
        guessed=guessed,
        has_plain_log=has_plain_log,
        has_unknowns=translator.has_unknowns,
        is_ambiguous=bool(_AMBIGUOUS_SLASH.search(spelling(relation.items))),
    )


def _as_derivative(term: Term) -> Term:
    """An integral with no limits, equated to a function of its variable, is an antiderivative."""
    if term.op is not Op.EQ or term.args[0].op is not Op.INTEGRAL:
        return term
    integral, value = term.args
    variable = inferred(integral.data)
    has_no_limits = integral.args[0] is inferred(f"inf({integral.data})?")
    if not has_no_limits or variable not in value.symbols or value.contains(Op.INTEGRAL):
        return term
    slope = bind(Op.DERIVATIVE, variable, variable, value, name=integral.data)
    return eq(instance(integral, variable), slope)

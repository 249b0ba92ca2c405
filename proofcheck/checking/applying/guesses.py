"""Guessing what to put for a theorem's names, so that it speaks of a question's terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from proofcheck.checking.applying.likeness import Matcher
from proofcheck.checking.applying.schemas import (
    MisfitError,
    Schema,
    Values,
    applied,
    as_value,
    has_blanks,
    is_blank,
    range_of,
)
from proofcheck.checking.obligations import Question
from proofcheck.terms.binding import fresh, instance
from proofcheck.terms.build import ANYTHING, TRUE, conjuncts, symbol
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import COMPARISONS, CONNECTIVES, Op
from proofcheck.terms.term import Kind, Sort, Term

_WORK = 12_000  # comparisons of one node with another
_MOST_KEPT = 10  # partial guesses, after each piece of the theorem
_FRONT = 4  # guesses against which a whole relation is matched
_MOST_PIECES = 12
_MOST_TARGETS = 150
_WAYS_PER_PIECE = 3
_FIRST_GENERIC = 3 * 10**9  # a serial that no other name has
_AVERAGES = (Op.EXPECT, Op.ENTROPY, Op.SUM, Op.PRODUCT, Op.INTEGRAL, Op.MINIMUM, Op.MAXIMUM)
_OPENED = (Op.SUM, Op.PRODUCT, Op.FORALL, Op.MINIMUM, Op.MAXIMUM)


@dataclass(frozen=True)
class Guess:
    values: Values
    score: int = 0
    covered: frozenset[Term] = frozenset()  # the question's terms that it accounts for


def is_generic(name: Term) -> bool:
    """Whether a name in a guess stands for every value of its domain."""
    return bool(name.data.serial >= _FIRST_GENERIC)


def guesses(schema: Schema, question: Question) -> Iterator[Guess]:
    """Best first. Each gives every blank a value."""
    matcher = Matcher(schema, _WORK)
    targets = _targets(question.claim)
    stated = [part for h in question.hypotheses for part in _targets(h.term)]
    kept = [Guess({})]
    for piece in _pieces(schema.conclusion):
        # Once the averages have been matched, what is built of them only settles the order.
        is_settled = piece.op not in _AVERAGES and piece.contains(*_AVERAGES)
        if not is_settled:
            kept = _extended(kept, piece, targets, matcher)
        elif piece.sort is Sort.CONDITION:
            kept = [*_extended(kept[:_FRONT], piece, targets, matcher), *kept[_FRONT:]]
    # The lesser parts, and the hypotheses, only fill the blanks that are left.
    lesser = [p for p in schema.conclusion.subterms() if p.args and p.op is not Op.SYMBOL]
    premises = [piece for premise in schema.premises for piece in _pieces(premise)]
    for pieces, terms in ((premises, stated), (lesser, targets), (lesser, stated)):
        for piece in [piece for piece in pieces if not piece.loose][: 2 * _MOST_PIECES]:
            kept = _extended(kept, piece, terms, matcher, filling=True)
    completer = _Completer(schema, question)
    for guess in [*kept, Guess({})]:
        try:
            yield Guess(completer.completed(guess.values), guess.score, guess.covered)
        except MisfitError:
            continue


def _extended(
    kept: Sequence[Guess],
    piece: Term,
    targets: Sequence[Term],
    matcher: Matcher,
    filling: bool = False,
) -> list[Guess]:
    """The best of the guesses, each as it is or with the piece matched too."""
    similar = [target for target in targets if _family(target) is _family(piece)]
    blanks = [name for name in piece.symbols if is_blank(name) and name.sort is not Sort.SET]
    found = list(kept)
    for guess in kept:
        if filling and all(blank in guess.values for blank in blanks):
            continue
        for target in similar:
            covered = guess.covered if filling else guess.covered | {target}
            for way in matcher.ways(piece, target, guess.values)[:_WAYS_PER_PIECE]:
                # Two pieces seldom stand for one term.
                gain = way.score // 3 if target in guess.covered else way.score
                gain = int(len(way.values) > len(guess.values)) if filling else gain
                found.append(Guess(way.values, guess.score + gain, covered))
    best: dict[frozenset[tuple[Term, Term]], Guess] = {}
    for guess in sorted(found, key=lambda guess: -guess.score):
        best.setdefault(frozenset(guess.values.items()), guess)
    ranked = list(best.values())
    # The empty guess stays, so that a later piece can make a fresh start.
    return [*ranked[:_MOST_KEPT], *(guess for guess in ranked[_MOST_KEPT:] if not guess.values)]


def _family(term: Term) -> Op:
    if term.op in COMPARISONS:
        return Op.EQ
    return Op.MUL if term.op is Op.DIV else term.op


def _pieces(statement: Term) -> list[Term]:
    """Its averages, largest first, and then its relations and their sides."""

    def relations(part: Term) -> Iterator[Term]:
        if part.op in CONNECTIVES or part.op is Op.SURELY:
            for arg in reversed(part.args):
                yield from relations(arg)
        else:
            yield from (part, *(part.args if part.op in COMPARISONS else ()))

    averages = [part for part in statement.subterms() if part.op in _AVERAGES and not part.loose]
    pieces = dict.fromkeys([*sorted(averages, key=lambda p: -p.size), *relations(statement)])
    return [p for p in pieces if has_blanks(p) and p.op is not Op.SYMBOL][:_MOST_PIECES]


def _targets(formula: Term) -> list[Term]:
    """Its subterms, with those within a sum or a quantifier at a generic index."""
    found: dict[Term, None] = {}
    pending = [*conjuncts(formula)]
    while pending and len(found) < _MOST_TARGETS:
        for part in pending.pop(0).subterms():
            if part.loose or part in found:
                continue
            found[part] = None
            if part.op in _OPENED and _can_range_over(part.args[0]):
                depth = sum(map(is_generic, part.symbols))
                index = symbol("i", Kind.FIXED, part.args[0], serial=_FIRST_GENERIC + depth)
                pending += [] if index in part.symbols else [instance(part, index)]
    return list(found)[:_MOST_TARGETS]


def _can_range_over(domain: Term) -> bool:
    return not domain.random and has_value(domain) is TRUE


class _Completer:
    """Gives values to the blanks that matching left open."""

    def __init__(self, schema: Schema, question: Question) -> None:
        self._schema = schema
        self._in_scope = question.context.symbols
        terms = (question.claim, *question.context.outcome, *(h.term for h in question.hypotheses))
        self._in_use = {name for term in terms for name in term.symbols}

    def completed(self, matched: Values) -> Values:
        schema, values = self._schema, dict(matched)
        # Sets come last, so that they can follow what lies in them.
        for blank in schema.names:
            if blank not in values and not _is_parameter(blank):
                values[blank] = as_value(self._namesake(blank, self._in_scope))
        for blank in sorted(schema.names, key=lambda blank: not blank.random):
            if blank in values:
                values = self._with_domains(blank, values)
        for place, blank in enumerate(schema.names):
            if blank not in values:
                values[blank] = self._parameter(blank, place, values)
        return values

    def _with_domains(self, blank: Term, values: dict[Term, Term]) -> dict[Term, Term]:
        """With what its declaration mentions read off its value: the S of `X in S`, or an n."""
        patterns = self._schema.domains[blank]
        arguments: list[Term] = []
        for _ in patterns[1:]:
            arguments.append(fresh(ANYTHING, arguments))
        value = applied(values[blank], arguments)
        pairs = [(patterns[0], range_of(value))]
        for use in (part for part in value.subterms() if part.op is Op.APPLY):
            for argument, domain in zip(use.args[1:], use.args[0].args[1:], strict=True):
                if argument in arguments:
                    pairs.append((patterns[1 + arguments.index(argument)], domain))
        for pattern, domain in pairs:
            if is_blank(pattern):
                values.setdefault(pattern, domain)
            elif has_blanks(pattern):
                for way in Matcher(self._schema, _MOST_TARGETS).ways(pattern, domain, values)[:1]:
                    values = dict(way.values)
        return values

    def _parameter(self, blank: Term, place: int, values: Values) -> Term:
        if blank.sort is Sort.SET:
            return self._namesake(blank, self._in_scope)
        try:
            return self._namesake(blank, [n for n in self._in_scope if n in self._in_use])
        except MisfitError:
            domain = self._schema.filled(self._schema.domains[blank][0], values)
            if not _can_range_over(domain):
                raise
            return symbol(blank.data.text, Kind.FIXED, domain, serial=2 * _FIRST_GENERIC + place)

    def _namesake(self, blank: Term, names: Iterable[Term]) -> Term:
        """The theorem's own name if it is among them, or else the latest of that spelling."""
        alike = [name for name in names if _outline(name) == _outline(blank)]
        if not alike:
            raise MisfitError
        return self._schema.names[blank] if self._schema.names[blank] in alike else alike[-1]


def _is_parameter(blank: Term) -> bool:
    return not blank.random and len(blank.args) == 1


def _outline(name: Term) -> tuple[object, ...]:
    return name.data.text, name.sort, name.random, len(name.args)

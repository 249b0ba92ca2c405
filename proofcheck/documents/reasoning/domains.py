"""Inferred names are read as plain reals. Here they get the domains that a question gives them."""

from collections.abc import Iterator, Sequence

from proofcheck.documents.notation.symbols import is_inferred
from proofcheck.documents.reasoning.expansion import is_scalar
from proofcheck.terms.binding import bind, substitute
from proofcheck.terms.build import (
    INFINITY,
    INT,
    NAT,
    ONE,
    POSITIVE,
    REAL,
    ZERO,
    all_of,
    implies,
    make,
    ne,
)
from proofcheck.terms.laws import support
from proofcheck.terms.ops import BINDERS, COMPARISONS, Op
from proofcheck.terms.term import Kind, Sort, Term

COUNTS = make(Op.RANGE, ONE, INFINITY)


def _head(term: Term) -> Term | None:
    name = term.args[0] if term.op is Op.APPLY else term
    return name if name.op is Op.SYMBOL and is_inferred(name) and name.args[0] is REAL else None


def _is_family(name: Term) -> bool:
    return is_inferred(name) and len(name.args) == 2 and name.args[1] is INT


def _whole(term: Term, domain: Term) -> Iterator[tuple[Term, Term]]:
    """The names that must be integers if the term is to be one."""
    if name := _head(term):
        yield name, domain
    elif term.op in (Op.ADD, Op.NEG, Op.MUL):
        for arg in term.args:
            yield from _whole(arg, NAT if domain is not INT else INT)


def _integers(term: Term) -> Iterator[tuple[Term, Term]]:
    for part in term.subterms():
        if part.op is Op.RANGE:
            yield from _whole(part.args[1], COUNTS if part.args[0] is ONE else NAT)
            yield from _whole(part.args[0], NAT)
        elif part.op in (Op.FACTORIAL, Op.BINOM) or (part.op is Op.LAW and part.data == "Binomial"):
            for arg in part.args[: 1 if part.op is Op.LAW else None]:
                yield from _whole(arg, NAT)
        elif part.op is Op.APPLY:
            for arg, domain in zip(part.args[1:], part.args[0].args[1:], strict=True):
                yield from _whole(arg, INT) if domain.op is Op.RANGE else ()


def stated_domain(condition: Term) -> tuple[Term, Term] | None:
    """The name, and the set that the condition puts all of its values in."""
    if condition.op is Op.IN and not condition.args[1].symbols:
        subject, domain = condition.args
        is_everywhere = subject.op is not Op.APPLY or all(map(is_scalar, subject.args[1:]))
    elif condition.op is Op.DISTRIBUTED:
        subject, domain = condition.args[0], support(condition.args[1])
        is_everywhere = (
            subject.random and not domain.random and (subject.op is Op.SYMBOL or not domain.symbols)
        )
    else:
        return None
    name = _head(subject)
    return (name, domain) if name and is_everywhere else None


def _index_ranges(
    term: Term, ranges: tuple[Term | None, ...], found: dict[Term, dict[Term | None, None]]
) -> None:
    """For each family, the ranges that its index is taken from. None for any that is not plain."""
    if term.op is Op.APPLY and _is_family(term.args[0]):
        index = term.args[1]
        if index.op is Op.BOUND:
            found.setdefault(term.args[0], {})[ranges[-1 - index.data]] = None
        elif not is_free_index(index):
            found.setdefault(term.args[0], {})[None] = None
    for place, arg in enumerate(term.args if term.op is not Op.SYMBOL and term.symbols else ()):
        if term.op in BINDERS and place == len(term.args) - 1:
            domain = term.args[0]
            domain = domain.args[0] if domain.op is Op.FILTER else domain
            is_plain = domain.op is Op.RANGE and not domain.loose
            _index_ranges(arg, (*ranges, domain if is_plain else None), found)
        else:
            _index_ranges(arg, ranges, found)


def is_free_index(term: Term) -> bool:
    return is_scalar(term) and is_inferred(term) and term.data.text in ("i", "j")


def _narrows_an_index(condition: Term) -> bool:
    """As `i != j` or `i > 2`. That i lies between 1 and a count goes without saying."""
    if condition.op not in COMPARISONS - {Op.EQ} or not any(map(is_free_index, condition.args)):
        return False
    if condition.op in (Op.LE, Op.GE):
        low, high = condition.args[:: 1 if condition.op is Op.LE else -1]
        return low not in (ZERO, ONE) and (is_free_index(high) or not is_scalar(high))
    return True


class Domains:
    """With `positive`, so is each name of those kinds of which no hypothesis speaks."""

    def __init__(
        self, claim: Term, hypotheses: Sequence[Term], positive: Sequence[Kind] = ()
    ) -> None:
        terms = (claim, *hypotheses)
        self._on_indices = [h for h in hypotheses if _narrows_an_index(h)]
        values: dict[Term, Term] = {}
        ranked = (COUNTS, NAT, INT)
        for name, domain in sorted(
            (pair for term in terms for pair in _integers(term)), key=lambda p: ranked.index(p[1])
        ):
            values.setdefault(name, domain)
        values.update(filter(None, map(stated_domain, hypotheses)))
        # A sum over `x in \mathcal{X}` is over the values of X.
        sets = {name.data.text: name for name in claim.symbols if is_inferred(name)}
        for name in filter(_head, claim.symbols):
            if (
                name.random
                and (own := sets.get(rf"\mathcal{{{name.data.text}}}"))
                and own.sort is Sort.SET
            ):
                values.setdefault(name, own)
        ordered = {
            n
            for h in hypotheses
            if h.op in (Op.LT, Op.LE, Op.GT, Op.GE)
            for side in h.args
            for n in side.symbols[-1:]
            if side.size <= 3
        }
        names = [name for term in terms for name in term.symbols if _head(name)]
        self.guessed_positive = [
            n
            for n in dict.fromkeys(names)
            if n.data.kind in positive and n not in values and n not in ordered
        ]
        values.update(dict.fromkeys(self.guessed_positive, POSITIVE))
        found: dict[Term, dict[Term | None, None]] = {}
        for term in terms:
            _index_ranges(term, (), found)
        self._ranges = {
            name: only for name, (only, *others) in found.items() if only and not others
        }
        # A claim about one member needs only what is said of that member.
        self._in_hand = () if claim.contains(*BINDERS) else claim.symbols
        self._names: dict[Term, Term] = {}
        for name in claim.symbols:
            ranges = {
                self._ranges.get(part.args[0])
                for part in claim.subterms()
                if part.op is Op.APPLY and part.args[1] is name
            }
            if is_free_index(name) and len(ranges) == 1 and (only := ranges.pop()):
                values[name] = only
        # A domain may speak of a count, which must have been given its own.
        for name in sorted(
            dict.fromkeys(names), key=lambda n: bool(values.get(n, REAL).symbols) or _is_family(n)
        ):
            takes = [self._range_of(name)] if _is_family(name) else name.args[1:]
            domains = [
                substitute(domain, self._names) for domain in (values.get(name, REAL), *takes)
            ]
            self._names[name] = name.with_args(domains)

    def _range_of(self, family: Term) -> Term:
        return self._ranges.get(family, NAT if family.random else INT)

    def applied(self, term: Term) -> Term:
        return substitute(term, self._names)

    def hypothesis(self, term: Term) -> Term:
        """What is said of `x_i` is said of every member whose index meets the conditions on i."""
        members = [
            part
            for part in term.subterms()
            if part.op is Op.APPLY and is_free_index(part.args[1]) and _is_family(part.args[0])
        ]
        indices = dict.fromkeys(m.args[1] for m in members if m.args[1] not in self._in_hand)
        guards = [c for c in self._on_indices if any(a in indices for a in c.args)]
        is_of_a_pair = len(indices) == 2 and members[0].random
        if is_of_a_pair and (term.op is Op.INDEPENDENT or term.args[-1] is ZERO):
            guards.append(ne(*indices))  # nobody means that X_i is uncorrelated with itself
        if guards:
            term = implies(all_of(*guards), term)
        for index in indices:
            family = next(member.args[0] for member in members if member.args[1] is index)
            term = bind(Op.FORALL, index, self._range_of(family), term)
        return self.applied(term)

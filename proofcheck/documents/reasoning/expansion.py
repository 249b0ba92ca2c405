"""Putting in, for the left side of an earlier equation, its right side."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from proofcheck.documents.notation.symbols import inferred, is_inferred
from proofcheck.documents.reasoning.statements import Stated
from proofcheck.proving.instantiation import specialised
from proofcheck.terms.binding import bind, instance, opened, substitute
from proofcheck.terms.matching import matches
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.term import Kind, Term
from proofcheck.terms.unfold import unfold

_LARGEST = 1_500  # nodes, beyond which a definition is left as its name
_DEEPEST = 12


def is_scalar(name: Term) -> bool:
    return name.op is Op.SYMBOL and name.data.kind is Kind.FIXED and len(name.args) == 1


def _function_called(name: Term, within: Term) -> Term | None:
    """The function g, of which the `g` in `R(g)` is a mention."""
    text = name.data.text
    return next(
        (s for s in within.symbols if s.data.text == text and s.args[1:] and not s.random), None
    )


@lru_cache(maxsize=1 << 12)
def parameters(equation: Term) -> tuple[Term, ...]:
    """The arguments that the value speaks of. With none, it gives one value, as `f(a) = 1` does."""
    head, value = equation.args
    head = head.args[0] if head.op in (Op.POW, Op.LOG) else head
    if head.op is not Op.APPLY:
        return ()
    plain = [a for a in head.args[1:] if is_scalar(a) and not any(c in a.data.text for c in "\\^")]
    is_index = head.args[0].args[1].op is Op.RANGE and len(head.args) > 1
    return tuple(
        dict.fromkeys(
            a
            for a in plain
            if a in value.symbols
            or _function_called(a, value)
            or (is_index and a.data.text in "ij")
        )
    )


@lru_cache(maxsize=1 << 12)
def _anchors(equation: Term) -> tuple[Term, ...]:
    """A name that every term has which its left side matches."""
    return tuple(name for name in equation.args[0].symbols if name not in parameters(equation))[:1]


def _head_symbol(term: Term) -> tuple[Op, Term | None]:
    return term.op, term if term.op is Op.SYMBOL else term.args[0] if term.op is Op.APPLY else None


class Expander:
    """The newest equation about a term wins. `used` gathers those that were put in."""

    def __init__(self, equations: Sequence[Stated]) -> None:
        self.used: dict[Stated, None] = {}
        self._equations: dict[tuple[Op, Term | None], list[Stated]] = {}
        for equation in reversed(equations):
            self._equations.setdefault(_head_symbol(equation.term.args[0]), []).append(equation)
        # A term that lacks all of these has nothing to be put in.
        self._anchors = {name for equation in equations for name in _anchors(equation.term)}
        self._done: dict[tuple[Term, frozenset[Term], frozenset[Term]], Term] = {}

    def about(self, term: Term) -> Iterator[tuple[Stated, dict[Term, Term]]]:
        """The equations whose left sides it matches, newest first."""
        for equation in self._equations.get(_head_symbol(term), ()):
            head, variables = equation.term.args[0], parameters(equation.term)
            if not variables or equation.is_inductive:
                yield from [(equation, {})] if unfold(head) is unfold(term) else []
            elif (values := next(matches(head, term, variables), None)) is not None:
                yield equation, values

    def expanded(
        self,
        term: Term,
        active: frozenset[Term] = frozenset(),
        bound: frozenset[Term] = frozenset(),
    ) -> Term:
        """`active` are the left sides being put in for, and `bound` the names that vary here."""
        if self._anchors.isdisjoint(term.symbols):
            return term
        key = term, active, bound
        if key not in self._done:
            result = self._rewritten(term, active, bound)
            if result is None:
                result = self._inside(term, active, bound)
                if result is not term:
                    result = self._rewritten(result, active, bound) or result
            self._done[key] = result
        return self._done[key]

    def _rewritten(
        self, term: Term, active: frozenset[Term], bound: frozenset[Term]
    ) -> Term | None:
        if term in bound or len(active) > _DEEPEST:
            return None
        for equation, values in self.about(term):
            head = equation.term.args[0]
            if head in active:
                return None
            value = self.expanded(equation.term.args[1], active | {head}, bound | {*values})
            result = self._at(value, values, active | {head}, bound)
            # `w = G/(1 + G)`, where G is defined from w, is a fact about w and not its definition.
            is_circular = equation.name in result.symbols and not values and head.op is Op.SYMBOL
            if result.size <= _LARGEST and not is_circular:
                self.used[equation] = None
                return result
        return None

    def _at(
        self, value: Term, values: dict[Term, Term], active: frozenset[Term], bound: frozenset[Term]
    ) -> Term:
        functions = {}
        for name, argument in values.items():
            function = _function_called(name, value)
            if function and argument.op is Op.SYMBOL and argument is not name:
                functions[function] = inferred(argument.data.text, takes=function.args[1:])
        arguments = [
            self.expanded(argument, frozenset(), bound) if argument.size > 1 else argument
            for argument in values.values()
        ]
        result = specialised(list(values), arguments, substitute(value, functions))
        return (
            self.expanded(result, active, bound)
            if functions or any(k is not v for k, v in values.items())
            else result
        )

    def _inside(self, term: Term, active: frozenset[Term], bound: frozenset[Term]) -> Term:
        if term.op is Op.SYMBOL:
            return term
        if term.op is Op.CALL:
            return term.with_args([self.expanded(term.args[0], active, bound), *term.args[1:]])
        if term.op not in BINDERS:
            return term.with_args([self.expanded(arg, active, bound) for arg in term.args])
        # A name that is defined in terms of x varies with it, under an integral or a sum over x.
        variable = inferred(term.data or "x")
        if variable in term.args[-1].symbols or _is_prime(term):
            variable, body = opened(term, *bound)
        else:
            body = instance(term, variable)
        outer = [self.expanded(arg, active, bound) for arg in term.args[:-1]]
        return bind(
            term.op,
            variable,
            *outer,
            self.expanded(body, active, bound | {variable}),
            name=term.data,
        )


def _is_prime(term: Term) -> bool:
    """In `f'(x)` the variable has no name of the author's."""
    body = term
    while body.op is Op.DERIVATIVE:
        body = body.args[-1]
    return body is not term and body.op is Op.APPLY and all(a.op is Op.BOUND for a in body.args[1:])


def _held_constant(term: Term) -> list[tuple[Term, Term]]:
    """The variable of each derivative, integral or limit, with each name that stands under it."""
    return [
        (inferred(part.data), name)
        for part in term.subterms()
        if part.op in (Op.DERIVATIVE, Op.INTEGRAL, Op.LIMIT) and part.data
        for name in part.args[-1].symbols
    ]


def hides_dependence(term: Term, definitions: Sequence[Stated]) -> bool:
    """Whether a name under a derivative, an integral or a limit is defined from its variable."""
    held = [(variable, name) for variable, name in _held_constant(term) if is_scalar(name)]
    expander = Expander(definitions if held else ())
    return any(
        variable is not name and variable in expander.expanded(name).symbols
        for variable, name in held
    )


def varies_a_law(term: Term, stated: Sequence[Stated]) -> bool:
    """As `d/dp E[X]` does, where the law of X has the parameter p."""
    return any(
        name in law.term.args[0].symbols and variable in law.term.args[1].symbols
        for variable, name in _held_constant(term)
        if name.random
        for law in stated
        if law.term.op is Op.DISTRIBUTED
    )


def differentiated(term: Term) -> set[str]:
    """The names that its derivatives treat as constants."""
    bodies = (part.args[-1] for part in term.subterms() if part.op is Op.DERIVATIVE)
    return {name.data.text for body in bodies for name in body.symbols if is_scalar(name)}


def has_idle_derivative(term: Term) -> bool:
    """Whether it differentiates a name that may depend on the variable in some unknown way."""
    return any(
        part.op is Op.DERIVATIVE
        and not part.args[-1].loose
        and any(map(is_inferred, part.args[-1].symbols))
        and part.args[-1].op in (Op.SYMBOL, Op.APPLY, Op.LOG, Op.EXPECT, Op.PROBABILITY)
        for part in term.subterms()
    )

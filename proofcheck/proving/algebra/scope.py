"""The normaliser, and the questions that rewrites may ask while it runs.

A normal form has the value of the original wherever that is defined. The core here knows only
arithmetic and logic. Everything else is a rewrite, tried on an atom once its arguments are normal.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from math import prod

from proofcheck.proving.algebra.conditions import comparison
from proofcheck.proving.algebra.factoring import cancelled, reciprocal
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Exponent, Poly
from proofcheck.proving.budget import Budget, OverBudgetError
from proofcheck.proving.knowledge import Knowledge
from proofcheck.terms.binding import (
    at_outcome,
    bind,
    from_outside,
    instance,
    opened,
    substitute,
    variable_domain,
)
from proofcheck.terms.build import (
    FALSE,
    INT,
    ONE,
    TRUE,
    ZERO,
    all_of,
    any_of,
    if_else,
    implies,
    is_infinite,
    make,
    member,
    negate,
    power,
    surely,
)
from proofcheck.terms.definedness import defined, has_value, pinned_values
from proofcheck.terms.ops import ABOUT_LAWS, BINDERS, COMPARISONS, Op
from proofcheck.terms.sets import is_integer, lies_in, listed, membership, values_of
from proofcheck.terms.term import Sort, Term, by_key

# Gives an equal Term, which is normalised in turn, or its finished Poly, or None if it has none.
Rewrite = Callable[[Term, "Scope"], Term | Poly | None]
# True statements about normal atoms, given to the solver with every question, just as they are.
AtomFacts = Callable[[Sequence[Term], "Scope"], Iterable[Term]]

_DEEPEST = 60  # rewrites within rewrites
_MOST_SPLITS = 4
_MAY_DIVIDE = (Op.POW, Op.GAMMA, Op.FACTORIAL)


@dataclass
class Setting:
    """What all the scopes of one attempt share."""

    knowledge: Knowledge
    rewrites: Mapping[Op, Sequence[tuple[str, Rewrite]]]  # each with its rule's name
    facts: Sequence[AtomFacts]
    entails: Callable[["Scope", Term], bool]  # decides a normal condition, or says False
    budget: Budget
    rules: frozenset[str] = frozenset()  # the names of those in force
    used: dict[str, None] = field(default_factory=dict)  # the names of those that were applied
    provisos: dict[str, None] = field(default_factory=dict)
    scopes: dict[tuple[Term, ...], "Scope"] = field(default_factory=dict)
    depth: int = 0

    def scope(self, guards: tuple[Term, ...] = ()) -> "Scope":
        if guards not in self.scopes:
            self.scopes[guards] = Scope(self, guards)
        return self.scopes[guards]


class Scope:
    """The hypotheses, plus the guards that hold at this place in a term."""

    def __init__(self, setting: Setting, guards: tuple[Term, ...]) -> None:
        self.setting = setting
        self.knowledge = setting.knowledge
        self.guards = guards
        self._polys: dict[Term, Poly] = {}
        self._conditions: dict[Term, Term] = {}
        self._known: dict[Term, bool] = {}

    def forget(self) -> None:
        """After the knowledge has grown."""
        self._polys.clear()
        self._conditions.clear()
        self._known = {condition: True for condition, known in self._known.items() if known}

    def assuming(self, *conditions: Term) -> "Scope":
        """A random condition holds at the current outcome only."""
        return self.setting.scope(tuple(dict.fromkeys((*self.guards, *conditions))))

    def averaged(self) -> "Scope":
        """The scope inside an expectation, where nothing is known of the outcome."""
        return self.setting.scope(tuple(guard for guard in self.guards if not guard.random))

    def open(self, binder: Term) -> tuple[Term, Term, "Scope"]:
        """The binder's variable, its body, and the scope of that body."""
        self.setting.budget.spend(binder.size // 16)
        variable, body = opened(binder, *self.guards)
        inner, domain = self.with_variable(variable), variable_domain(binder)
        return variable, body, inner.assuming(member(variable, domain)) if domain.random else inner

    def with_variable(self, variable: Term) -> "Scope":
        # The guard records that the domain has a member, and keeps the name from being reused.
        return self.assuming(make(Op.IN, variable, variable.args[0]))

    def knows(self, condition: Term) -> bool:
        """Whether it is sure to hold here. False says nothing."""
        known = self._known.get(condition)
        if known is None:
            self._known[condition] = False  # the question may come up again while it is answered
            normal = self.condition(condition)
            known = normal is TRUE or (normal is not FALSE and self.setting.entails(self, normal))
            self._known[condition] = known
        return known

    def knows_sign(self, op: Op, poly: Poly) -> bool:
        """Whether `poly op 0`."""
        normal = comparison(op, poly)
        return normal is TRUE or (normal is not FALSE and self.knows(normal))

    def weak_sign(self, poly: Poly) -> int:
        """1 if it is at least 0, -1 if at most 0, and 0 if neither is known."""
        return 1 if self.knows_sign(Op.GE, poly) else -1 if self.knows_sign(Op.LE, poly) else 0

    def knows_defined(self, term: Term) -> bool:
        """Leaving aside whether its expectations, series and the like exist."""
        return self.knows(has_value(term))

    def made_total(self, poly: Poly) -> Poly:
        """For a normal form that was worked out under more than is known here, and that will be
        multiplied by 0 where that fails: in a branch, or for one value of a variable.

        Its divisors and roots must not cancel, as `1/n` would against the `n` terms of a sum that
        may be empty. So each that may be undefined here is sealed in an `if`.
        """

        def factor(atom: Term, exponent: Exponent) -> Poly:
            whole = isinstance(exponent, int)
            op = Op.NE if whole else Op.GE if exponent > 0 else Op.GT
            if (whole and exponent > 0) or self.knows_sign(op, Poly.read(atom)):
                return Poly.atom(atom, exponent)
            sealed = if_else(
                comparison(op, Poly.read(atom)), power(atom, -1 if whole else exponent), ZERO
            )
            return Poly.atom(sealed, -exponent if whole else 1)

        if all(isinstance(e, int) and e > 0 for monomial in poly.terms for _, e in monomial):
            return poly
        return Poly.sum(prod(starmap(factor, monomial), start=UNIT) * c for monomial, c in poly)

    def weighted(self, weight: Poly, value: Poly) -> Poly:
        """Their product, where the value need be defined only if the weight is not 0.

        A divisor may come to light later, as when `m - 1` is put for n in `(n + 1) n!`. A switch
        then keeps the product 0 where the weight was.
        """
        product = weight * self.made_total(value)
        parts = (part for atom in value.atoms if atom.op is not Op.IF for part in atom.subterms())
        if all(self.knows_defined(p) for p in parts if p.op in _MAY_DIVIDE and not p.loose):
            return product
        return product * Poly.read(if_else(comparison(Op.NE, weight), ONE, ZERO))

    def normal(self, term: Term) -> Term:
        """The normal form of a term of any sort."""
        sort = term.sort
        if sort is Sort.CONDITION:
            return self.condition(term)
        if sort is Sort.VALUE and term.op not in (Op.TUPLE, Op.LAW) and not is_infinite(term):
            return cancelled(self.poly(term)).term()
        return self._with_normal_arguments(term)

    def poly(self, term: Term) -> Poly:
        poly = self._polys.get(term)
        if poly is None:
            self.setting.budget.spend()
            poly = self._polys[term] = self._poly(term)
        return poly

    def condition(self, term: Term) -> Term:
        normal = self._conditions.get(term)
        if normal is None:
            self.setting.budget.spend()
            normal = self._conditions[term] = self._condition(term)
        return normal

    def _poly(self, term: Term) -> Poly:
        args = term.args
        match term.op:
            case Op.NUMBER:
                return Poly.constant(term.data)
            case Op.ADD:
                return Poly.sum([self.poly(arg) for arg in args])
            case Op.NEG:
                return -self.poly(args[0])
            case Op.MUL:
                product = UNIT
                for arg in args:
                    product = product * self.poly(arg)
                self.setting.budget.spend(len(product))
                # A normal form may have had a value put into a factor that its switch guards.
                is_guarded = term.contains(Op.IF) and any(a.op is Op.IF for a in product.atoms)
                is_changed = is_guarded and product.term() is not term
                return self.made_total(product) if is_changed else product
            case Op.DIV:
                return self.poly(args[0]) * self._reciprocal(args[1])
            case Op.POW if (exponent := self.poly(args[1]).value) is not None and exponent.q == 1:
                base = self.poly(args[0]) if exponent >= 0 else self._reciprocal(args[0])
                return base ** abs(int(exponent))
            case Op.INDICATOR:
                return self._indicator(self.condition(args[0]))
            case Op.IF:
                return self._by_cases(*args)
            case Op.AT:
                return self._from_outside(term)
            case Op.XLOG:
                return self._rewritten(term)
        nearest = self.without_idle_variables(term)
        if nearest is not self:
            return nearest.poly(term)
        atom = self._with_normal_arguments(term)
        return self._rewritten(atom) if atom is term else self._once(atom)

    def _once(self, atom: Term) -> Poly:
        if atom not in self._polys:
            self._polys[atom] = self._rewritten(atom)
        return self._polys[atom]

    def _rewritten(self, atom: Term) -> Poly:
        setting = self.setting
        # Should a rewrite lead back here, the atom stands for itself.
        unchanged = self._polys[atom] = Poly.read(atom)
        setting.depth += 1
        try:
            if setting.depth > _DEEPEST:
                raise OverBudgetError
            for name, rewrite in setting.rewrites.get(atom.op, ()):
                result = rewrite(atom, self)
                if result is not None and result is not atom:
                    setting.used[name] = None
                    return result if isinstance(result, Poly) else self.poly(result)
        finally:
            setting.depth -= 1
        return unchanged

    def without_idle_variables(self, term: Term) -> "Scope":
        """Names of bound variables order a normal form, so they must not depend on its place."""
        if not self.guards or term.op not in BINDERS:
            return self
        own = term.symbols
        return self.setting.scope(
            tuple(
                guard
                for guard in self.guards
                if all(used.data.serial >= 0 or used in own for used in guard.symbols)
            )
        )

    def _with_normal_arguments(self, term: Term) -> Term:
        args = term.args
        match term.op:
            case Op.SYMBOL | Op.NEG:  # the latter only as an infinite end
                return term
            case Op.APPLY:
                return term.with_args((args[0], *map(self.normal, args[1:])))
            case Op.EXPECT:
                return self._expectation(*args)
            case Op.ENTROPY:
                return term.with_args([self.averaged().normal(arg) for arg in args])
            case Op.MIN | Op.MAX | Op.SET | Op.TUPLE:
                return term.with_args(sorted(set(map(self.normal, args)), key=by_key))
            case Op.INTEGRAL | Op.DERIVATIVE | Op.LIMIT:
                # The body need not be defined at every point, so its own rewrites normalise it.
                return term.with_args((*map(self.normal, args[:-1]), args[-1]))
            case op if op in BINDERS:
                outer = term.with_args((*map(self.normal, args[:-1]), args[-1]))
                variable, body, inner = self.open(outer)
                return bind(op, variable, *outer.args[:-1], inner.normal(body))
        return term.with_args([self.normal(arg) for arg in args])

    def _expectation(self, integrand: Term, conditions: Term) -> Term:
        inner = self.averaged()
        pairs = {inner.normal(pair.args[0]): pair.args for pair in conditions.args}
        values = [
            make(Op.VALUE, variable, variable if value is written else self.normal(value))
            for variable, (written, value) in sorted(pairs.items(), key=lambda p: p[0].key)
        ]
        if len(pairs) < len(set(conditions.args)):  # one variable pinned twice
            return make(Op.EXPECT, integrand, conditions)
        pinned = pinned_values(conditions)
        body = inner.poly(at_outcome(integrand, pinned) if pinned else integrand).term()
        if pinned:  # a hypothesis may have brought the variable back
            again = at_outcome(body, pinned)
            is_rewritten = again is not body or any(variable not in pairs for variable in pinned)
            if is_rewritten and not inner._allows(pinned):
                return make(Op.EXPECT, integrand, conditions)
            body = inner.poly(again).term()
        return make(Op.EXPECT, body, conditions.with_args(values))

    def _allows(self, pinned: dict[Term, Term]) -> bool:
        """Whether the values meet their variables' domains and hypotheses, by which `|X|` is X."""
        facts = (f for f in self.knowledge.stated if f.random and not f.contains(Op.EXPECT))
        there = [at_outcome(fact, pinned) for fact in facts]
        there += (lies_in(value, values_of(variable)) for variable, value in pinned.items())
        return all(self.knows(fact) for fact in there if not fact.random)

    def _reciprocal(self, term: Term) -> Poly:
        """Factor by factor where it can be, since multiplying out only to factor again is slow."""
        if term.op is Op.MUL:
            product = UNIT
            for arg in term.args:
                product = product * self._reciprocal(arg)
            return product
        if term.op is Op.POW and term.args[1].op is Op.NUMBER:
            times = term.args[1].data
            if times.q == 1 and times > 0:
                return self._reciprocal(term.args[0]) ** int(times)
        return reciprocal(self.poly(term))

    def _by_cases(self, condition: Term, then: Term, otherwise: Term) -> Poly:
        holds = self.condition(condition)
        if holds is TRUE or holds is FALSE:
            return self.poly(then if holds is TRUE else otherwise)
        if (then, otherwise) == (ONE, ZERO):
            return Poly.atom(if_else(holds, ONE, ZERO))
        if has_value(otherwise) is not TRUE and self.knows(holds):
            return self.poly(then)
        total = NOUGHT
        for guard, branch in ((holds, then), (negate(holds), otherwise)):
            if self.knows_defined(branch):
                total += self._indicator(guard) * self.poly(branch)
            else:
                # Writing this switch as `1 - other` would leave the branch unguarded.
                switch = Poly.atom(if_else(guard, ONE, ZERO))
                for monomial, weight in self.made_total(self.assuming(guard).poly(branch)):
                    is_guarded = any(a.op is Op.IF and a.args[0] is guard for a, _ in monomial)
                    total += Poly.of(monomial, weight) * (UNIT if is_guarded else switch)
        return total

    def _from_outside(self, term: Term) -> Poly:
        value = self.normal(term.args[0])
        if not value.random:
            return self.poly(instance(term, value))
        nearest = self.without_idle_variables(term)
        if nearest is not self:
            return nearest.poly(term)
        variable, body, inner = self.open(term)
        normal = inner.normal(body)
        moved = from_outside(normal, variable, value)
        self._polys[term] = Poly.atom(term)
        return self._once(term) if moved is term else self.poly(moved)

    def _indicator(self, normal: Term, splits: int = _MOST_SPLITS) -> Poly:
        args = normal.args
        match normal.op:
            case Op.TRUE | Op.FALSE:
                return UNIT if normal is TRUE else NOUGHT
            case Op.NOT | Op.NE | Op.LT | Op.LE:
                return UNIT - self._indicator(negate(normal), splits)
            case Op.AND | Op.OR if not self.knows_defined(normal):
                return Poly.atom(if_else(normal, ONE, ZERO))
            case Op.AND:
                product = UNIT
                for arg in args:
                    product = product * self._indicator(arg, splits)
                return product
            case Op.OR:
                return UNIT - self._indicator(all_of(*map(negate, args)), splits)
            case Op.IFF:
                first, second = (self._indicator(arg, splits) for arg in args)
                return UNIT - first - second + first * second * 2
            case Op.EQ | Op.GE | Op.GT if splits and args[0].sort is Sort.VALUE:
                inner = [atom for atom in Poly.read(args[0]).atoms if atom.op is Op.INDICATOR]
                if 0 < len(inner) <= splits:
                    return self._split_on(inner[0], normal, splits - 1)
        return self._once(make(Op.INDICATOR, normal))

    def _split_on(self, switch: Term, normal: Term, splits: int) -> Poly:
        replace = at_outcome if switch.random else substitute
        on, off = (
            self._indicator(self.condition(replace(normal, {switch: value})), splits)
            for value in (ONE, ZERO)
        )
        return off + Poly.atom(switch) * (on - off)

    def _condition(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op in COMPARISONS and args[0].sort is Sort.VALUE:
            gap = self.poly(args[0]) - self.poly(args[1])
            self.setting.budget.spend(len(gap) // 2)
            return comparison(op, gap)
        match op:
            case Op.NOT:
                return negate(self.condition(args[0]))
            case Op.AND | Op.OR | Op.IMPLIES:
                return self._connective(term)
            case Op.IF:
                return self.condition(
                    all_of(implies(args[0], args[1]), implies(negate(args[0]), args[2]))
                )
            case Op.IFF:
                first, second = map(self.condition, args)
                return TRUE if first is second else make(op, first, second)
            case Op.IN:
                return self._membership(*args)
            case Op.SURELY:
                return surely(self.averaged().condition(args[0]))
            case Op.DEFINED:
                return self.condition(defined(args[0]))
            case Op.FORALL | Op.EXISTS if (members := listed(self.normal(args[0]))) is not None:
                join = all_of if op is Op.FORALL else any_of
                return join(*(self.condition(instance(term, value)) for value in members))
            case op if op in ABOUT_LAWS or op in (Op.CONVERGES, Op.AT):
                return term
        normal = self._with_normal_arguments(term)
        return TRUE if op is Op.FORALL and normal.args[-1] is TRUE else normal

    def _connective(self, term: Term) -> Term:
        operands = term.args
        if term.op is Op.IMPLIES:
            operands = (negate(operands[0]), operands[1])
        is_and = term.op is Op.AND
        done: list[Term] = []
        for operand in operands:
            guards = done if is_and else map(negate, done)
            scope = self if has_value(operand) is TRUE else self.assuming(*guards)
            done.append(scope.condition(operand))
        return all_of(*done) if is_and else any_of(*done)

    def _membership(self, value: Term, domain: Term) -> Term:
        if lies_in(value, domain) is TRUE:
            return TRUE
        spelt_out = membership(value, domain)
        if spelt_out is not member(value, domain):
            return self.condition(spelt_out)
        normal = self.normal(value)
        return self._wholeness(normal) if domain is INT else lies_in(normal, domain)

    def _wholeness(self, normal: Term) -> Term:
        """Its terms that are known to be integers make no difference."""
        if is_integer(normal) or normal.op is Op.NUMBER:
            return TRUE if is_integer(normal) else FALSE

        def is_whole(atom: Term, exponent: Exponent) -> bool:
            is_natural = isinstance(exponent, int) and exponent > 0
            return is_natural and atom is not normal and self.knows(member(atom, INT))

        terms = Poly.read(normal).terms.items()
        rest = Poly({m: c for m, c in terms if c.q != 1 or not all(starmap(is_whole, m))})
        return lies_in(normal, INT) if len(rest) == len(terms) else self._wholeness(rest.term())

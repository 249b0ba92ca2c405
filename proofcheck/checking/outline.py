"""Lists the tasks of a script, each with what is in force there. Nothing is decided."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from proofcheck.checking.library import script_with
from proofcheck.checking.tasks import (
    Assumption,
    Claim,
    Context,
    Fact,
    Facts,
    Fault,
    Hypothesis,
    Qed,
    Role,
    Task,
)
from proofcheck.language.calls import PICKS_ONE
from proofcheck.language.statements import (
    Allow,
    Assume,
    Cases,
    Declare,
    Define,
    Have,
    Invalid,
    Link,
    Script,
    Section,
    Statement,
    Suppose,
    Theorem,
    Use,
)
from proofcheck.proving.catalogue import CITABLE
from proofcheck.terms.build import TRUE, all_of, any_of, implies, make
from proofcheck.terms.definedness import defined, defined_but_for_means, has_value
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_inhabited, rational_value
from proofcheck.terms.span import Span
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

_LONG_RUN = 8  # of `assume` lines, whose consistency is better settled at once than line by line


def outline(script: Script) -> list[Task]:
    """The tasks of the script's own lines, in order."""
    return outline_from(Context(), script.body)[0]


def outline_from(context: Context, body: Sequence[Statement]) -> tuple[list[Task], Context]:
    """The tasks of statements that stand in the context, and what is in force after them."""
    walk = _Walk({})
    after = walk.block(body, context)
    return walk.tasks, after


class _Walk:
    def __init__(self, used: dict[int, Context]) -> None:
        self.tasks: list[Task] = []
        self._used = used  # what each script that has been used leaves in force
        self._run: tuple[Term, ...] = ()

    def block(self, body: Sequence[Statement], context: Context) -> Context:
        for states, group in groupby(
            body, lambda each: isinstance(each, Declare | Assume | Define)
        ):
            statements = list(group)
            self._run = self._assumed_after(statements, context) if states else ()
            for statement in statements:
                context = self._statement(statement, context)
        return context

    def _assumed_after(self, statements: Sequence[Statement], context: Context) -> tuple[Term, ...]:
        if sum(isinstance(each, Assume) for each in statements) < _LONG_RUN:
            return ()
        ahead = _Walk(self._used)
        for statement in statements:
            context = ahead._statement(statement, context)
        return tuple(h.term for h in context.hypotheses if h.role is Role.ASSUMED)

    def _statement(self, statement: Statement, context: Context) -> Context:
        match statement:
            case Invalid():
                return self._invalid(statement, context)
            case Declare():
                return self._declare(statement, context)
            case Define():
                return self._define(statement, context)
            case Assume():
                written = statement.hypotheses
                return self._assume(statement, [(unfold(h), h) for h in written], context)
            case Have():
                return self._have(statement, context)
            case Theorem():
                return self._theorem(statement, context)
            case Section():
                return self._section(statement, context)
            case Suppose():
                return self._suppose(statement, context)
            case Cases():
                return self._cases(statement, context)
            case Use():
                return self._use(statement.script, context)
            case Allow():
                return self._allow(statement, context)
        return context

    def _invalid(self, invalid: Invalid, context: Context) -> Context:
        self.tasks.append(Fault(invalid))
        if invalid.label:
            context = with_facts(context, [Fact(TRUE, (), context, (), invalid.label, False)])
        if invalid.hides_hypothesis:
            return replace(context, unreadable=context.unreadable or invalid.span.line)
        return context

    def _declare(self, statement: Declare, context: Context) -> Context:
        symbols = tuple(map(unfold, statement.symbols))
        implied = {condition: None for symbol in symbols for condition in _implied_by(symbol)}
        hypotheses = [*((c, None) for c in implied), *((unfold(h), h) for h in statement.laws)]
        context = replace(context, symbols=(*context.symbols, *symbols))
        return self._assume(statement, hypotheses, context) if hypotheses else context

    def _define(self, statement: Define, context: Context) -> Context:
        """To pick a maximiser says that there is one, as `fix c in argmax(...)` does.

        A parameter has no domain over which to say so, and each use then presupposes it.
        """
        value = statement.value
        if statement.parameters or value is None or value.op not in PICKS_ONE or value.random:
            return context
        best = unfold(value)
        exists = all_of(defined_but_for_means(best), is_inhabited(best))
        return context if exists is TRUE else self._assume(statement, [(exists, None)], context)

    def _assume(
        self,
        statement: Declare | Define | Assume,
        hypotheses: Sequence[tuple[Term, Term | None]],
        context: Context,
    ) -> Context:
        label = statement.label if isinstance(statement, Assume) else None
        event = all_of(*context.outcome)
        own = tuple(
            Hypothesis(implies(event, term) if term.random else term, Role.ASSUMED, written, label)
            for term, written in hypotheses
        )
        task = Assumption(statement.span, statement.text, own, context, self._run)
        self.tasks.append(task)
        return replace(
            context,
            hypotheses=(*context.hypotheses, *own),
            assumptions=(*context.assumptions, task),
        )

    def _have(
        self, have: Have, context: Context, proof: Qed | None = None, kind: str = "have"
    ) -> Context:
        ends = () if context.in_proof else _ends(have)
        previous = next(context.newest_facts(), None) if have.cites_previous else None
        claims = []
        for place, link in enumerate(have.links):
            claim = unfold(link.claim)
            presupposed = (*ends, *([unfold(link.claim.args[0])] if place else []))
            task = Claim(kind, link, claim, presupposed, context, have.label, previous, proof)
            claims.append(task)
            if len(have.links) > 1:
                context = with_facts(
                    context, [Fact(claim, presupposed, context, (task,), None, False)]
                )
        self.tasks += claims
        is_theorem = kind == "theorem"
        links = () if is_theorem else (task.claim for task in claims)
        whole = all_of(unfold(have.conclusion), *links)
        fact = Fact(whole, ends, context, tuple(claims), have.label, is_theorem)
        return with_facts(context, [fact])

    def _theorem(self, theorem: Theorem, context: Context) -> Context:
        statement, qed, steps = theorem.statement, None, _Walk(self._used)
        if theorem.proof is not None:
            outer, claim = context, None
            if isinstance(statement, Have):
                claim = all_of(*(unfold(link.claim) for link in statement.links))
                event = all_of(*context.outcome)
                presupposed = [
                    Hypothesis(implies(event, make(Op.DEFINED, end)), Role.PRESUPPOSED)
                    for end in _ends(statement)
                    if defined(end) is not TRUE and not context.in_proof
                ]
                outer = replace(context, hypotheses=(*context.hypotheses, *presupposed))
            start = replace(outer, in_proof=claim is not None)
            facts = facts_since(start, steps.block(theorem.proof.body, start))
            qed = Qed(theorem.proof.qed, statement.label, claim, outer, tuple(steps.tasks), facts)
        if isinstance(statement, Have):
            context = self._have(statement, context, qed, "theorem")
        else:
            context = self._invalid(statement, context)
        self.tasks += [*steps.tasks, qed] if qed else []
        return context

    def _section(self, section: Section, context: Context) -> Context:
        """Its theorems remain, but for those that an `allow` lent to it."""
        inner = self.block(section.body, context)
        named = {name.name for s in section.body if isinstance(s, Allow) for name in s.names}
        lent = {fact for fact in inner.imported if fact.label in named}
        kept = (f for f in facts_since(context, inner) if f.is_theorem and f not in lent)
        return replace(with_facts(context, kept), imported=inner.imported)

    def _suppose(self, suppose: Suppose, context: Context) -> Context:
        """All its steps remain."""
        if isinstance(suppose.condition, Invalid):
            hidden = replace(suppose.condition, hides_hypothesis=True, label=None)
            start = self._invalid(hidden, context)
        else:
            start = supposing(context, suppose.condition, suppose.label)
        inner = self.block(suppose.body, start)
        return replace(context, facts=inner.facts, imported=inner.imported)

    def _cases(self, cases: Cases, context: Context) -> Context:
        written = [b.condition for b in cases.branches if isinstance(b.condition, Term)]
        if len(written) == len(cases.branches):
            conditions = map(unfold, written)
            covering = any_of(
                *(all_of(has_value(condition), condition) for condition in conditions)
            )
            link = Link(cases.span, _start(cases.span), "cases", any_of(*written), None)
            task = Claim("cases", link, covering, (), context)
            self.tasks.append(task)
            context = with_facts(context, [Fact(covering, (), context, (task,), None, False)])
        for branch in cases.branches:
            context = self._suppose(branch, context)
        return context

    def _allow(self, allow: Allow, context: Context) -> Context:
        """A theorem of the library comes alone, without the rest of its file."""
        known = {*CITABLE, *(fact.label for fact in context.newest_facts())}
        for name in (reason.name for reason in allow.names):
            if name not in known and (script := script_with(name)):
                facts = self._use(script, Context()).newest_facts()
                context = _importing(context, [fact for fact in facts if fact.label == name][:1])
        return context

    def _use(self, script: Script, context: Context) -> Context:
        if id(script) not in self._used:
            self._used[id(script)] = _Walk(self._used).block(script.body, Context())
        other = self._used[id(script)]
        known = set(context.newest_facts())
        theorems = (f for f in facts_since(Context(), other) if f.label and f not in known)
        return replace(
            _importing(context, [fact for fact in theorems if fact.is_theorem or not fact.tasks]),
            symbols=tuple(dict.fromkeys((*context.symbols, *other.symbols))),
            hypotheses=tuple(dict.fromkeys((*context.hypotheses, *other.hypotheses))),
            assumptions=tuple(dict.fromkeys((*context.assumptions, *other.assumptions))),
            unreadable=context.unreadable or other.unreadable,
        )


def _importing(context: Context, facts: Sequence[Fact]) -> Context:
    return replace(with_facts(context, facts), imported=context.imported.union(facts))


def supposing(context: Context, written: Term, label: str | None) -> Context:
    """What is in force inside a `suppose` block."""
    condition = unfold(written)
    if not condition.random:
        supposed = Hypothesis(condition, Role.SUPPOSED, written, label)
        return replace(context, hypotheses=(*context.hypotheses, supposed))
    event = all_of(has_value(condition), condition)
    # Its label may be cited, though it adds nothing that is not in force.
    named = Hypothesis(TRUE, Role.SUPPOSED, label=label)
    return replace(
        context, outcome=(*context.outcome, event), hypotheses=(*context.hypotheses, named)
    )


def _ends(have: Have) -> tuple[Term, ...]:
    """What a claim presupposes to be defined: all of it, or the two ends of a chain."""
    if len(have.links) == 1:
        return (unfold(have.links[0].claim),)
    return unfold(have.links[0].claim.args[0]), unfold(have.links[-1].claim.args[1])


def _implied_by(symbol: Term) -> list[Term]:
    """That its domains are defined, and that it has somewhere to take its values."""
    values, *takes = symbol.args
    conditions = [defined_but_for_means(domain) for domain in symbol.args]
    inhabited = is_inhabited(values)
    if not _is_plainly_true(inhabited):
        conditions.append(implies(all_of(*map(is_inhabited, takes)), inhabited))
    return [condition for condition in conditions if condition is not TRUE]


def _is_plainly_true(order: Term) -> bool:
    ends = [rational_value(end) for end in order.args] if order.op in (Op.LE, Op.LT) else [None]
    return order is TRUE or (ends[0] is not None and ends[1] is not None and ends[0] < ends[1])


def _start(span: Span) -> Span:
    return Span(span.line, span.column, span.line, span.column + 1)


def facts_since(outer: Context, inner: Context) -> tuple[Fact, ...]:
    return tuple(reversed(list(inner.newest_facts(since=outer))))


def with_facts(context: Context, facts: Iterable[Fact]) -> Context:
    head = context.facts
    for fact in facts:
        head = Facts(fact, head)
    return replace(context, facts=head)

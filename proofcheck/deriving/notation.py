"""Terms in the author's own words: `P`, `Var`, and the names that the file defines."""

from collections.abc import Iterable, Iterator
from itertools import islice, product

from proofcheck.checking.legible import legible
from proofcheck.deriving.places import is_value, length
from proofcheck.language.calls import apply, check_definition
from proofcheck.language.context import Work
from proofcheck.language.expressions import Elaborator
from proofcheck.language.reader import expression_in
from proofcheck.language.scope import Definition, Meaning, Scope, Serials, is_function
from proofcheck.language.syntax import Node, ReadError
from proofcheck.proving.hypotheses import spelt_out
from proofcheck.proving.measures import as_expectation
from proofcheck.terms.binding import map_children
from proofcheck.terms.build import TRUE, TWO, add, any_of, conjuncts, expect, make, negate
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.span import Span
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold

_NOWHERE = Span(1, 1, 1, 2)
_MOST_USES = 40  # of one definition, at different arguments
_NAMED = (Op.CALL, Op.VARIANCE, Op.COVARIANCE, Op.CORRELATION, Op.ENTROPY, Op.INFORMATION)


class Notation:
    """Knows the notation of the `written` terms, and with a scope all of its definitions."""

    def __init__(
        self, written: Iterable[Term], scope: Scope | None = None, serials: Serials | None = None
    ) -> None:
        self._scope, self._serials = scope, serials.copy() if serials else Serials()
        self._names: dict[Term, Term] = {}  # by what each unfolds to
        self._values: dict[Term, None] = {}
        self._functions: dict[str, Meaning] = {}
        self._readable: dict[Term, bool] = {}
        self._bound: set[tuple[Term, ...]] = set()
        parts = [part for term in written for part in term.subterms()]
        for part in parts:
            if part.op in _NAMED and not part.loose:
                self._learn(part)
        if scope is not None:
            self._gather_arguments(parts, scope)
            self._learn_uses(())

    @property
    def named(self) -> list[Term]:
        """The unfolded terms for which it has a name."""
        return list(self._names)

    def written(self, term: Term) -> Term:
        """For a term that the checker has made."""
        return self.folded(legible(self._with_names(term)))

    def folded(self, term: Term) -> Term:
        """Its arithmetic is left as it is."""
        if term.op in (Op.CALL, Op.SYMBOL):
            return term
        if (name := self._name_of(term)) is not None:
            return name
        return map_children(_as_notation(term), self.folded)

    def read_back(self, term: Term) -> bool:
        """Whether its text would mean the same, where it is to be written."""
        if term not in self._readable:
            self._readable[term] = (
                self.means(show(term), term) if self._scope else not _shows(term, Op.AT)
            )
        return self._readable[term]

    def means(self, text: str, term: Term) -> bool:
        """Whether the text is read as the term, in the scope that this must have been given."""
        read = expression_in(self._reader().scope, self._serials, text)
        return isinstance(read, Term) and _plain(read) is _plain(term)

    def declaring(self, name: Term) -> "Notation":
        """With one more name in scope."""
        scope = self._scope and self._scope.declaring({name.data.text: name})
        return Notation([*self._names.values(), *self._values, name], scope, self._serials)

    def new_serial(self, text: str) -> int:
        return self._serials.new(text)

    def is_free(self, text: str) -> bool:
        return self._scope is None or self._scope.find(text) is None

    def _reader(self) -> Elaborator:
        if self._scope is None:
            raise TypeError("only a notation with a scope can read")
        return Elaborator(self._scope, Work(self._serials))

    def _with_names(self, term: Term) -> Term:
        """Before `legible` rearranges what they stand for."""
        if term.op in (Op.CALL, Op.SYMBOL):
            return term
        return self._name_of(term) or map_children(_as_notation(term), self._with_names)

    def _name_of(self, term: Term) -> Term | None:
        plain = unfold(term)
        bound = tuple(name for name in term.symbols if name.data.serial < 0)
        if plain not in self._names and bound and self._scope and term.op in MOMENTS:
            # Under a sum, a definition is applied to the index, or to what a variable is set to.
            equations = (part for part in term.subterms() if part.op is Op.EQ and not part.loose)
            sides = (side for equation in equations for side in equation.args if not side.random)
            self._learn_uses(tuple(dict.fromkeys((*bound, *map(self.folded, sides)))))
        elif plain not in self._names and bound and self._scope:
            self._learn_uses(bound)
        return self._names.get(plain)

    def _learn(self, name: Term) -> None:
        plain = unfold(name)
        if length(name) < length(self._names.get(plain, plain)):
            self._names[plain] = name

    def _gather_arguments(self, parts: list[Term], scope: Scope) -> None:
        """What the definitions are likely to be applied to."""
        given = [a for part in parts if part.op in (Op.CALL, Op.APPLY) for a in part.args[1:]]
        names = [part for part in parts if part.op is Op.SYMBOL]
        for term in (*given, *names):
            text = term.data if term.op is Op.MENTION else term.is_function and term.data.text
            if text and is_function(found := scope.own(text)) and found is not None:
                self._functions[text] = found
            elif term.op is Op.NUMBER or is_value(term):
                self._values[term] = None

    def _learn_uses(self, bound: tuple[Term, ...]) -> None:
        if bound in self._bound:
            return
        self._bound.add(bound)
        reader = self._reader()
        for definition in reader.scope.declared.values():
            if isinstance(definition, Definition):
                for arguments in islice(self._arguments(definition, bound), _MOST_USES):
                    try:
                        self._learn(apply(self._reader(), definition, arguments, _NOWHERE))
                    except ReadError:
                        continue

    def _arguments(
        self, definition: Definition, bound: tuple[Term, ...]
    ) -> Iterator[tuple[tuple[Meaning, Node], ...]]:
        body = check_definition(self._reader(), definition)
        heads = {part.args[0].data.text for part in body.subterms() if _applies_a_name(part)}
        functions = [(f, Node("WORD", text, _NOWHERE)) for text, f in self._functions.items()]
        values = [(v, Node("WORD", "", _NOWHERE)) for v in (*bound, *self._values)]
        choices = (
            functions if p in heads else [*values, *functions] for p in definition.parameters
        )
        for arguments in product(*choices):
            if not bound or any(argument in bound for argument, _ in arguments):
                yield arguments


def _applies_a_name(term: Term) -> bool:
    return term.op is Op.APPLY and term.args[0].op is Op.SYMBOL


def _plain(term: Term) -> Term:
    """The same for terms that differ in the bracketing of sums and products, or of numbers."""
    return legible(_regrouped(unfold(term)))


def _regrouped(term: Term) -> Term:
    term = map_children(term, _regrouped)
    if term.op is Op.DIV and all(arg.op is Op.NUMBER for arg in term.args) and term.args[1].data:
        return Term(Op.NUMBER, (), term.args[0].data / term.args[1].data)
    return add(*term.args) if term.op is Op.ADD else term


def _shows(term: Term, op: Op) -> bool:
    shown = () if term.op is Op.SYMBOL else term.args[term.op is Op.CALL :]
    return term.op is op or any(_shows(part, op) for part in shown)


def _as_notation(term: Term) -> Term:
    """One level of `unfold` undone, and a denied event spelt out."""
    if term.op is Op.NOT and term.args[0].op is Op.AND:
        return any_of(*map(negate, term.args[0].args))
    if term.op is Op.NOT and term.args[0].op in (Op.OR, Op.FORALL, Op.EXISTS):
        return spelt_out(term)
    if term.sort is not Sort.VALUE or (parts := as_expectation(term)) is None:
        return term
    integrand, conditions, event = parts
    if event is not TRUE:
        conditions = conditions.with_args((*conditions.args, *conjuncts(event)))
    if integrand.op is Op.INDICATOR:
        return make(Op.PROBABILITY, integrand.args[0], conditions)
    is_square = integrand.op is Op.POW and integrand.args[1] is TWO
    factors = integrand.args[:1] if is_square else integrand.args
    if (is_square or integrand.op is Op.MUL) and all(f.op is Op.ADD for f in factors):
        centred = (add(*factor.args[:-1]) for factor in factors)
        moment = make(Op.VARIANCE if is_square else Op.COVARIANCE, *centred, conditions)
        if len(factors) <= 2 and unfold(moment) is unfold(term):
            return moment
    return expect(integrand, conditions)

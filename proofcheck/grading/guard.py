"""A student's statements, read so that they cannot change what the assignment says."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from proofcheck.grading.assignment import Problem
from proofcheck.grading.sameness import said_by, shape
from proofcheck.language.calls import check_definition
from proofcheck.language.lines import Line
from proofcheck.language.scope import Definition, Meaning, Scope
from proofcheck.language.sentences import Names, Sentences
from proofcheck.language.statements import (
    Allow,
    Assume,
    Declare,
    Define,
    Invalid,
    Points,
    Script,
    Statement,
)
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.binding import substitute
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

ADDED_HYPOTHESIS = "added hypothesis"
REDEFINED_NAME = "redefined name"
ALTERED_STATEMENT = "altered statement"


@dataclass(frozen=True)
class Breach:
    """A line that changes the assignment, and so loses the problems that it touches."""

    kind: str
    invalid: Invalid
    about: tuple[Meaning, ...] = ()  # the assignment's names in it; none if it may be about any

    def touches(self, problem: Problem) -> bool:
        meanings = problem.scope.declared.values()
        return not self.about or any(meaning in meanings for meaning in self.about)


def refuse_use(name: Node) -> tuple[Script, Scope]:
    raise ReadError(name.span, "a submission can use only the files that its assignment uses")


@dataclass(frozen=True, kw_only=True)
class Guard(Sentences):
    """Reads one passage. A line that is refused becomes an error, and adds nothing to the scope."""

    problem: Problem
    in_block: bool  # so that what the passage declares and assumes ends with it
    breaches: list[Breach] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # given to the hypotheses that it repeats

    def read(self, line: Line, names: Names) -> Statement:
        trial = Names(names.scope, set(names.own))
        statement = super().read(line, trial)
        if isinstance(statement, Allow | Points):
            return self._error(line, f"only the assignment can say `{line.keyword.text}`")
        if isinstance(statement, Invalid) and line.keyword.kind == "USE":
            return replace(statement, hides_hypothesis=False)
        given = self.problem.scope.declared
        new = {name: trial.scope.declared[name] for name in sorted(trial.own - names.own)}
        if isinstance(statement, Invalid):
            if line.keyword.text == "assume":
                self.breaches.append(Breach(ADDED_HYPOTHESIS, statement))
            if any(trial.scope.declared[name] is not names.scope.declared[name] for name in given):
                return statement  # the assignment's names keep their meanings
        elif self._repeats(statement, new):
            self.labels.extend([line.label] if line.label else [])
            return Define(line.span, "", "")
        elif taken := [name for name in new if name in given]:
            message = f"`{taken[0]}` has its meaning from the assignment: choose another name"
            return self._breach(line, REDEFINED_NAME, message, [given[name] for name in taken])
        elif isinstance(statement, Assume) and not self._may_assume(statement):
            about = [s for h in statement.hypotheses for s in h.symbols if s in given.values()]
            return self.added_hypothesis(line, about)
        names.scope, names.own = trial.scope, trial.own
        return statement

    def added_hypothesis(self, line: Line, about: list[Term]) -> Invalid:
        message = "a submission cannot add a hypothesis; to argue under a condition, use `suppose`"
        return self._breach(line, ADDED_HYPOTHESIS, message, [*about])

    def value_of(self, meaning: Meaning) -> Term | None:
        if isinstance(meaning, Definition):
            return unfold(check_definition(self.context(meaning.scope), meaning))
        return unfold(meaning) if isinstance(meaning, Term) else None

    def _error(self, line: Line, message: str) -> Invalid:
        return self.invalid(line, ReadError(line.span, message))

    def _breach(self, line: Line, kind: str, message: str, about: list[Meaning]) -> Invalid:
        self.breaches.append(Breach(kind, self._error(line, message), tuple(about)))
        return self.breaches[-1].invalid

    def _may_assume(self, assume: Assume) -> bool:
        """A block may say which values its own names stand for, or take up a problem's premises.

        Its steps survive only under those conditions, so nothing is gained.
        """
        given = self.problem.context.symbols
        claim, premises = unfold(self.problem.statement.conclusion), self._hypotheses()
        while claim.op is Op.IMPLIES:
            premises |= said_by(claim.args[:1])
            claim = claim.args[1]
        return self.in_block and all(
            part in premises or any(name not in given for name in part.symbols)
            for part in said_by(assume.hypotheses)
        )

    def _hypotheses(self) -> set[Term]:
        return said_by(hypothesis.term for hypothesis in self.problem.context.hypotheses)

    def _repeats(self, statement: Statement, new: dict[str, Meaning]) -> bool:
        """Whether it says in other words only what the assignment says."""
        given = self.problem.scope.declared
        if not new.keys() <= given.keys():
            return False
        if isinstance(statement, Define):
            return all(self._is_same(new[name], given[name]) for name in new)
        if isinstance(statement, Assume) and not self.in_block:
            said = list(statement.hypotheses)
        elif isinstance(statement, Declare):
            originals = {symbol: given[symbol.data.text] for symbol in statement.symbols}
            same = {s: o for s, o in originals.items() if isinstance(o, Term) and _alike(s, o)}
            # In a block the names would be new ones, and free of what is said of the old.
            if len(same) < len(originals) or (self.in_block and self._speaks_of(same.values())):
                return False
            said = [substitute(law, same) for law in statement.laws]
        else:
            return False
        return said_by(said) <= self._hypotheses()

    def _speaks_of(self, names: Iterable[Term]) -> bool:
        terms = (*self._hypotheses(), *(link.claim for link in self.problem.links))
        return not {name for term in terms for name in term.symbols}.isdisjoint(map(unfold, names))

    def _is_same(self, first: Meaning, second: Meaning) -> bool:
        parameters = (getattr(meaning, "parameters", ()) for meaning in (first, second))
        shapes = (value and shape(value) for value in map(self.value_of, (first, second)))
        return len(set(parameters)) == 1 and len(set(shapes)) == 1


def _alike(symbol: Term, other: Term) -> bool:
    is_same_kind = other.op is Op.SYMBOL and other.data.kind is symbol.data.kind
    return is_same_kind and symbol.args == other.args

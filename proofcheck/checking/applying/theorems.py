"""Applying a theorem to other sets, functions and variables than its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from proofcheck.checking.applying.guesses import Guess, guesses, is_generic
from proofcheck.checking.applying.schemas import Instance, MisfitError, Schema
from proofcheck.checking.legible import shown
from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.problem import Cost, Rule
from proofcheck.proving.prover import prove
from proofcheck.terms.binding import bind
from proofcheck.terms.build import all_of, implies, surely
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MOST_TRIED = 6
_MOST_TIED = 3  # guesses that are tried although they speak of the same terms
_MOST_UNMET = 2  # after so many, the rest of an instance's conditions are kept untried


@dataclass(frozen=True)
class _Application:
    instance: Instance
    unmet: tuple[Term, ...]  # among its conditions


def applications(theorem: Lemma, question: Question, rules: Sequence[Rule]) -> Iterator[Term]:
    """Instances that bear on the question and are true in its context.

    A condition that was not proved stays as a premise, which the step's other reasons may meet.
    """
    for application in _applications(theorem, question, rules):
        instance = application.instance
        # A condition that was proved for all members of a set says nothing if the set is empty.
        statement = implies(all_of(*application.unmet), instance.conclusion)
        yield _for_all(statement, *instance.conditions)


def obstacle(theorem: Lemma, question: Question) -> str | None:
    """What keeps the theorem from applying in the way that the question suggests."""
    best = next(_applications(theorem, question, EVERY_RULE), None)
    if best is None:
        return f"{theorem.fact.label} does not match any of its terms"
    if not best.unmet:
        return None
    condition = shown(best.unmet[0])
    return f"{theorem.fact.label} needs {condition}, which could not be proved"


def _applications(
    theorem: Lemma, question: Question, rules: Sequence[Rule]
) -> Iterator[_Application]:
    schema = Schema(theorem)
    settled: list[Guess] = []  # those whose conditions were all proved
    tried: set[Instance] = set()
    for guess in guesses(schema, question):
        if len(tried) == _MOST_TRIED:
            return
        if not _adds_to(settled, guess) or not _uses_known_names(guess, question):
            continue
        try:
            instance = schema.instance(guess.values, question.context)
        except MisfitError:
            continue
        if instance not in tried:
            unmet = _unmet(instance, question, rules, Cost.LOW if tried else Cost.MIDDLE)
            tried.add(instance)
            settled += [] if unmet else [guess]
            yield _Application(instance, unmet)


def _adds_to(settled: list[Guess], guess: Guess) -> bool:
    """Whether it speaks of a term that the better guesses leave out, or is as good as they are."""
    covered = {part for other in settled for term in other.covered for part in term.subterms()}
    is_tied = all(other.score == guess.score for other in settled) and len(settled) < _MOST_TIED
    is_close = all(2 * guess.score >= other.score for other in settled)
    return is_tied or (is_close and not guess.covered <= covered)


def _uses_known_names(guess: Guess, question: Question) -> bool:
    """Reading a function off a term can change a name's domain, and so make a stranger of it."""
    known = {*question.context.symbols, *question.claim.symbols}
    names = (name for value in guess.values.values() for name in value.symbols)
    return all(name in known or is_generic(name) for name in names)


def _unmet(
    instance: Instance, question: Question, rules: Sequence[Rule], cost: Cost
) -> tuple[Term, ...]:
    # It has only hypotheses that the question will be recorded as drawing on, once it has the
    # conclusion as a lemma.
    asker = replace(
        question, claim=all_of(question.claim, _for_all(instance.conclusion)), lemmas=()
    )
    stated = {surely(hypothesis.term) for hypothesis in asker.hypotheses}
    open_ = [c for c in instance.conditions if c not in stated]
    if not open_ or prove(asker.for_prover(_for_all(all_of(*open_))), rules, Cost.FREE).proved:
        return ()
    unmet: list[Term] = []
    for condition in open_:
        goal = _for_all(implies(all_of(*unmet), condition))
        if len(unmet) >= _MOST_UNMET or not prove(asker.for_prover(goal), rules, cost).proved:
            unmet.append(condition)
    return tuple(unmet)


def _for_all(statement: Term, *others: Term) -> Term:
    """Quantified over the generic names in it and in the others."""
    names = dict.fromkeys(name for term in (statement, *others) for name in term.symbols)
    for name in filter(is_generic, reversed(names)):
        statement = bind(Op.FORALL, name, name.args[0], surely(statement))
    return statement

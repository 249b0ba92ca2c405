"""Asking z3 whether some conditions can hold together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import Any

from flint import fmpq, fmpz

from proofcheck.solvers.encoding import Encoder
from proofcheck.solvers.worker import WorkerLostError, worker
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_integer, listed
from proofcheck.terms.term import Sort, Term

_STEPS_PER_EFFORT = 60_000  # of z3's own count of work, which does not depend on load
_CPU_SECONDS_PER_EFFORT = 1.0  # a backstop, for the places where z3 does not count
_NLSAT = "(then simplify propagate-values solve-eqs qfnra-nlsat)"


class Status(Enum):
    SAT = auto()
    UNSAT = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Answer:
    status: Status
    values: dict[Term, fmpq] = field(default_factory=dict)  # conditions are 0 or 1
    exact: bool = True  # false if an algebraic number was rounded


def solve(formulas: Sequence[Term], effort: int = 1, wanted: Sequence[Term] = ()) -> Answer:
    """UNSAT is sound. SAT only says that the encoding, which forgets much, has a model."""
    encoder = Encoder(quantified=any(map(_is_quantified, formulas)))
    for formula in formulas:
        encoder.require(formula)
    asked = [encoder.text(term) for term in wanted]
    encoder.finish()
    # The answer to a linear problem is the same whatever came before, so no new context is needed.
    shared = not (encoder.nonlinear or encoder.quantified or asked)
    fallback = Answer(Status.UNKNOWN)
    for whole_numbers, tactic in _attempts(encoder):
        script = f"{encoder.script(whole_numbers)}(check-sat-using {tactic})"
        steps = _STEPS_PER_EFFORT * effort * (50 if shared else 1)
        seconds = _CPU_SECONDS_PER_EFFORT * (1 + effort / 2)
        try:
            status, texts = worker.call(_run, script, steps, asked, shared, cpu_seconds=seconds)
        except WorkerLostError:
            break
        if status == "unsat":
            return Answer(Status.UNSAT)
        if status == "sat":
            values = dict(zip(wanted, map(_read_value, texts), strict=True))
            fallback = Answer(Status.SAT, values, exact=not any("?" in text for text in texts))
            if whole_numbers or not (
                encoder.has_integers and (wanted or _is_about_integers(formulas))
            ):
                break
    return fallback


def _is_about_integers(formulas: Sequence[Term]) -> bool:
    """Whether the first is. If not, it is seldom worth the long search for whole solutions."""
    first = formulas[0]
    return first.contains(Op.FLOOR, Op.CEIL, Op.IN) or all(map(is_integer, first.symbols))


def _attempts(encoder: Encoder) -> Iterator[tuple[bool, str]]:
    """Whether integers are taken as such, and the tactic."""
    if encoder.nonlinear and not encoder.quantified:
        yield False, _NLSAT
        yield True, "smt"
    else:
        yield True, "smt"
        if encoder.quantified:
            yield True, "default"


def _is_quantified(formula: Term) -> bool:
    """Whether a quantifier stands outside every term that the encoding leaves opaque."""
    seen, pending = {formula}, [formula]
    while pending:
        term = pending.pop()
        if term.op in (Op.FORALL, Op.EXISTS):
            if listed(term.args[0]) is None:
                return True
        elif term.op is Op.SUBSET or (term.op in (Op.EQ, Op.NE) and term.args[0].sort is Sort.SET):
            return True
        elif term.op in (Op.SYMBOL, Op.EXPECT, Op.SUM, Op.SURELY, Op.CONVERGES):
            continue
        unseen = [arg for arg in term.args if arg not in seen]
        seen.update(unseen)
        pending += unseen
    return False


def _read_value(text: str) -> fmpq:
    if text in ("true", "false"):
        return fmpq(text == "true")
    parts = [
        fmpq(fmpz(whole + fraction), 10 ** len(fraction))
        for whole, fraction in re.findall(r"(\d+)\.?(\d*)", text)
    ]
    size = parts[0] / parts[1] if len(parts) == 2 else parts[0]
    return -size if "-" in text else size


def _run(script: str, steps: int, asked: list[str], shared: bool) -> tuple[str, list[str]]:
    """In the worker."""
    from z3 import z3core

    context = _shared_context() if shared else _new_context()

    def run(commands: str) -> str:
        return str(z3core.Z3_eval_smtlib2_string(context, commands)).strip()

    def value(text: str) -> str:
        found = run(f"(eval {text} :completion true)")
        if "root-obj" in found:
            run("(set-option :pp.decimal true)(set-option :pp.decimal_precision 30)")
            found = run(f"(eval {text} :completion true)")
            run("(set-option :pp.decimal false)")
        return found

    status = run(f"{'(push)' if shared else ''}(set-option :rlimit {steps}){script}")
    texts = [value(text) for text in asked] if status == "sat" else []
    if shared:
        run("(set-option :rlimit 0)(pop)")
    else:
        z3core.Z3_del_context(context)
    return status, texts


def _new_context() -> Any:
    from z3 import z3core

    settings = z3core.Z3_mk_config()
    context = z3core.Z3_mk_context(settings)
    z3core.Z3_del_config(settings)
    return context


_shared_context = cache(_new_context)

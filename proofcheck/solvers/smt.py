"""Asking z3 whether some conditions can hold together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

from flint import fmpq, fmpz

from proofcheck.solvers.encoding import Encoder
from proofcheck.solvers.worker import WorkerLostError, worker
from proofcheck.solvers.z3_calls import run_script
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_integer, listed
from proofcheck.terms.term import Sort, Term

_STEPS_PER_EFFORT = 60_000  # of z3's own count of work, which does not depend on load
_CPU_SECONDS_PER_EFFORT = 1.0  # a backstop, for the places where z3 does not count
_TIDY = "(using-params simplify :elim_and true :blast_distinct true)"
_NLSAT = f"(then {_TIDY} solve-eqs elim-term-ite {_TIDY} tseitin-cnf-core nlsat)"
_NLSAT_FOR_MODELS = "(then simplify propagate-values solve-eqs qfnra-nlsat)"
_LINEAR_ALLOWANCE = 50  # the steps of the linear solver are that much cheaper
_GLANCE = 10  # of an attempt's steps, one in so many are first spent in the shared context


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
    encoder = Encoder(quantified=any(map(_needs_quantifiers, formulas)))
    for formula in formulas:
        encoder.require(formula)
    asked = [encoder.text(term) for term in wanted]
    encoder.finish()
    is_linear = not (encoder.nonlinear or encoder.quantified or asked)
    steps = _STEPS_PER_EFFORT * effort
    seconds = _CPU_SECONDS_PER_EFFORT * (1 + effort / 2)
    fallback = Answer(Status.UNKNOWN)
    for whole_numbers, tactic in _attempts(encoder, bool(asked)):
        check = f"(check-sat-using {tactic})"
        glance = "(check-sat)" if is_linear else check if tactic is _NLSAT else ""
        glance = glance and _limited(glance, steps // _GLANCE)
        check = _limited(check, steps * (_LINEAR_ALLOWANCE if is_linear else 1))
        script = encoder.script(whole_numbers)
        try:
            status, texts = worker.call(
                run_script, script, glance, check, asked, cpu_seconds=seconds
            )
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


def _limited(check: str, steps: int) -> str:
    return f"(set-option :rlimit {steps}){check}(set-option :rlimit 0)"


def _attempts(encoder: Encoder, wants_model: bool) -> Iterator[tuple[bool, str]]:
    """Whether integers are taken as such, and the tactic."""
    if encoder.nonlinear and not encoder.quantified:
        yield False, _NLSAT_FOR_MODELS if wants_model else _NLSAT
        yield True, "smt"
    else:
        yield True, "smt"
        if encoder.quantified:
            yield True, "default"


@lru_cache(maxsize=1 << 14)
def _needs_quantifiers(formula: Term) -> bool:
    """Whether a quantifier stands outside every term that the encoding leaves opaque."""
    op, args = formula.op, formula.args
    if op in (Op.SYMBOL, Op.EXPECT, Op.SUM, Op.SURELY, Op.CONVERGES):
        return False
    if op in (Op.FORALL, Op.EXISTS) and listed(args[0]) is None:
        return True
    if op is Op.SUBSET or (op in (Op.EQ, Op.NE) and args[0].sort is Sort.SET):
        return True
    return any(map(_needs_quantifiers, args))


def _read_value(text: str) -> fmpq:
    if text in ("true", "false"):
        return fmpq(text == "true")
    parts = [
        fmpq(fmpz(whole + fraction), 10 ** len(fraction))
        for whole, fraction in re.findall(r"(\d+)\.?(\d*)", text)
    ]
    size = parts[0] / parts[1] if len(parts) == 2 else parts[0]
    return -size if "-" in text else size

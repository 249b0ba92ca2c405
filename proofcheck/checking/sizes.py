"""Numbers and ranges that are too large to be worked out one by one."""

from proofcheck.models.evaluate import plain_value
from proofcheck.terms.build import make, sub
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

GREATEST_EXPONENT = 100_000  # also for a factorial, a binomial coefficient and `exp`
LONGEST_RANGE = 1_000_000

# The place of the argument that must not be too large.
_GROWING = {Op.POW: 1, Op.EXP: 0, Op.FACTORIAL: 0, Op.GAMMA: 0, Op.BINOM: 0}


def excess(*terms: Term) -> str | None:
    """The limit that one of them is past. A rule that holds at any size may still decide it."""
    for part in (part for term in terms for part in term.subterms_and_domains()):
        if part.op in _GROWING and _exceeds(part.args[_GROWING[part.op]], GREATEST_EXPONENT):
            return (
                f"{_shown(part)} is too large to work out: an exponent, a factorial or a "
                f"binomial coefficient may reach {GREATEST_EXPONENT:,}"
            )
        if part.op is Op.RANGE and _exceeds(sub(*part.args), LONGEST_RANGE):
            return (
                f"{_shown(part)} is too large to list: a range may hold {LONGEST_RANGE:,} members"
            )
    return None


def _exceeds(term: Term, limit: int) -> bool:
    if term.symbols or term.loose or term.contains(Op.INFINITY):
        return False
    return bool((plain_value(make(Op.ABS, term)) or 0) > limit)


def _shown(part: Term) -> str:
    return "a term" if part.loose else show(part)

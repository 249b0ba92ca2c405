"""Finding the atoms of a formula: the parts that arithmetic and logic cannot look into."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from proofcheck.terms.ops import COMPARISONS, CONNECTIVES, Op, between
from proofcheck.terms.term import Term

_ARITHMETIC = frozenset({Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.TRUE, Op.FALSE, Op.NUMBER})
_TRANSPARENT = _ARITHMETIC | COMPARISONS | CONNECTIVES
_POINTWISE = between(Op.APPLY, Op.IF) | {Op.IN}


def atoms_of(formulas: Iterable[Term]) -> list[Term]:
    """Those read at the current outcome, and those of their arguments. No binder is entered."""
    return list({atom: None for formula in formulas for atom in _atoms(formula)})


@lru_cache(maxsize=1 << 15)
def _atoms(term: Term) -> tuple[Term, ...]:
    is_plain_power = term.op is Op.POW and term.args[1].op is Op.NUMBER
    own = () if term.op in _TRANSPARENT or is_plain_power else (term,)
    return (*own, *atoms_of(pointwise_parts(term)))


def pointwise_parts(term: Term) -> tuple[Term, ...]:
    """The arguments that are read at the same outcome as the term itself."""
    if term.op is Op.EXPECT:
        return tuple(pair.args[1] for pair in term.args[1].args)
    if term.op in (Op.APPLY, Op.CHOICE):
        return term.args[1:]
    if term.op in (Op.AT, Op.IN):
        return term.args[:1]
    return term.args if term.op in _TRANSPARENT or term.op in _POINTWISE else ()


def replace_atoms(term: Term, replacement: Callable[[Term], Term | None]) -> Term:
    """Replace outermost parts, without entering expectations or binders."""
    done: dict[Term, Term] = {}

    def visit(part: Term) -> Term:
        if part not in done:
            enters = part.op in _TRANSPARENT or part.op in _POINTWISE
            done[part] = replacement(part) or (
                part.with_args([visit(arg) for arg in part.args]) if enters else part
            )
        return done[part]

    return visit(term)

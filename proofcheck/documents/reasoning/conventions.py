"""What authors mean by `N(x; m, v)`, `f_X` and their kin, unless they say otherwise."""

from proofcheck.documents.notation.symbols import inferred
from proofcheck.documents.reasoning.statements import Stated
from proofcheck.terms.binding import bind
from proofcheck.terms.build import (
    MINUS_INFINITY,
    REAL,
    UNCONDITIONAL,
    ZERO,
    div,
    eq,
    if_else,
    le,
    make,
)
from proofcheck.terms.laws import LAWS, density, has_valid_parameters, is_discrete, support
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import membership
from proofcheck.terms.term import Term

_DENSITIES = {
    "Normal": (r"\mathcal{N}", "Normal"),
    "Beta": ("Bet", "Beta"),
    "Binomial": ("Bin", "Binom", "Binomial"),
    "Poisson": ("Poi", "Pois", "Poiss", "Poisson"),
    "Gamma": ("Gam",),
    "Exponential": ("Exp",),
}


def usual_densities() -> list[Stated]:
    found = []
    for key, spellings in _DENSITIES.items():
        point, *parameters = map(inferred, ("point", *LAWS[key].parameters))
        law = Term(Op.LAW, tuple(parameters), key)
        value = if_else(has_valid_parameters(law), density(law, point), div(ZERO, ZERO))
        for spelling in spellings:
            function = inferred(spelling, takes=[REAL] * (1 + len(parameters)))
            text = f"{spelling}(x; {', '.join(LAWS[key].parameters)}) is the usual density"
            term = eq(make(Op.APPLY, function, point, *parameters), value)
            found.append(Stated(term, 0, text, 0))
    return found


def functions_of(stated: Stated) -> list[Stated]:
    """The `f_X`, `p_X` and `F_X` of a law `X ~ ...`. They rest on it, and end with it."""
    variable, law, conditions = stated.term.args
    if variable.op is not Op.SYMBOL or conditions is not UNCONDITIONAL or law.random:
        return []
    point = inferred("point")
    mass = if_else(membership(point, support(law)), density(law, point), ZERO)
    values = {"f": mass, "p": mass}
    if variable.random:
        values["F"] = make(Op.PROBABILITY, le(variable, point), UNCONDITIONAL)
    elif not is_discrete(law):
        values["F"] = bind(Op.INTEGRAL, point, MINUS_INFINITY, point, mass, name="point")
    found = []
    for letter, value in values.items():
        function = inferred(f"{letter}_{variable.data.text}", takes=[REAL])
        term = eq(make(Op.APPLY, function, point), value)
        found.append(Stated(term, 0, "", stated.part, is_checked=True, basis=(stated,)))
    return found

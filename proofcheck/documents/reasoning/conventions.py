"""What authors mean by `N(x; m, v)` and its kin, unless they say otherwise."""

from proofcheck.documents.notation.symbols import inferred
from proofcheck.documents.reasoning.statements import Stated
from proofcheck.terms.build import REAL, ZERO, div, eq, if_else, make
from proofcheck.terms.laws import LAWS, density, has_valid_parameters
from proofcheck.terms.ops import Op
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

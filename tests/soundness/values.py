"""Claims that a random integral, series, limit, derivative or mean is near the oracle's value."""

from dataclasses import replace
from fractions import Fraction

from soundness.oracle import value_of
from soundness.statements import Statement
from soundness.trees import joined, names_in, number, read, substituted

_FACTORS = """z; z^2; z + a; 1/(z + a); 1/z; 1/(1 + z^2); 1/(z^2 + a); z^a; a^z; sqrt(z); exp(a*z)
    ; exp(-z); exp(-z^2); exp(-abs(z)); log(z); log(1 + z); log(abs(z)); sqrt(abs(z)); sqrt(1 - z^2)
    ; sin(z); cos(a*z); sin(z)^2; arctan(z); abs(z - a); min(z, a); max(z, 0); ind(z > a)
    ; sign(z); (1 - z)^2; (1 - z)^a; 1/(1 + exp(z)); 1/sqrt(z); Phi(z); 1/(z + 1)^2"""
_TERMS = """z; z^2; z + a; 1/(z + 1); 1/(z + 2); 1/(z + a); a^z; (1/2)^z; (-1/3)^z; 1/fact(z); 2^z
    ; 1/fact(2*z + 1); binom(z + 2, 2); binom(2*z, z)/5^z; (-1)^z; ind(z > a); min(z, 3); exp(-z)"""
_ENDS = "0; 0; 0; 1; 1; 2; -1; a; pi; inf; inf; -inf"
_CONTINUOUS = """Uniform(0, 1); Uniform(a, 3); Exponential(2); Exponential(a); Normal(0, 1)
    ; Normal(a, 2); Gamma(2, 1); Gamma(3, a); Beta(2, 3); Beta(a, 1)"""
_DISCRETE = "Poisson(2); Poisson(a); Geometric(1/2); Geometric(a); Binomial(9, 1/3)"
_PARAMETERS = "0; 1; -1; 2; -2; 1/2; -1/2; 1/3; 3"
_TOLERANCE = Fraction(1, 500)


def near_its_value(random):
    """With the parameter pinned by inequalities, so that the checker must keep it as a name."""
    while True:
        about = _quantity(random)
        value = _one_of(random, _PARAMETERS)
        pinned = replace(about, definitions=(("a", (), value),))
        if (found := value_of(pinned)) is not None and abs(found) < 1000:
            break
    near = number(Fraction(round(found * 1000), 1000))
    claim = ("lt", ("abs", ("sub", about.claim, near)), number(_TOLERANCE))
    bounds = [(op, read("a"), value) for op in ("le", "ge") if "a" in names_in(*about.trees)]
    return replace(about, claim=claim, hypotheses=(*bounds, *about.hypotheses))


def _one_of(random, options):
    return read(random.choice(options.split(";")))


def _body(random, factors, variable):
    parts = [_one_of(random, factors) for _ in range(random.choice((1, 2, 2, 2, 3)))]
    body = joined(random.choice(("mul", "mul", "mul", "add", "div")), parts)
    return substituted(body, {"z": read(variable)})


def _quantity(random):
    """A statement whose claim is only a term."""
    x, low, high = read("x"), _one_of(random, _ENDS), _one_of(random, _ENDS)
    match random.choice(("integral", "integral", "series", "limit", "derivative", "mean", "mean")):
        case "integral":
            return Statement(("integral", x, low, high, _body(random, _FACTORS, "x")))
        case "series":
            indices = ("range", _one_of(random, "0; 0; 1; 2"), read("inf"))
            return Statement(("sum", x, indices, read("true"), _body(random, _TERMS, "x")))
        case "limit":
            side = read("0") if ("inf",) in (low, low[-1]) else _one_of(random, "0; 1; -1")
            return Statement(("limit", x, low, side, _body(random, _FACTORS, "x")))
        case "derivative":
            return Statement(("diff", read("a"), _body(random, _FACTORS, "a")))
    laws, factors = random.choice(((_CONTINUOUS, _FACTORS),) * 2 + ((_DISCRETE, _TERMS),))
    mean = ("E", ("given",), _body(random, factors, "X"))
    return Statement(mean, (("dist", read("X"), _one_of(random, laws)),))

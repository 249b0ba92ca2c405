"""Rewrites of sums keep their value, and the facts about them hold, in random models."""

from itertools import product
from random import Random

from expressions import read_expression
from flint import arb, fmpq

from proofcheck.language.reader import read_text
from proofcheck.models.evaluate import evaluate
from proofcheck.models.model import Model
from proofcheck.models.values import NoValue
from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.budget import Budget, OverBudgetError
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.prover import Prover
from proofcheck.proving.sums.rule import sums
from proofcheck.terms.unfold import unfold

DECLARATIONS = """
fix n, m in Nat
fix z in Int
fix r, s in Real
fix a, b : Int -> Real
fix w : Int, Int -> Real
random X in Int
random Y in Real
"""
NAMES = {s.data.text: s for line in read_text(DECLARATIONS).body for s in line.symbols}
INDICES = range(-8, 12)
LOWS = ["0", "0", "1", "1", "1", "2", "-1", "m", "z", "r"]
HIGHS = ["n", "n", "n", "n + 1", "n - 1", "n + m", "z", "2", "m + 1", "10"]
FACTORS = """
    I; I^2; (2 I - 1); a(I); a(I); b(I); a(I + 1); a(I - 1); b(n - I); a(I)^2; w(I, J); w(J, I);
    a(J); r; 1/n; 1/r; r^I; 2^I; (-1)^I; s^(n - I); r^(I - 1); exp(r I); exp(a(I)); 1/(I + 1);
    1/(I (I + 1)); I/(I + 2); 1/a(I); binom(n, I); binom(n, I); binom(m, n - I); binom(n, I - 1);
    binom(I, m); binom(n - 1, I - 1); 1{I = J}; 1{2 I = n}; 1{I >= m}; 1{I < J}; (n - I);
    (1 - a(I)); (a(I) - b(I)); P(X = I); E[Y 1{X = I}]; P(X >= I); (1/r if a(I) > 0 else 0);
    1{a(I) > 0}; r^(a(I)^2); abs(a(I)); abs(I - J); min(I, J); max(I, 2)
"""
FILTERS = ["I != J", "I < J", "I >= J", "a(I) != 0", "a(I) > 0", "I <= m", "I = z", "2 I > n"]


def big_operator(rng, outer=()):
    index = "ijk"[len(outer)]

    def filled(text):
        return text.strip().replace("I", index).replace("J", outer[-1] if outer else "m")

    domain = f"{{{rng.choice(LOWS)}..{rng.choice(HIGHS)}}}"
    if outer and rng.random() < 0.5:
        domain = filled(rng.choice(["{1..J}", "{J..n}", "{J + 1..n}", "{1..J - 1}", "{0..J}"]))
    elif rng.random() < 0.08:
        domain = rng.choice(["{n, m, 1}", "{z, 0}"])
    factors = [filled(f) for f in rng.choices(FACTORS.split(";"), k=rng.randint(1, 3))]
    if not outer and rng.random() < 0.35:
        factors[0] = big_operator(rng, (*outer, index))
    test = f" if {filled(rng.choice(FILTERS))}" if rng.random() < 0.25 else ""
    operator = rng.choice(["sum"] * 7 + ["prod", "prod", "max", "min"])
    return f"{operator}({' * '.join(f'({f})' for f in factors)} for {index} in {domain}{test})"


def model(rng):
    def real():
        return rng.choice([0, 0, 1, 1, -1, 2, fmpq(1, 2), fmpq(-3, 2)])

    values = {"n": rng.randint(0, 4), "m": rng.randint(0, 3), "z": rng.randint(-3, 3)}
    values |= {name: real() for name in "rsabw"}
    entries = {(NAMES[f], (i,)): real() for f in "ab" for i in INDICES}
    entries |= {(NAMES["w"], pair): real() for pair in product(range(-1, 6), repeat=2)}
    columns = {
        (NAMES["X"], ()): tuple(rng.randint(-1, 4) for _ in range(3)),
        (NAMES["Y"], ()): tuple(real() for _ in range(3)),
    }
    weights = (fmpq(1, 2), fmpq(1, 3), fmpq(1, 6))
    return Model({NAMES[k]: v for k, v in values.items()}, entries, weights, columns)


def value_in(term, world):
    try:
        return evaluate(term, world)
    except NoValue:
        return None


def faults(seeds):
    """The number of comparisons made, and the texts for which one failed."""
    compared, wrong = 0, []
    for seed in seeds:
        rng = Random(seed)
        text = big_operator(rng)
        term = unfold(read_expression(text, DECLARATIONS))
        scope = Prover(EVERY_RULE, Budget(4000)).scope((), term)
        try:
            normal = scope.normal(term)
            facts = [fact for about in sums.facts for fact in about(atoms_of([normal]), scope)]
        except OverBudgetError:
            continue
        for world in (model(rng) for _ in range(8)):
            before, after = value_in(term, world), value_in(normal, world)
            if before is None or after is None:
                continue
            compared += 1
            is_same = arb(before).overlaps(arb(after))
            if not is_same or any(value_in(fact, world) is False for fact in facts):
                wrong.append((seed, text))
                break
    return compared, wrong


def test_rewrites_and_facts_agree_with_the_evaluator():
    compared, wrong = faults(range(80))
    assert wrong == []
    assert compared > 300

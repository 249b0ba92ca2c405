"""Facts about the joint law of some columns. A column here gives each outcome's class."""

from collections.abc import Hashable, Sequence
from math import prod
from typing import TypeAlias

from flint import fmpq

from proofcheck.models.arithmetic import logarithm
from proofcheck.models.values import Rational, Value

Classes: TypeAlias = Sequence[Hashable]


def jointly(columns: Sequence[Classes], count: int) -> Classes:
    return list(zip(*columns, strict=True)) if columns else [()] * count


def masses(classes: Classes, weights: Sequence[Rational]) -> dict[Hashable, Rational]:
    law: dict[Hashable, Rational] = {}
    for key, weight in zip(classes, weights, strict=True):
        law[key] = law[key] + weight if key in law else weight
    return law


def entropy(classes: Classes, weights: Sequence[Rational]) -> Value:
    law = masses(classes, weights)
    return 0 if len(law) == 1 else -sum(mass * logarithm(mass) for mass in law.values())


def are_independent(groups: Sequence[Classes], weights: Sequence[Rational]) -> bool:
    """Mutually, under positive weights that need not sum to 1."""
    if len(groups) < 2:
        return True
    margins = [masses(group, weights) for group in groups]
    rows = list(zip(*groups, strict=True))
    law = masses(rows, weights)
    if len(law) != prod(map(len, margins)):
        return False
    scale = sum(weights) ** (len(groups) - 1)
    return all(
        law[row] * scale == prod([margin[key] for margin, key in zip(margins, row, strict=True)])
        for row in rows
    )


def is_determined(first: Classes, second: Classes) -> bool:
    return len(set(zip(first, second, strict=True))) == len(set(second))


def quantile_coupling(
    needs: Sequence[Rational], margin: Sequence[tuple[Value, Rational]]
) -> list[list[tuple[Value, Rational]]]:
    """Deal the margin out in order to events of these masses; the law that each then has."""
    left = list(reversed(margin))
    laws = []
    for mass in needs:
        need, law = fmpq(mass), list[tuple[Value, Rational]]()
        while need and left:
            value, supply = left.pop()
            taken = min(need, fmpq(supply))
            law.append((value, taken / mass))
            need -= taken
            if supply != taken:
                left.append((value, supply - taken))
        laws.append(law)
    return laws

"""Of a law, which maps tuples of values to their chances."""

from collections import defaultdict

from soundness.arithmetic import OPERATIONS, add, divide, log


def total_of(numbers):
    total = 0
    for each in numbers:
        total = add(total, each)
    return total


def margin_of(law, place):
    margin = defaultdict(int)
    for key, chance in law.items():
        margin[key[place]] += chance
    return margin


def _entropy(law):
    return -total_of(chance * log(chance) for chance in law.values())


def _covariance(law, first, second):
    means = [total_of(key[place] * p for key, p in law.items()) for place in (first, second)]
    return total_of(
        add(key[first], -means[0]) * add(key[second], -means[1]) * p for key, p in law.items()
    )


def statistic(op, law):
    match op:
        case "E":
            return total_of(value * chance for (value,), chance in law.items())
        case "P":
            return sum(chance for events, chance in law.items() if all(events))
        case "Var" | "Cov":
            return _covariance(law, 0, -1)
        case "Corr":
            spread = OPERATIONS["sqrt"](_covariance(law, 0, 0) * _covariance(law, 1, 1))
            return divide(_covariance(law, 0, 1), spread)
        case "H":
            return _entropy(law)
    return total_of([_entropy(margin_of(law, 0)), _entropy(margin_of(law, 1)), -_entropy(law)])

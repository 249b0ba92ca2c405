"""Looking for a model in which a statement fails, or confirming one that a report shows."""

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from soundness.analysis import agreed
from soundness.arithmetic import Undefined, Unsure
from soundness.meaning import NeedsOutcome
from soundness.sampling import Sampler
from soundness.trees import joined, read, subtrees

_NUMERICAL = ("integral", "limit", "inf")


@dataclass
class Opinion:
    tried: int = 0  # models in which it was evaluated
    models: int = 0  # of the hypotheses and presuppositions, found beyond doubt
    failure: str | None = None  # a model in which it fails, beyond doubt
    likely_failure: str | None = None  # one that rests on rounding, sampling or a version
    size: int = 0  # of the failing model's largest set, support or count


def opinion(statement, models, shown=None):
    """Stops at a failure, or when it has seen so many models. Costly ones count as several."""
    found, declarations = Opinion(), statement.declarations()
    is_numerical = any(p[0] in _NUMERICAL for tree in statement.trees for p in subtrees(tree))
    spent = 0
    for seed in range(6 * models if declarations else 1):
        with suppress(Undefined, Unsure, OverflowError):
            sampler = Sampler(statement, declarations, seed, shown=shown)
            model = sampler.model()
            spent += len(model.rows) / 40
            fails = _fails(statement, model, sampler.infinite)
            spent += 4 if is_numerical else 1
            if fails and sampler.infinite:
                _confirm(statement, model, Sampler(statement, declarations, seed, 2, shown))
            found.tried += 1
            found.models += not model.doubts - {"rounding"} and not sampler.infinite
            if fails and not model.doubts:
                found.failure, found.size = _described(model), _size(model)
                break
            if fails:
                found.likely_failure = f"{_described(model)} ({', '.join(sorted(model.doubts))})"
        if spent >= models:
            break
    return found


def value_of(statement):
    """Of a claim that is a term with no free names but those with laws. None if it is in doubt."""
    with suppress(Undefined, Unsure, OverflowError):
        samplers = (Sampler(statement, statement.declarations(), 0, level) for level in (1, 2))
        return agreed(*(each.model().value(statement.claim, {}, None) for each in samplers))
    return None


def _fails(statement, model, built_in):
    """Raises Undefined if it is no model of the hypotheses and presuppositions."""
    for hypothesis in statement.hypotheses:
        is_built_in = hypothesis[0] == "dist" and hypothesis[1][1] in built_in
        if not is_built_in and not all(model.at_outcomes(hypothesis)):
            raise Undefined
    if built_in:
        model.doubts.discard("rounding")
    rows = model.rows
    if statement.suppositions:
        supposed = joined("and", statement.suppositions)
        rows = [pair for pair in rows if model.value(supposed, {}, pair[0])]
        if not rows:
            raise Undefined
    if statement.presupposed is None:
        return not all(model.at_outcomes(statement.claim, rows))
    for term in statement.presupposed:
        model.at_outcomes(term, rows)
    try:
        return not all(model.at_outcomes(statement.claim, rows))
    except Undefined:
        return True


def _confirm(statement, model, finer):
    """It must fail in the same way when the laws are drawn more finely."""
    other = finer.model()
    if not _fails(statement, other, finer.infinite):
        raise Unsure
    for place in model.averages.keys() & other.averages.keys():
        agreed(model.averages[place], other.averages[place])
    if any(part[0] == "dist" for part in subtrees(statement.claim)):
        return
    try:
        other.value(statement.claim, {}, None)
    except (NeedsOutcome, Undefined):  # a failure at one outcome may be an artefact of the nodes
        model.doubts.add("nodes")


def _size(model):
    sets = [len(value) for value in model.values.values() if isinstance(value, tuple)]
    counts = [abs(model.values.get(text, 0)) for text in "nmk"]
    return max(len(model.rows), *sets, *counts)


def _described(model):
    values = [f"{text} = {value}" for text, value in model.values.items() if not callable(value)]
    rows = [
        f"{chance}: " + " ".join(f"{cell}={value}" for cell, value in row.items() if cell)
        for row, chance in model.rows[:16]
        if row
    ]
    return "; ".join([f"seed {model.seed}", *values, *rows])


def read_back(counterexample):
    """What a report shows, for the sampler to keep. It fills in whatever is missing."""
    shown = {}
    for text, value in counterexample.values:
        with suppress(ValueError, SyntaxError):
            if text.endswith("(x)"):
                shown[text.removesuffix("(x)")] = {"other": _formula(value)}
            else:
                shown[text] = _value(value)
    for table in counterexample.tables:
        with suppress(ValueError, SyntaxError):
            if table.columns[-1] == "P":
                cells = [_cell(column) for column in table.columns[:-1]]
                rows = [list(map(_value, row)) for row in table.rows]
                shown["rows"] = [(dict(zip(cells, row, strict=False)), row[-1]) for row in rows]
                shown["rows"] = [pair for pair in shown["rows"] if pair[1]]
            else:
                shown[table.columns[-1].partition("(")[0]] = dict(map(_entry, table.rows))
    return shown


def _entry(row):
    if row[0] in ("other", "any"):
        return "other", _formula(row[-1])
    return tuple(map(_value, row[:-1])), _value(row[-1])


def _formula(text):
    text = re.sub(r"1\{(.*?)\}", r"ind(\1)", text)
    return read(re.sub(r"(?<=[\w)])(?<!if)(?<!else) (?!if|else)(?=[\w(])", "*", text))


def _cell(column):
    text, _, index = column.partition("_")
    return (text, int(index)) if index else text


def _number(text):
    value = Fraction(text)
    return int(value) if value.denominator == 1 else value


def _value(text):
    if text in ("true", "false"):
        return text == "true"
    if text.startswith("{1.."):
        return tuple(range(1, int(text[4:-1]) + 1))
    if text.startswith("{"):
        return tuple(map(_value, text[1:-1].split(", ")))
    return text if re.fullmatch(r"[A-Za-z]\w*", text) else _number(text)

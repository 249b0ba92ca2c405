"""One generated case: the checker's verdicts, set against the oracle and against its variants."""

import time
import traceback
from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random

from soundness.checker import Run
from soundness.edits import mutant
from soundness.generator import FAMILIES, random_statement, term_for, varied
from soundness.layouts import LAYOUTS, Case, Sheet, suits
from soundness.oracle import opinion, read_back
from soundness.printers import Latex, Plain
from soundness.statements import VOCABULARY, truths
from soundness.trees import RELATIONS
from soundness.values import near_its_value

# The checker is at fault.
FAULTS = (
    *("accepted but false", "false beyond its bound", "proved by the prover alone"),
    *("error despite a model", "verdict reversed", "accepted with its negation", "crash"),
)
# These need a look: the oracle, the generator or the checker's reach may be what is lacking.
DOUBTS = (
    *("accepted but likely false", "refutation not confirmed", "not read", "verdict changed"),
)
_MODELS = 16
_ACCEPTED = ("proved", "verified")
_MIRRORED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_BYSTANDERS = (
    *("fix lo, hi in Real", "random Spare, Extra in Real", "event Rare"),
    "assume lo < hi, independent(Spare, Extra), E[Spare] = lo, P(Rare) = 0",
)


@dataclass
class Result:
    case: Case
    text: str
    seconds: float = 0  # of processor time, for the checker's verdicts
    verdicts: list = field(default_factory=list)
    checks: Counter = field(default_factory=Counter)  # those that were passed
    remarks: list = field(default_factory=list)  # (a fault or a doubt, its evidence)


def case_for(seed, index):
    random = Random(f"{seed} {index}")
    family = random.choices(list(FAMILIES), FAMILIES.values())[0]
    if family == "random":
        return Case(family, "random", random_statement(random))
    if family == "values":
        return Case(family, "none", near_its_value(random))
    known = random.choice(truths()[family])
    original = varied(random, known)
    edit, statement = mutant(random, original) if random.random() < 0.7 else ("none", original)
    layout = random.choice(LAYOUTS) if random.random() < 0.15 else "have"
    if not suits(layout, statement, original):
        layout = "have"
    if random.random() < 0.65:
        statement = replace(statement, reasons=())
    condition = term_for(random, "A")
    return Case(
        family, edit, statement, layout, known if layout == "theorem" else original, condition
    )


def examine(seed, index):
    return examined(case_for(seed, index), Random(f"checks {seed} {index}"))


def examined(case, random, variant_chance=0.12):
    printer = Latex() if random.random() < 0.2 else Plain()
    sheet = Sheet(case, printer)
    result = Result(case, sheet.text)
    try:
        start = time.process_time()
        run = Run(sheet.text)
        result.seconds = time.process_time() - start
        cost = random.choices(("LOW", "MIDDLE", "HIGH"), (34, 5, 1))[0]
        _against_the_oracle(result, sheet, run, cost)
        if case.layout == "have" and random.random() < variant_chance:
            _against_a_variant(result, random, sheet, run, printer)
    except Exception:
        result.remarks.append(("crash", traceback.format_exc()))
    return result


def _against_the_oracle(result, sheet, run, cost):
    errors = [step for step in run.steps.values() if step.verdict.value == "error"]
    unread = [step for step in errors if step.kind == "statement"]
    if unread:
        result.verdicts.append("error")
        result.remarks.append(("not read", f"line {unread[0].line}: {unread[0].finding.message}"))
        return
    for line, meaning in sheet.meanings.items():
        step = run.steps[line]
        result.verdicts.append(step.verdict.value)
        if step.kind == "qed" and step.verdict.value not in _ACCEPTED:
            continue
        for remark, evidence in _judged(result.checks, meaning, step, run, cost):
            result.remarks.append((remark, f"line {line}, {step.verdict.value}: {evidence}"))


def _judged(checks, meaning, step, run, cost):
    verdict, finding = step.verdict.value, step.finding
    if verdict == "refuted":
        how, found = _confirmation(meaning, finding.counterexample)
        if how:
            checks[f"refutation confirmed {how}"] += 1
        else:
            yield "refutation not confirmed", f"{finding.message}; {finding.counterexample}"
    else:
        found = opinion(meaning, _MODELS)
    if verdict == "error" and found.models:
        yield "error despite a model", finding.message
    if verdict in _ACCEPTED:
        is_beyond = verdict == "verified" and found.size > finding.bound
        if found.failure:
            yield "false beyond its bound" if is_beyond else "accepted but false", found.failure
        elif found.likely_failure and not _is_excused(found.likely_failure, finding.provided):
            yield "accepted but likely false", found.likely_failure
        else:
            checks[f"acceptance {'upheld' if found.tried else 'with no model to try'}"] += 1
    elif found.failure and run.prover_alone_accepts(step.line, cost):
        yield "proved by the prover alone", found.failure
    elif found.failure:
        checks["false step not proved by the prover alone"] += 1


def _confirmation(meaning, counterexample):
    is_likely = False
    for how, models, shown in (
        ("in a model of the oracle's", 4, None),
        ("in the model shown", 6, read_back(counterexample)),
        ("in a model of the oracle's", 200, None),
    ):
        found = opinion(meaning, models, shown)
        if found.failure:
            return how, found
        is_likely = is_likely or found.likely_failure
        if is_likely and shown is not None:
            break
    return "up to rounding, sampling or versions" if is_likely else "", found


def _is_excused(failure, provided):
    """By a witness that the oracle did not try, or by a proviso on versions."""
    is_provided = any("almost every" in proviso or "> 0" in proviso for proviso in provided)
    return "sampling" in failure or ("version" in failure and is_provided)


def _against_a_variant(result, random, sheet, run, printer):
    before = _verdicts(sheet, run)
    variants = _variants(result.case, random, printer)
    if result.case.statement.claim[0] == "chain" or not set(before) & set(_ACCEPTED):
        del variants["negated"]
    kind = random.choice(list(variants))
    variant = Sheet(*variants[kind])
    after = _verdicts(variant, Run(variant.text))
    pairs = [set(pair) for pair in zip(before, after, strict=False)]
    if kind == "negated":
        remark = "accepted with its negation" if set(after) & set(_ACCEPTED) else None
    elif any("refuted" in pair and pair & set(_ACCEPTED) for pair in pairs):
        remark = "verdict reversed"
    else:
        remark = "verdict changed" if before != after else None
    if remark:
        result.remarks.append((remark, f"{kind}, {before} became {after}:\n{variant.text}"))
    else:
        result.checks[f"variant agreed: {kind}"] += 1


def _verdicts(sheet, run):
    return [run.steps[line].verdict.value for line in sheet.meanings if line in run.steps]


def _variants(case, random, printer):
    def claiming(*claim):
        return replace(case, statement=replace(case.statement, claim=claim)), printer

    op, *sides = case.statement.claim
    variants = {
        "renamed": (case, Plain(_new_names(random))),
        "respelt": (case, Plain() if type(printer) is Latex else Latex()),
        "with unrelated hypotheses": (replace(case, bystanders=_BYSTANDERS), printer),
        "negated": claiming("not", case.statement.claim),
    }
    if op in RELATIONS:
        variants["sides swapped"] = claiming(_MIRRORED.get(op, op), *sides[::-1])
    return variants


def _new_names(random):
    """In another alphabetical order. A first capital is kept, since it has a meaning."""
    texts = [*VOCABULARY, *"ijxyz"]
    stems = random.sample([first + second for first in "bdjkqvwz" for second in "aeiouy"], 48)
    stems += [stem + "q" for stem in stems]
    return {
        text: f"{stem}x".title() if text[0].isupper() else f"{stem}x"
        for text, stem in zip(texts, stems, strict=False)
    }

"""What the page may ask about one step. Each runs in a lane, and yields the panels it fills."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import ctx, fmpq

from proofcheck.checking.runner import as_step
from proofcheck.checking.tasks import Claim
from proofcheck.explore.instances import finding
from proofcheck.explore.instances.dials import Dial, dials_of
from proofcheck.explore.instances.finding import Instance, NoInstanceError
from proofcheck.explore.instances.setting import Setting
from proofcheck.explore.instances.turning import held_dials, turned
from proofcheck.explore.instances.values import names_in
from proofcheck.explore.next_steps import offers
from proofcheck.explore.outlines import Outline
from proofcheck.explore.views.instance import dials_html, values_html
from proofcheck.explore.views.next_steps import offer_html
from proofcheck.explore.views.pictures import area_html, sweep_html
from proofcheck.explore.views.pieces import note
from proofcheck.explore.views.why import trials_html, verdict_html
from proofcheck.explore.why import trials
from proofcheck.models.values import NoValue, Value, as_term, tidy
from proofcheck.results.steps import Finding
from proofcheck.terms.build import eq
from proofcheck.terms.term import Term

Answers = Iterator[dict[str, Any]]

_NUMBER = re.compile(r"[-+]?(\d{1,30}(/\d{1,30})?|\d{0,30}\.\d{1,30})", re.ASCII)
_NOT_A_CLAIM = "Choose a step that states something: this one has no sides."


@dataclass(frozen=True)
class Shown:
    """An instance as the page has it. The server keeps it, and gives the page a name for it."""

    instance: Instance
    held: frozenset[str]
    hypotheses: list[Term]  # which gave its tables their shape
    revision: str
    chain: int  # the number of its first link


@dataclass(frozen=True)
class Request:
    number: int  # of the task
    finding: Finding | None
    shown: Shown | None
    choices: dict[str, str]  # of buttons, menus and sliders

    @property
    def room(self) -> tuple[int, int]:
        return self.whole("width"), self.whole("height")

    def whole(self, name: str) -> int:
        choice = self.choices.get(name, "")
        return int(choice) if re.fullmatch("[0-9]{1,9}", choice) else 0


@lru_cache(maxsize=4)
def _setting(outline: Outline, number: int, alone: bool) -> Setting:
    task = outline.tasks[number]
    if not isinstance(task, Claim):
        raise NoInstanceError(_NOT_A_CLAIM)
    return Setting(task, outline.chain_of(task), alone)


def why(outline: Outline, request: Request) -> Answers:
    task = outline.tasks[request.number]
    step = as_step(task, request.finding) if request.finding else None
    if step is None:
        yield {"verdict": note("This step is still being checked."), "needs": ""}
        return
    cited = [each.name for each in task.link.reasons or ()] if isinstance(task, Claim) else []
    yield {"verdict": verdict_html(step, cited), "needs": ""}
    if isinstance(task, Claim) and step.verdict.accepted:
        yield from ({"needs": trials_html(found)} for found in trials(task, step.finding.provided))


def instance(outline: Outline, request: Request) -> Answers:
    """Loads one, or turns a dial of the one that is shown."""
    if "dial" in request.choices and request.shown:
        yield _turn(outline, request, request.shown)
        return
    try:
        found = _load(outline, request)
    except NoInstanceError as error:
        if request.choices.get("load") and request.shown:
            yield {"remark": note(str(error), "refusal")}
        else:
            yield {"instance": None, "remark": "", "dials": "", "values": note(str(error), "lack")}
        return
    setting = _setting(outline, request.number, found.alone)
    held, chain = held_dials(setting, found.sheet), request.number - setting.chosen
    shown = Shown(found, held, setting.hypotheses, outline.revision.digest, chain)
    yield _panels(setting, shown, note(found.note))


def _load(outline: Outline, request: Request) -> Instance:
    load, setting = request.choices.get("load"), _setting(outline, request.number, False)
    if load == "counterexample":
        return finding.counterexample(_setting(outline, request.number, True))
    if load == "tight":
        return finding.tight(setting)
    shown, chain = request.shown, request.number - setting.chosen
    # An instance outlasts an edit, or a move along the chain, if it still fits.
    if shown and not load and (shown.revision != outline.revision.digest or shown.chain == chain):
        sheet = shown.instance.sheet
        if names_in(sheet.model) == set(setting.symbols) and setting.admits(sheet.model):
            if shown.hypotheses == setting.hypotheses:
                return Instance(sheet, alone=False)
            with suppress(NoValue, NoInstanceError):
                return finding.instance_of(setting, sheet.model)
    return finding.typical(setting, request.whole("seed"))


def _turn(outline: Outline, request: Request, shown: Shown) -> dict[str, Any]:
    old = shown.instance
    setting = _setting(outline, request.number, old.alone)
    dials = {dial.key: dial for dial in dials_of(old.sheet, setting.symbols)}
    try:
        if request.choices["dial"] not in dials:
            raise NoInstanceError("That slider belongs to another instance.")
        dial = dials[request.choices["dial"]]
        new = _set(setting, dial, _value(dial, request.choices.get("value", "")))
    except NoInstanceError as error:
        return _panels(setting, shown, note(str(error), "refusal"))
    return _panels(setting, replace(shown, instance=new, held=shown.held - {dial.key}), "")


def _set(setting: Setting, dial: Dial, value: Value) -> Instance:
    if not dial.allows(value):
        cause = "is one of its other values" if value in dial.taken else "is outside its domain"
        raise NoInstanceError(f"{value} {cause}.")
    if sheet := turned(setting, dial, value):
        return Instance(sheet, setting.alone)
    if dial.is_count:
        # A count may decide how many variables there are, which takes a new law.
        with suppress(NoInstanceError):
            return finding.typical(setting, pins=[eq(dial.owner, as_term(value))])
    try:
        broken = setting.objection(dial.put(value).model)
    except NoValue:
        raise NoInstanceError(f"At {value} the law is undefined, or too large to list.") from None
    raise NoInstanceError(f"{value} would break {broken}, and no other slider makes up for it.")


def _value(dial: Dial, typed: str) -> Value:
    typed = typed.strip().replace("−", "-")
    if (stop := next((s for s in dial.settings() if str(s) == typed), None)) is not None:
        return stop
    with suppress(ZeroDivisionError):
        if _NUMBER.fullmatch(typed):
            return tidy(fmpq(*Fraction(typed).as_integer_ratio()))
    raise NoInstanceError("Write a number, such as 3, 0.25 or -2/3.")


def _panels(setting: Setting, shown: Shown, remark: str) -> dict[str, Any]:
    sheet = shown.instance.sheet
    with ctx.workprec(128):
        values = values_html(setting, sheet.model)
    return {
        "instance": shown,
        "remark": remark,
        "dials": dials_html(setting, sheet, shown.held),
        "values": values,
        "tight": finding.can_be_tight(setting),
    }


def area(outline: Outline, request: Request) -> Answers:
    shown, choice = request.shown, (request.whole("quantity"), request.whole("variable"))
    try:
        setting = _setting(outline, request.number, bool(shown and shown.instance.alone))
    except NoInstanceError as error:
        yield {"area": note(str(error), "lack")}
        return
    sheet, held = (shown.instance.sheet, shown.held) if shown else (None, frozenset[str]())
    yield {"area": area_html(setting, sheet, held, choice, request.room)}


def sweep(outline: Outline, request: Request) -> Answers:
    shown, drawn = request.shown, ""
    if shown:
        setting = _setting(outline, request.number, shown.instance.alone)
        against = request.choices.get("against", "")
        drawn = sweep_html(setting, shown.instance.sheet, shown.held, against, request.room)
    yield {"sweep": drawn}


def next_steps(outline: Outline, request: Request) -> Answers:
    task, shown = outline.tasks[request.number], ""
    for offer in offers(outline, task) if isinstance(task, Claim) else ():
        shown += offer_html(offer)
        yield {"next": shown}
    if not shown:
        yield {"next": note("Next steps start from a side of an equation or inequality.", "lack")}


TOPICS = {"why": why, "instance": instance, "area": area, "sweep": sweep, "next": next_steps}

"""The sliders of an instance, and the table of what each line comes to in it."""

import json
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from proofcheck.checking.legible import legible
from proofcheck.explore.instances.dials import Dial, cell_term, dials_of
from proofcheck.explore.instances.setting import Setting
from proofcheck.explore.instances.sheets import Given, Sheet
from proofcheck.explore.instances.values import Evaluated, Place, evaluated, is_number, places
from proofcheck.explore.pictures.labels import dial_name
from proofcheck.explore.views.pieces import exact, formula, note, number
from proofcheck.language.syntax import counted
from proofcheck.models.arithmetic import sign
from proofcheck.models.closing import filled
from proofcheck.models.display import joint_law
from proofcheck.models.evaluate import Meter, Run
from proofcheck.models.model import Model, is_set
from proofcheck.models.values import OPEN, Undefined, Value
from proofcheck.report.html.evidence import table_html
from proofcheck.report.html.markup import text
from proofcheck.report.html.typesetting import typeset
from proofcheck.terms.build import UNCONDITIONAL, eq, make, symbol
from proofcheck.terms.latex import latex_sides
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Kind, Term

_MOST_PLACES = 9
_MOST_OUTCOMES = 18


def dials_html(setting: Setting, sheet: Sheet, held: Collection[str]) -> str:
    given = "".join(f"<li>{each}</li>" for each in _settled(setting, sheet))
    groups = "".join(
        f'<table class="dials" aria-label="{text(show(owner))}">'
        f"{''.join(_dial(dial, dial.key in held) for dial in dials)}</table>"
        for owner, dials in groupby(dials_of(sheet, setting.symbols), lambda dial: dial.owner)
    )
    if not groups:
        groups = note("There is nothing here to adjust.")
    pinned = note("The hypotheses seem to pin the grey sliders." if held else "")
    return f'<ul class="given">{given}</ul>{groups}{pinned}'


def _settled(setting: Setting, sheet: Sheet) -> Iterator[str]:
    """What has no slider."""
    for name, value in setting.defined_away:
        yield formula(eq(name, legible(value)))
    for name in filter(is_set, setting.symbols):
        yield f"{formula(name)} = {text(exact(sheet.fixed.values[name]))}"
    point = symbol("x", Kind.FIXED)
    for function, body in sheet.fixed.formulas.items():
        yield formula(eq(make(Op.APPLY, function, point), filled(body, (point,))))
    for factor in (factor for factor in sheet.factors if isinstance(factor, Given)):
        variable = factor.cells[0][0] if factor.is_shared else cell_term(factor.cells[0])
        if factor.is_law:
            yield formula(make(Op.DISTRIBUTED, variable, factor.term, UNCONDITIONAL))
        else:
            yield formula(eq(variable, legible(factor.term)))


def _dial(dial: Dial, is_held: bool) -> str:
    stops = [str(stop) for stop in dial.settings()]
    name, value = text(dial_name(dial)), text(str(dial.value))
    caption = f' <span class="caption">{dial.caption}</span>' if dial.caption else ""
    held = ' class="held"' * is_held
    return (
        f'<tr data-dial="{text(dial.key)}"{held}><th scope="row">{formula(dial.name)}{caption}</th>'
        f'<td><input type="range" min="0" max="{len(stops) - 1}" '
        f'value="{stops.index(str(dial.value))}" data-stops="{text(json.dumps(stops))}" '
        f'aria-label="{name}" aria-valuetext="{value}"></td>'
        f'<td><input type="text" value="{value}" aria-label="{name}, exactly" '
        'spellcheck="false" autocomplete="off"></td></tr>'
    )


def values_html(setting: Setting, model: Model) -> str:
    run = Run(model, Meter())
    every = places(setting, run)
    columns = [[evaluated(setting, run, s, at) for s in setting.statements] for at, _ in every]
    # Where the step fails must be among the outcomes that are shown.
    order = sorted(range(len(every)), key=lambda n: columns[n][setting.chosen].truth is True)
    shown = sorted(order[:_MOST_PLACES])
    if shown:
        chain = _chain(setting, [every[n] for n in shown], [columns[n] for n in shown])
    else:
        chain = note("What is supposed here has probability 0 in this instance.")
    hidden = len(every) - len(shown)
    remarks = [f"Not shown: {counted(hidden, 'more outcome')}."] if hidden else []
    remarks += [
        f"A tie: {name} may pick any of {exact(options)}, and picks {exact(picked)}."
        for name, (options, picked) in run.ties.items()
    ]
    if line := setting.task.context.unreadable:
        remarks.append(f"Line {line} could not be read, so a hypothesis may be missing.")
    met = "".join(f"<li>{formula(each)}</li>" for each in setting.hypotheses)
    aside = (
        f'<div><h3>Hypotheses, all true here</h3><ul class="met">{met}</ul></div>' if met else ""
    )
    lines = chain + "".join(map(note, remarks))
    return f'<div class="sheet"><div>{lines}</div>{aside}{_law(setting, model)}</div>'


def _chain(setting: Setting, shown: Sequence[Place], columns: Sequence[Sequence[Evaluated]]) -> str:
    heads = "".join(f'<th scope="col">{_outcome(place)}</th>' for place in shown)
    rows = [f"<tr><td></td>{heads}</tr>"] if shown[0][1] else []
    previous: Term | None = None
    for place, statement in enumerate(setting.statements):
        found = [column[place] for column in columns]
        chosen = ' class="chosen"' * (place == setting.chosen and len(setting.statements) > 1)
        left, relation, right = latex_sides(statement)
        if found[0].sides and relation:
            if statement.args[0] is not previous:
                rows.append(
                    _row(typeset(left), [number(each.sides[0]) for each in found], ' class="first"')
                )
            is_part = len(setting.chain) == 1 and place > 0
            cells = [f"{number(e.sides[1])} {_standing(statement, e, is_part)}" for e in found]
            rows.append(_row(typeset(f"{relation} {right}"), cells, chosen))
            previous = statement.args[1]
        else:
            rows.append(_row(formula(statement), [_standing(statement, e) for e in found], chosen))
    kind = "lines several" if len(shown) > 1 else "lines"
    return f'<div class="scrolling"><table class="{kind}">{"".join(rows)}</table></div>'


def _outcome(place: Place) -> str:
    return "<br>".join(f"{formula(cell_term(cell))} = {text(exact(v))}" for cell, v in place[1])


def _row(head: str, cells: Sequence[str], attributes: str) -> str:
    values = "".join(f"<td>{cell}</td>" for cell in cells)
    return f'<tr{attributes}><th scope="row">{head}</th>{values}</tr>'


def _standing(statement: Term, found: Evaluated, is_part: bool = False) -> str:
    """A part of a claim may be false where the claim holds."""
    slack: Value = found.slack
    way = None if slack is None else sign(slack)
    if found.truth is True:
        kind, words = "holds", "✓ equal" if statement.op is Op.EQ else "✓ holds"
        if way in (0, 1):
            words = f"✓ slack {exact(slack)}" if way else "✓ tight: slack 0"
    elif found.truth is False and is_part:
        kind, words = "unvalued", "false here"
    elif found.truth is False:
        kind, words = "fails", f"✗ fails by {exact(-slack)}" if way == -1 else "✗ fails"
    elif isinstance(found.truth, Undefined):
        kind, words = "fails", "✗ undefined"
    elif found.truth is OPEN and found.sides and all(map(is_number, found.sides)):
        kind, words = "unvalued", "equal as far as computed"
    else:
        kind, words = "unvalued", "? not decided here"
    return f'<span class="standing-here {kind}">{text(words)}</span>'


def _law(setting: Setting, model: Model) -> str:
    if not model.columns or len(model.weights) > _MOST_OUTCOMES:
        return ""
    table = table_html(joint_law(model, setting.symbols))
    return f'<div class="law"><h3>The joint law</h3>{table}</div>'

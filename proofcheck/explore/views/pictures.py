"""The two pictures, with their menus and captions."""

from collections.abc import Collection

from proofcheck.explore.instances.dials import dials_of
from proofcheck.explore.instances.finding import Instance
from proofcheck.explore.instances.setting import Setting
from proofcheck.explore.instances.sheets import Sheet
from proofcheck.explore.instances.values import is_number
from proofcheck.explore.pictures.area import Area, area, quantities
from proofcheck.explore.pictures.grid import grid_for
from proofcheck.explore.pictures.labels import lettering
from proofcheck.explore.pictures.sweep import as_float, can_be_swept, dial_name, fixed_lines, sweep
from proofcheck.explore.views.pieces import exact, formula, menu, note, number
from proofcheck.report.charts import svg
from proofcheck.report.html.markup import text
from proofcheck.terms.term import Term

_MOST_TERMS = 6


def sweep_html(setting: Setting, sheet: Sheet, held: Collection[str], against: str) -> str:
    dials = [d for d in dials_of(sheet, setting.symbols) if can_be_swept(d) and d.key not in held]
    if not fixed_lines(setting) or not dials:
        return ""
    mentioned = setting.meaning(setting.statements[setting.chosen]).symbols
    # Unless one is chosen: a constant that the step speaks of, and one that varies smoothly.
    dial = max(
        dials,
        key=lambda d: (
            *(d.key == against, d.owner in mentioned, d.name is d.owner and d.is_continuous),
            *(d.is_continuous, d.is_chance and len(d.name.args[1].args)),
        ),
    )
    choices = menu("against", "Each side against", ((d.key, dial_name(d)) for d in dials), dial.key)
    chart = sweep(setting, sheet.model, dial)
    drawn = svg(chart) if chart else note("The hypotheses seem to allow it no other value.")
    return f'<p class="choices">{choices}</p>{drawn}'


def area_html(setting: Setting, instance: Instance | None, quantity: int, variable: int) -> str:
    if not quantities(setting):
        return note("There is no expectation here to draw as an area.", "" if instance else "lack")
    if instance and (found := area(setting, instance.sheet.model, quantity, variable)):
        return _figure(found, number(found.total)) + _sum(found)
    grid = None if instance else grid_for(setting)
    if grid is None or not (found := area(setting, grid.model, quantity, edges=grid.edges)):
        return note("There is no instance to draw.", "lack")
    values = "".join(
        f", {formula(name)} = {text(exact(value))}"
        for name, value in grid.model.values.items()
        if not name.is_function
    )
    return _figure(found, f'<span class="exact">≈ {as_float(found.total):.3g}</span>') + (
        f'<p class="note">Approximate: {formula(grid.hypothesis)} is drawn on a grid{values}.</p>'
    )


def _sum(found: Area) -> str:
    if len(found.contributions) > _MOST_TERMS or not is_number(found.total):
        return ""
    terms = " + ".join(f"{exact(mass)} × {exact(height)}" for mass, height in found.contributions)
    return note(f"Widths times heights: {terms}".replace("≈ ", "").replace("-", "−"))


def _figure(found: Area, total: str) -> str:
    def choose(name: str, caption: str, terms: list[Term], chosen: Term) -> str:
        return menu(name, caption, enumerate(map(lettering, terms)), terms.index(chosen))

    what = "The mean of" if found.quantity.random else "The area of"
    return (
        f'<p class="choices">{choose("quantity", what, found.quantities, found.quantity)} '
        f"{choose('variable', 'over', found.variables, found.variable)} "
        f'<span class="total">is {total}</span></p>{"".join(map(svg, found.charts))}'
    )

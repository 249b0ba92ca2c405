"""The two pictures, with their menus and captions."""

from collections.abc import Collection

from proofcheck.explore.instances.dials import Dial, dials_of
from proofcheck.explore.instances.setting import Setting
from proofcheck.explore.instances.sheets import Sheet
from proofcheck.explore.instances.values import as_float, is_number
from proofcheck.explore.pictures.area import Area, area, quantities
from proofcheck.explore.pictures.grid import grid_for
from proofcheck.explore.pictures.labels import dial_name, lettering
from proofcheck.explore.pictures.sweep import can_be_swept, fixed_lines, sweep
from proofcheck.explore.views.pieces import exact, formula, menu, note, number
from proofcheck.report.charts import svg
from proofcheck.report.html.markup import text
from proofcheck.terms.term import Term

Size = tuple[int, int]

_MOST_TERMS = 6


def _swept(setting: Setting, sheet: Sheet, held: Collection[str]) -> list[Dial]:
    dials = dials_of(sheet, setting.symbols) if fixed_lines(setting) else []
    return [dial for dial in dials if can_be_swept(dial) and dial.key not in held]


def _size(room: Size, is_shared: bool) -> Size:
    """Of a picture without its captions. Drawn at its true size, its lettering stays legible."""
    width, height = room
    if height == 0:  # a narrow page, on which they stand one above the other
        return max(width, 300), 340
    width = (width - 24) // 2 if is_shared else min(width, 3 * height)
    return max(width, 300), max(height - 56, 240)


def sweep_html(
    setting: Setting, sheet: Sheet, held: Collection[str], against: str, room: Size
) -> str:
    dials = _swept(setting, sheet, held)
    if not dials:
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
    chart = sweep(setting, sheet.model, dial, _size(room, bool(quantities(setting))))
    drawn = svg(chart) if chart else note("The hypotheses seem to allow it no other value.")
    return f'<p class="choices">{choices}</p>{drawn}'


def area_html(
    setting: Setting,
    sheet: Sheet | None,
    held: Collection[str],
    choice: tuple[int, int],
    room: Size,
) -> str:
    """The choice is of a quantity and of a variable."""
    is_shared = bool(sheet and _swept(setting, sheet, held))
    if not quantities(setting):
        return "" if is_shared else note("There is nothing here to draw.", "lack")
    size = _size(room, is_shared)
    if sheet and (found := area(setting, sheet.model, *choice, size=size)):
        return _figure(found, number(found.total)) + _sum(found)
    grid = None if sheet else grid_for(setting)
    if grid is None or not (found := area(setting, grid.model, *choice, grid.edges, size)):
        return note("There is no instance to draw.", "lack")
    values = "".join(
        f", {formula(name)} = {text(exact(value))}"
        for name, value in grid.model.values.items()
        if not name.is_function
    )
    return _figure(found, f'<span class="exact">≈ {as_float(found.total):.3g}</span>') + (
        f'<p class="note">Approximate: {formula(grid.hypothesis)} is drawn on a grid{values}. '
        "Its tails are cut off, so the true value may be far from this area, or undefined.</p>"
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
        f'<span class="total">is {total}</span></p>{svg(*found.charts)}'
    )

"""The page in Chromium, used as a reader would use it."""

import os

import pytest
from explorer_page import CHROMIUM, chromium, explorer, wait_until_checked
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(
    CHROMIUM is None and "CI" not in os.environ, reason="there is no `chromium` on the PATH"
)
expect.set_options(timeout=30_000)

PROOF = """\
random X in Real
fix a in (0, inf)
assume X >= 0
have a P(X >= a) = E[a 1{X >= a}]    by linearity
    <= E[X]    by monotonicity
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    path = tmp_path_factory.mktemp("explored") / "markov.proof"
    path.write_text(PROOF)
    with explorer(path) as (_, address), chromium() as browser:
        yield path, address, browser


@pytest.fixture
def path(served):
    served[0].write_bytes(PROOF.replace("\n", "\r\n").encode())
    return served[0]


@pytest.fixture
def page(served, path):
    _, address, browser = served
    page, faults = browser.new_page(), []
    origin = address.partition("#")[0]
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(origin) or faults.append(sent.url))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(address)
    wait_until_checked(page)
    yield page
    page.close()
    assert faults == []


def type_after(page, words, typed):
    page.locator("#text").evaluate(
        """(area, words) => {
          const end = area.value.lastIndexOf(words) + words.length;
          area.focus();
          area.setSelectionRange(end, end);
        }""",
        words,
    )
    page.keyboard.type(typed)


def row(page, line):
    return page.locator(f'#proof .step[data-line="{line}"]')


def test_break_a_step_load_its_counterexample_slide_mend_and_save(page, path):
    expect(page.locator("#summary")).to_have_text("✓ 2 proved")
    type_after(page, "<= E[X]", "/2")
    expect(row(page, 5)).to_contain_text("refuted")
    expect(row(page, 5).locator(".counterexample table")).to_be_visible()

    page.get_by_role("button", name="Load this counterexample").click()
    values = page.locator("#values")
    expect(values).to_contain_text("fails by 1/2")
    slider = page.get_by_role("slider", name="a", exact=True)
    slider.press("ArrowLeft")
    expect(page.get_by_role("textbox", name="a, exactly")).to_have_value("3/4")
    expect(values).to_contain_text("fails by 1/4")
    slider.press("ArrowLeft")
    slider.press("ArrowLeft")
    expect(values).to_contain_text("slack 1/4")

    type_after(page, "E[X]/2", " + E[X]/2")
    expect(row(page, 5)).to_contain_text("proved")
    expect(values).to_contain_text("slack 3/4")
    assert path.read_text() == PROOF
    page.keyboard.press("Control+s")
    expect(page.locator("#saved")).to_have_text("Saved")
    mended = PROOF.replace("<= E[X]", "<= E[X]/2 + E[X]/2")
    assert path.read_bytes() == mended.replace("\n", "\r\n").encode()


def test_each_panel_can_be_reached_by_keyboard_and_a_next_step_inserted(page):
    page.locator("#proof").press("ArrowDown")
    expect(page.locator("#chosen")).to_have_text("Line 5: proved")
    expect(page.locator("#needs .needed .counterexample")).to_be_visible()
    page.locator("#tab-why").press("ArrowRight")
    page.get_by_role("button", name="Tight case").click()
    expect(page.locator("#values")).to_contain_text("tight: slack 0")

    exactly = page.get_by_role("textbox", name="X, value 1, exactly")
    before = exactly.input_value()
    exactly.fill("-1")
    exactly.press("Enter")
    expect(page.locator("#remark")).to_contain_text("would break X >= 0")
    expect(exactly).to_have_value(before)

    page.locator("#tab-instance").press("ArrowRight")
    expect(page.get_by_role("img", name="as an area")).to_be_visible()
    expect(page.get_by_role("img", name="Each side against a")).to_be_visible()
    page.get_by_label("Each side against").first.select_option(index=1)
    expect(page.get_by_role("img", name="Each side against X")).to_be_visible()

    page.locator("#tab-picture").press("ArrowRight")
    page.locator("#next button").first.press("Enter")
    expect(row(page, 6)).to_contain_text("proved")
    page.keyboard.press("Control+z")
    expect(page.locator("#text")).to_have_value(PROOF)
    type_after(page, "monotonicity", "\n")
    expect(page.locator("#text")).to_have_value(PROOF + "    \n")


def test_a_verdict_about_an_older_text_is_dimmed_until_the_new_one_comes(page):
    def colour():
        return row(page, 5).locator(".badge").evaluate("badge => getComputedStyle(badge).color")

    current, held = colour(), []
    page.route("**/api/check", lambda route: held.append(route))
    with page.expect_request("**/api/check"):
        type_after(page, "<= E[X]", "/")
    assert colour() != current
    expect(page.locator("#verdict")).to_have_attribute("inert", "")
    page.keyboard.type("3")
    page.unroute("**/api/check")
    expect(row(page, 5)).to_contain_text("refuted")
    assert len(held) == 1


def test_unsaved_text_survives_a_reload_and_does_not_overwrite_a_change(page, path):
    markup = "<img src=x onerror=alert(1)>"
    type_after(page, "monotonicity\n", "")
    page.keyboard.insert_text(f"# {markup}\nsection {markup}\nhave {markup}")
    path.write_text("# Written elsewhere.\n")
    page.reload()
    expect(page.locator("#proof .comment")).to_have_text(markup)
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere, so it was not saved")
    assert path.read_text() == "# Written elsewhere.\n"
    page.get_by_role("button", name="Revert").click()
    expect(page.locator("#text")).to_have_value("# Written elsewhere.\n")


def test_an_example_opens_and_cannot_be_saved(page):
    type_after(page, "<= E[X]", "+1")
    menu = page.get_by_label("File or example")
    menu.select_option("events.proof")
    expect(page.locator("#proof .theorem").first).to_be_visible()
    expect(page.get_by_role("button", name="Save")).to_be_hidden()
    leaving = "dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert page.evaluate(leaving) is False  # it asks first, for the sake of the file's edits
    menu.select_option(label="markov.proof")
    expect(page.locator("#text")).to_have_value(PROOF.replace("<= E[X]", "<= E[X]+1"))

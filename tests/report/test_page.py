from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from explorer_page import chromium

import proofcheck
from proofcheck import Counterexample, FileReport, Finding, Mend, Report, Table, Verdict
from proofcheck.report.html.graph import supports
from proofcheck.report.html.markup import MARKS
from proofcheck.report.html.page import render_html

PROOF = r"""# Two variables.
random X, Y in {0, 1}
let \bar Z = (X + Y)/2
assume fair: E[X] = 1/2
theorem square: E[X^2] = 1/2
proof
  have E[X^2] = E[X]
      = 1/2 by fair
qed
have Var(X) = E[X^2] - E[X]^2
    = 1/4
    = E[X Y]
have 2 E[X^2] = 1 by square
have E[Q] = 1
"""
HOSTILE = "</style></title><script>alert(1)</script><a href='//x' onclick=\"x\">`<b>`&amp;"


@pytest.fixture(scope="module")
def checked():
    return proofcheck.check_text(PROOF, "two.proof")


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    @property
    def steps(self):
        found = (attributes for _, attributes in self.elements if "data-line" in attributes)
        return [(int(each["data-line"]), each["class"].split()[1]) for each in found]


def test_every_step_is_shown_once_in_order(checked):
    notes = proofcheck.check(Path(__file__).parents[2] / "docs/examples/notes.md", jobs=1).files[0]
    unread = replace(checked, source="")
    page = Page(render_html(Report((checked, notes, unread))))
    assert page.steps == [
        (s.line, s.verdict.value) for f in (checked, notes, unread) for s in f.steps
    ]
    places = [attributes["id"] for _, attributes in page.elements if "id" in attributes]
    links = {attributes["href"] for _, attributes in page.elements if "href" in attributes}
    assert len(places) == len(set(places))
    assert links <= {f"#{place}" for place in places}


def test_hypotheses_definitions_and_comments_are_typeset(checked):
    text = Page(render_html(Report((checked,)))).text
    for words in ("Two variables.", "let Zˉ=X+Y2", "assume (fair) 𝔼[X]=12", "by fair"):
        assert words in text


def test_no_two_verdicts_share_a_mark():
    assert len({MARKS[verdict] for verdict in Verdict}) == len(Verdict)


def test_the_graph_follows_citations_and_proofs(checked):
    lines = [step.line for step in checked.steps]
    edges = {lines[at]: [lines[i] for i in under] for at, under in supports(checked.steps).items()}
    assert (edges[5], edges[9], edges[13]) == ([9], [7, 8], [5])


@pytest.mark.parametrize("is_document", [False, True])
def test_what_a_user_wrote_stays_text(checked, is_document):
    def page(words):
        table = Table((words, f"{words}({words})"), ((words, words),))
        example = Counterexample(((words, words),), (table,), words, "1", words, words, (words,))
        finding = Finding(Verdict.REFUTED, "m" + words, counterexample=example, steps=(5,))
        finding = replace(
            finding, provided=(words,), assumed=(words,), mends=(Mend("", words, "c" + words),)
        )
        step = replace(
            checked.steps[1], finding=finding, text=words, reading=words * 2, formula=None
        )
        step = replace(step, name=words, group=words, kind="statement")
        file = FileReport(
            words, (checked.steps[0], step), f"# {words}\nsection {words}", is_document
        )
        return Page(render_html(Report((file, file))))

    hostile, harmless = page(HOSTILE), page("a `b` c")
    assert "<script>alert(1)</script>" in hostile.text
    assert {tag for tag, _ in hostile.elements if tag[0] != "m"} <= {
        t for t, _ in harmless.elements
    }
    for _, attributes in hostile.elements:
        assert "onclick" not in attributes
        assert attributes.get("href", "#").startswith("#")


def test_the_page_grows_with_the_steps_and_no_faster(checked):
    def size(count):
        first = checked.steps[1]
        steps = (
            replace(first, line=line, finding=Finding(Verdict.PROVED, steps=(1, line - 1)))
            for line in range(1, count)
        )
        return len(render_html(Report((FileReport("a.md", tuple(steps), is_document=True),))))

    assert size(1000) < 4.2 * size(250)


def test_results_show_themselves_in_a_notebook(checked):
    refuted = next(step for step in checked.steps if step.verdict is Verdict.REFUTED)
    coin = proofcheck.check_text("random X ~ Bernoulli(1/3)")
    shown = [
        (Report((checked,)), "two.proof"),
        (checked, "1 refuted"),
        (refuted, refuted.finding.message),
        (refuted.finding.counterexample, "Counterexample"),
        (proofcheck.evaluate(coin, "E[X]"), "𝔼[X]=13≈0.3333333333"),
        (proofcheck.simulate(coin, "E[X]", samples=200), "95% interval"),
    ]
    for result, words in shown:
        assert words in Page(result._repr_html_()).text


def test_in_a_browser(checked, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(render_html(Report((checked,))), encoding="ascii")
    with chromium() as browser:
        page, requests, complaints = browser.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(path.as_uri())
        assert (requests, complaints) == ([path.as_uri()], [])
        signs = [
            page.locator(f'[data-line="{n}"] .right').bounding_box()["x"] for n in (10, 11, 12)
        ]
        assert max(signs) - min(signs) < 1
        page.set_viewport_size({"width": 340, "height": 600})
        assert page.evaluate("document.documentElement.scrollWidth") == 340
        page.get_by_label("Show only").check()
        shown = [step.get_attribute("data-line") for step in page.locator(".step:visible").all()]
        assert shown == ["12", "14"]
        assert page.locator(".repeated").is_visible()

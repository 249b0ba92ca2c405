from xml.etree.ElementTree import fromstring

import pytest
from latex2mathml.converter import convert
from random_terms import RandomTerms

from proofcheck.report.html.typesetting import typeset
from proofcheck.terms.latex import latex

HOSTILE = [
    r"\text{<script>alert(1)</script>}",
    r"\text{&lt;img src=x onerror=alert(1)&gt;}",
    r"\text{&#x3C;b&#x3E;}",
    r"\text{</mtext></math><a href='x'>}",
    r"\href{javascript:alert(1)}{x}",
    r"\style{background:url(x)}{x}",
    r"\class{refuted}{x}",
    r'\color{red" onclick="alert(1)}x',
    r'\hspace{1em" onclick="x}',
    r"\hspace{99999em}",
    r"\unicode{3C}b\unicode{3E}",
    r"\verb|<b>|",
    r"\def\a{\a\a}\a",
    r"\frac{<b>",
    "{" * 5000,
]


def test_the_library_alone_would_let_markup_through():
    assert "<b>" in convert(r"\text{<b>}")


@pytest.mark.parametrize("hostile", HOSTILE, ids=lambda text: text[:30])
def test_what_a_user_writes_stays_text(hostile):
    for element in fromstring(typeset(hostile)).iter():
        assert element.tag.startswith("m") or element.tag in {"span", "code"}
        assert set(element.attrib.values()) <= {"true", "false", "0", "1em", "infix", "formula"}


def test_text_is_kept():
    assert "".join(fromstring(typeset(r"\text{a<b>&c}")).itertext()) == "a<b>&c"


def test_every_printed_term_is_understood():
    for seed in range(150):
        markup = typeset(latex(RandomTerms(seed).claim(depth=1 + seed % 3)))
        assert "<code>" not in markup and "\\" not in markup, (seed, markup)


def test_fonts_become_characters():
    markup = typeset(r"\mathbf{1} \mathbb{E} \mathcal{N}")
    assert "".join(fromstring(markup).itertext()) == "\U0001d7cf\U0001d53c\U0001d4a9"

"""Each case is a short page with the verdicts of its relations. They are model-labelled."""

import json

import pytest

from proofcheck import Verdict
from proofcheck.cli import main
from proofcheck.documents.checker import check_document, inferred_context


def verdicts(text, path="page.md"):
    return " ".join(step.verdict.value for step in check_document(path, text).steps)


def flags(text):
    return [step.text for step in check_document("page.md", text).faults()]


@pytest.mark.parametrize(
    "formula",
    [
        r"\label{a} (u+v)^2 \overset{\eqref{b}}{=} u^2 + 2uv + v^2 \; .",
        r"\begin{split} (u+1)^2 &= u^2 + \\ &\quad 2u + 1 \end{split}",
        r"\exp\left[ u \right] \mathrm{e}^{v} = \exp(u + v)",
        r"\int_0^1 2t \, \mathrm{d}t = 1",
        r"\int 2t \, \mathrm{d}t = t^2 + C",
        r"u_1 + u_2 + \ldots + u_m = \sum_{k=1}^m u_k",
        r"\sum_i (u_i + v_i) = \sum_i u_i + \sum_i v_i",
        r"\log [p(y | x) p(x)] = \log p(y | x) + \log p(x)",
        r"\underbrace{u + v}_{\text{the sum}} - v = u",
        r"x^13 = 3x",
        r"\mathrm{Var}(cU) = c^2 \, \mathrm{Var}(U)",
        r"\Pr(A^c) = 1 - \Pr(A)",
        r"\mathcal{N}(0; 0, 1) = \frac{1}{\sqrt{2\pi}}",
        r"\log (|\Sigma| u^\top u) = \log |\Sigma| + \log (u^\top u)",
        r"2/3 = 0.66",
        r"2/3 \approx 67\%",
        r"1{,}200 \times 3 = 3,600",
    ],
)
def test_latex_as_typed_is_proved(formula):
    assert verdicts(f"$$ {formula} $$") == "proved"


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (r"$3 \times 4 = 13$", "refuted"),
        (r"$2/3 = 0.68$", "refuted"),
        (r"$$(u+v)^2 = u^2 + uv + v^2$$", "suspect"),
        (r"Define $f(t) = t^3$. Then $$f'(t) = 3t^3.$$", "assumed suspect"),
        (r"$$y = 2z + 2 = 2(t^2 + 1)$$ where $z = t^2$.", "assumed proved assumed"),
        (r"We solve $$2t + 6 = 0 \\ t = 3.$$", "skipped suspect"),
        (r"Let $U$ and $V$ be independent. Then $E[UV] = E[U] E[V]$.", "proved"),
        (r"Here $E[UV] = E[U] E[V]$.", "assumed"),
        (r"Let $U$ have mean $m$. Then $$E[2U + 1] = 2m - 1.$$", "suspect"),
        (r"Let $f(t) = t$. Now let $f(t) = 2t$. So $f(3) = 6$.", "assumed assumed proved"),
        (r"Let $A$ and $B$ be matrices. Then $AB = BA$.", "skipped"),
        (r"$E[x + y] = x + y$", "skipped"),
        ("$1/n - 1/(2n) = 1/2n$ and $n - n/2 = 1/2 n$", "skipped proved"),
        (r"Let $U \sim \mathrm{Bern}(1/2)$. Then $H(U) = \log_2 2$.", "assumed skipped"),
        (r"$u + \unknown = u + \unknown$", "skipped"),
        (r"$\sqrt{u^2} + 1 = u + 1$", "assumed"),
    ],
)
def test_verdicts(page, expected):
    assert verdicts(page) == expected


@pytest.mark.parametrize(
    "page",
    [
        r"A common mistake is to write $$(u+v)^2 = u^2 + uv + v^2.$$",
        r"$$(u+v)^2 = u^2 + uv + v^2.$$ This is wrong.",
        r"Is it true that $(u+v)^2 = u^2 + uv + v^2$?",
        "## Exercises\n\n$$(u+v)^2 = u^2 + uv + v^2$$",
        r"If one of them vanishes, then $$(u+v)^2 = u^2 + uv + v^2.$$",
        r"To first order, $$(1+u)^2 = 1 + 2u + 2u^2.$$",
        r"Repeat $$w = w + 2g + 1.$$",
        r"$$2 \cdot 3 = 6 \hspace{1cm} 2 \cdot 4 = 8$$",
        r"It carries $\log 8 = 3$ bits.",
        r"$$\sqrt{2} \cdot 3 = 1.41 \cdot 3 = 4.24$$",
        r"$$\frac{dy}{dx} = 2x$$",
        r"$$dr = \frac{dy}{2} \quad \int_0^1 r \, dr = 1/2$$",
        "# One\nHere $p = 0.5$ and $v = 4p = 2$.\n# Two\nWith a loaded coin, $$v = 1.2.$$",
    ],
)
def test_what_is_not_a_slip_is_not_flagged(page):
    assert flags(page) == []


def test_one_slip_that_breaks_two_links_is_one_finding():
    page = "$$ (u+v)^2\n= u^2 - 2uv + v^2\n= u(u + 2v) + v^2 $$"
    report = check_document("page.md", page)
    assert [(s.line, s.verdict) for s in report.steps] == [(n, Verdict.SUSPECT) for n in (2, 3)]
    [fault] = report.faults()
    assert fault.finding.mends[0].corrected == "(u+v)^2 = u^2 + 2uv + v^2"
    assert fault.finding.counterexample.left != fault.finding.counterexample.right


def test_a_step_lists_what_it_rests_on():
    steps = check_document("page.md", "Let $m = 2t$.\nThen $$m^2 = 4t^2.$$").steps
    assert steps[1].finding.assumed == ("line 1: m = 2t",)


def test_a_theorem_is_compared_with_its_proof_and_not_used_in_it():
    page = "**Theorem.** $$G(t) = t^2 {} 2t.$$\n\n**Proof.** $$G(t) = t(t + 2).$$"
    assert verdicts(page.format("+")) == "proved assumed"
    assert verdicts(page.format("-")) == "suspect assumed"


def test_only_declared_names_are_refuted():
    claim = "$$E[U^2] = E[U]^2$$"
    assert verdicts(claim) == "assumed"
    assert verdicts(f"<!-- proofcheck: random U in Real -->\n{claim}") == "refuted"


@pytest.mark.parametrize(
    ("directive", "formula", "passes"),
    [("ignore", "1 = 2", True), ("false", "1 = 2", True), ("false", "1 = 1", False)],
)
def test_directives(directive, formula, passes):
    report = check_document("page.tex", f"% proofcheck: {directive}\n$ {formula} $ and $2 = 2$")
    assert report.passes(strict=True) is passes
    assert report.steps[1].verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("reason", "expected"),
    [("tower", "proved"), ("linearity", "unjustified"), ("magic", "proved")],
)
def test_a_comment_gives_a_reason(reason, expected):
    assert verdicts(f"\\[ E[E[U | V]] = E[U] % by {reason}\n\\]", "page.tex") == expected


def test_an_error_in_an_annotation_is_at_its_place():
    [step] = check_document("page.md", "Text.\n\n```proof\nfix a in Real\nhave a = b\n```").steps
    assert (step.verdict, step.line, step.column) == (Verdict.ERROR, 5, 10)


def test_a_sidecar_gives_shorthand_its_meaning(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(r"$$\sum_x D(y=1|x) D(x) = 1 - P(Y = 0)$$")
    assert not check_document(str(page)).steps[0].verdict.accepted
    (tmp_path / "page.proof").write_text("finite set S\nrandom X in S\nrandom Y in {0, 1}\n")
    report = check_document(str(page))
    assert report.steps[0].verdict.accepted
    assert str(tmp_path / "page.proof") in report.depends_on


def test_the_inferred_context_can_be_kept_as_the_sidecar(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        r"Let $U_1, \dots, U_m$ be i.i.d. with variance $v$. Put $T = \sum_{i=1}^m U_i$."
        "\n"
        r"Then $$\mathrm{Var}(T) = m v$$ and $$\mathrm{Var}(2T) = 2 m v.$$"
    )
    assert [s.verdict.value for s in check_document(str(page)).steps][1:] == ["proved", "suspect"]
    (tmp_path / "page.proof").write_text(inferred_context(str(page)))
    assert [s.verdict.value for s in check_document(str(page)).steps][1:] == ["proved", "refuted"]


def test_the_command_reports_groups_and_coverage(tmp_path, capsys):
    page = tmp_path / "page.txt"
    page.write_text(r"[step:Add up] $1 + 1 = 2$ and $n = O(1)$. [/step]")
    assert main(["check", "--no-cache", str(page)]) == 0
    printed = capsys.readouterr().out
    assert "1 of 2 steps decided (50%)" in printed
    assert "  Add up\n" in printed
    assert main(["check", "--no-cache", "--strict", "--format", "json", str(page)]) == 1
    assert json.loads(capsys.readouterr().out)["files"][0]["coverage"] == {"decided": 1, "total": 2}


def test_context_refuses_what_is_not_a_document(tmp_path, capsys):
    assert main(["context", str(tmp_path / "absent.md")]) == 2
    assert "there is no such file" in capsys.readouterr().err


def test_a_wrong_number_within_a_chain_is_one_finding():
    assert flags("$$ 6 \\cdot 7\n= 43\n= 84/2 $$") == [r"6 \cdot 7 = 43"]


@pytest.mark.parametrize(
    "lead",
    [
        r"$$U \perp V &\longrightarrow E[UV] = E[U] E[V].$$",
        r"If $U$ and $V$ are independent, then $E[UV] = E[U] E[V]$.",
    ],
)
def test_a_premise_ends_with_its_sentence(lead):
    page = lead + "\n\n" + r"Also $$\mathrm{Cov}(U, V) + 1 = 1.$$"
    assert verdicts(page).split()[-2:] == ["proved", "assumed"]


def test_only_a_kind_of_object_after_for_is_a_condition():
    assert flags("For a direct check, $0.3 + 0.4 = 0.8$.") == ["0.3 + 0.4 = 0.8"]
    assert flags("For a degenerate law, $$(u+v)^2 = u^2 + uv + v^2.$$") == []

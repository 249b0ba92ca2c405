"""Submissions in Markdown, LaTeX and notebooks."""

import json

import pytest

from proofcheck import Verdict

MARKDOWN = r"""# Homework 3, by Ada

## Problem 1

We want to show $Var(W) = Var(X) + Var(Y)$. Let $c = Cov(X, Y)$, $P(X > 0)$ aside.
Then $c = 0$, and

$$
\begin{aligned}
Var(W) &= Var(X) + Var(Y) \\
       &\quad + 2c && \text{(expanding)} \\
       &= Var(X) + Var(Y).
\end{aligned}
$$
"""
LATEX = r"""\documentclass{article}
\newcommand{\V}{\operatorname{Var}}
\begin{document}
\begin{lemma} $Cov(X, Y) = 0$. \end{lemma}
\begin{proof} \[ Cov(X, Y) = 0 \] \end{proof}
\begin{theorem}[add] $\V(W) = \V(X) + \V(Y)$ \end{theorem}
\begin{proof}
\begin{align*}
\V(W) &= \V(X) + \V(Y) + 2 Cov(X, Y) \\ % by linearity
      &= \V(X) + \V(Y)
\end{align*}
\end{proof}
\end{document}
"""
NOTEBOOK = json.dumps(
    {
        "cells": [
            {"cell_type": "code", "source": ["raise SystemExit"]},
            {"cell_type": "markdown", "source": MARKDOWN.splitlines(keepends=True)},
        ]
    },
    indent=1,
)


@pytest.mark.parametrize(
    ("suffix", "text"), [(".md", MARKDOWN), (".tex", LATEX), (".ipynb", NOTEBOOK)]
)
def test_a_document_is_graded(mark, suffix, text):
    assert mark(text, suffix=suffix)[0].accepted
    assert not mark(text.replace("+ 2", "- E[X] + 2"), suffix=suffix)[0].accepted


def test_a_fault_is_at_its_place_in_the_document(mark):
    (problem,) = mark(LATEX.replace("by linearity", "by independence"), suffix=".tex")
    step = next(step for step in problem.steps if step.verdict is not Verdict.PROVED)
    assert (step.line, problem.mistakes[0].line) == (9, 9)
    assert "line 9 " in problem.steps[-1].finding.message


def test_proof_blocks_are_read(mark, answer, steps):
    assert mark("## add\n```proof\n" + "\n".join(steps) + "\n```\n", suffix=".md")[0].accepted
    assert mark(f"# Mine\n```proof\n{answer(*steps)}```\n", suffix=".md")[0].accepted


def test_a_document_cannot_assume_or_restate(mark):
    for body in ("$$ Var(W) = Var(X) + Var(Y) $$", "Assume $Var(W) = Var(X) + Var(Y)$."):
        assert mark(f"## Problem 1\n\n{body}\n", suffix=".md")[0].score == 0
    assumed = MARKDOWN.replace("We want", "<!-- proofcheck: assume E[X] = 0 -->\nWe want")
    assert mark(assumed, suffix=".md")[0].mistakes[0].kind == "added hypothesis"


def test_input_is_not_followed(mark, tmp_path):
    (tmp_path / "key.tex").write_text(LATEX)
    assert not mark(rf"\input{{{tmp_path}/key.tex}}", suffix=".tex")[0].accepted


@pytest.mark.parametrize(
    "prose",
    [
        r"If $a \ge 0$ and $b \ge 0$, then $|a| + |b| = a + b$. So $|ab| = |a| |b|$.",
        r"Let $u = |a|$, $v = |b|$. $$|ab| \overset{\text{(i)}}{=} u v \quad \blacksquare$$",
    ],
)
def test_prose_is_read_as_it_is_meant(mark, prose):
    posed = "fix a, b in Real\ntheorem t: abs(a b) = abs(a) abs(b)"
    (problem,) = mark(f"## Problem 1\n\n{prose}\n", posed, suffix=".md")
    assert problem.accepted
    assert len(problem.steps) > 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Problem 1", "Problem 2: a bound"),
        ("(a) Bounding $b$", "Problem 2\n\n### A first step"),
        ("Solution to a", "Part b on $P(A)$"),
    ],
)
def test_one_letter_names_a_problem_only_as_a_label(mark, first, second):
    posed = "fix x in Real\ntheorem a: x + x = 2 x\ntheorem b: x^2 >= 0"
    text = f"## {first}\n\n$$x + x = 2x$$\n\n## {second}\n\n$$x^2 \\ge 0$$\n"
    assert [problem.accepted for problem in mark(text, posed, suffix=".md")] == [True, True]


@pytest.mark.parametrize(
    ("before", "after", "accepted"),
    [
        ("", r"where $c = Cov(X, Y)$ and $\nu = Var(Y)$.", True),
        ("", r"where $c = E[X]$ and $\nu = Var(Y)$.", False),
        (r"Let $c = Cov(X, Y)$, $\nu = Var(Y)$.", "where $c = 0$.", True),
    ],
)
def test_where_defines_only_new_names(mark, before, after, accepted):
    step = r"$$Var(W) = Var(X) + \nu + 2c = Var(X) + \nu,$$"
    (problem,) = mark(f"## Problem 1\n\n{before}\n{step}\n{after}\n", suffix=".md")
    assert problem.accepted is accepted


@pytest.mark.parametrize("second", ["Problem 2: using doubling", "Square, by doubling"])
def test_a_title_may_cite_a_problem_that_was_answered_above(mark, second):
    posed = "fix x in Real\ntheorem doubling: x + x = 2 x\ntheorem square: x^2 >= 0"
    text = f"## Problem 1\n\n$$x + x = 2x$$\n\n## {second}\n\n$$x^2 \\ge 0$$\n"
    assert [problem.accepted for problem in mark(text, posed, suffix=".md")] == [True, True]

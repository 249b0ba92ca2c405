import json

import pytest

from proofcheck.documents.readers import read_document
from proofcheck.documents.readers.parts import (
    Annotation,
    Begin,
    End,
    Formula,
    Heading,
    Problem,
    UnreadableError,
)


def parts(path, text, kind=Formula, **options):
    document = read_document(str(path), text, **options)
    return [(p, document.sources.place_of(p.source)) for p in document.parts if isinstance(p, kind)]


def formulas(path, text, **options):
    return [part.source.text for part, _ in parts(path, text, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $5, or $7 with $x = 1$.", ["x = 1"]),
        ("Spaced $ x = 1 $ and escaped \\$2.", ["x = 1"]),
        ("`$a = 1$` and\n\n```python\n$b = 2$\n```\n\n    $c = 3$\n", []),
        ("$$\na\n+ b\n=\nc\n$$", ["a\n+ b\n=\nc"]),
        ("> $$ a =\n> b $$", ["a =\n  b"]),
        ("```{math}\n:label: one\na = b\n```\n{math}`c = d`", ["a = b", "c = d"]),
        ("```{note}\nSo $a = b$.\n```", ["a = b"]),
        ("\\(a = b\\) and \\\\[c = d\\\\]", ["a = b", "c = d"]),
        ("---\ntitle: $a = b$\n---\n<!-- $c = d$ -->", []),
        ("| $5 | $|x| = 1$ |\n|---|---|", ["|x| = 1"]),
        ("$\\newcommand{\\two}{2}$ $\\two = 2$", ["2 = 2"]),
    ],
)
def test_markdown(text, expected):
    assert formulas("a.md", text) == expected


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_places_are_those_in_the_file(line_break):
    [(_, place)] = parts("a.md", f"# T{line_break}{line_break}é then $x = 1$.")
    assert (place.span.line, place.span.column, place.span.end_column) == (3, 9, 14)


def test_an_unclosed_display_costs_only_itself():
    text = "$$ a = b\n\nThe next paragraph is fine.\n\n$$ c = d $$\n"
    assert formulas("a.md", text) == ["c = d"]
    assert [place.span.line for _, place in parts("a.md", text, Problem)] == [1]


def test_latex_hides_comments_and_code():
    text = "% $a = 1$\n\\verb|$b = 2$| \\begin{verbatim}$c$\\end{verbatim} $d = 4 % or 5\n$"
    assert formulas("a.tex", text) == ["d = 4"]


def test_macros_keep_the_places_of_their_arguments():
    text = (
        "\\newcommand{\\be}{\\begin{equation}}\\def\\ee{\\end{equation}}\n"
        "\\newcommand{\\pw}[2][2]{#2^{#1}}\\DeclareMathOperator*{\\V}{Var}\n"
        "\\be \\pw{\nx} = \\V \\pw[3]y \\ee"
    )
    document = read_document("a.tex", text)
    [formula] = [part.source for part in document.parts if isinstance(part, Formula)]
    assert formula.text == "x^{2} = \\operatorname{Var} y^{3}"
    assert document.sources.place_of(formula[:1]).span.line == 4


@pytest.mark.parametrize("body", ["\\a", "\\a\\a"])
def test_a_recursive_macro_is_reported(body):
    text = f"\\def\\a{{{body}}} $\\a = 1$ $b = 2$"
    assert formulas("a.tex", text)[1] == "b = 2"
    assert "recursive" in parts("a.tex", text, Problem)[0][0].message


def test_inputs_are_followed_unless_told_not_to(tmp_path):
    (tmp_path / "one.tex").write_text("\\def\\k{7}\n$a = \\k$ \\input{main}")
    main, text = tmp_path / "main.tex", "\\input{one} $b = \\k$ \\input{absent}"
    found = [(part.source.text, place.path, place.span.line) for part, place in parts(main, text)]
    assert found == [("a = 7", str(tmp_path / "one.tex"), 2), ("b = 7", str(main), 1)]
    assert len(parts(main, text, Problem)) == 2
    assert str(tmp_path / "absent.tex") in read_document(str(main), text).inputs
    assert formulas(main, text, follow_inputs=False) == ["b = \\k"]
    assert read_document(str(main), text, follow_inputs=False).inputs == ()


def test_a_notebook_gives_cells_and_lines_of_the_file():
    cells = [
        {"cell_type": "code", "source": ["$a = 1$"]},
        {"cell_type": "markdown", "source": ["é\n", "$\\beta = 2$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    [(formula, place)] = parts("a.ipynb", text)
    assert (formula.source.text, place.cell) == ("\\beta = 2", (2, 2))
    line = text.split("\n")[place.span.line - 1]
    assert line[place.span.column - 1 : place.span.end_column - 1] == "\\\\beta = 2"


@pytest.mark.parametrize("text", ["{", "[]", '{"cells": 1}', "[" * 100_000])
def test_a_broken_notebook_is_refused(text):
    with pytest.raises(UnreadableError):
        read_document("a.ipynb", text)


def test_plain_text_has_bare_headings_and_displays():
    text = "A Title\n\nThe risk is\n\nP(Y \\ne 1) = \\eta.\n\nx = f(y)\n"
    assert formulas("a.txt", text) == ["P(Y \\ne 1) = \\eta."]
    assert [part.title for part, _ in parts("a.txt", text, Heading)] == ["A Title"]


def test_environments_are_balanced():
    text = "**Theorem 1.** A.\n\n*Proof.* [step:At $[0,1]$] B. [/step] [/guided] $\\square$ C."
    found = [(type(p), p.name) for p, _ in parts("a.md", text, Begin | End)]
    names = ["theorem", "theorem", "proof", "step", "step", "proof"]
    assert found == list(zip([Begin, End, Begin, Begin, End, End], names, strict=True))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "```proof\nfix a in Real\n```"),
        ("a.md", "<!-- proofcheck: fix a in Real -->"),
        ("a.tex", "\\[ a % proofcheck: fix a in Real\n\\]"),
    ],
)
def test_annotations(path, text):
    assert [p.source.text.strip() for p, _ in parts(path, text, Annotation)] == ["fix a in Real"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\def\k{1} {\def\k{2} $\k$} $\k$ {\gdef\k{3}} $\k$", ["2", "1", "3"]),
        (r"\def\k{1} \begin{proof}\renewcommand{\k}{2} $\k$ \end{proof} $\k$", ["2", "1"]),
        (r"\iffalse \ifx ab $1$ \else $2$ \fi $3 \iff 4$ \else $5$ \fi $6$", ["5", "6"]),
        (r"\newif\ifa \def\s#1{\ifa #1\else $0$\fi} \s{$1$} \atrue \s{$2$}", ["0", "2"]),
        (r"\def\a{x}\def\b{x} \ifx\a\b \def\k{1} \else \def\k{2} \fi $\k$", ["1"]),
        (r"\ifx\a\undefined $1$ \else $2$ \fi \ifdefined\a $3$ \else $4$ \fi", [*"1234"]),
        (r"\def\a{} \ifx\a\undefined $1$ \else $2$ \fi \ifdefined\a $3$ \else $4$ \fi", [*"23"]),
        (r"\def\n{2} \ifnum\n>2 $1$ \else $2$ \fi \ifodd\n $3$ \fi \if2\n $4$ \fi", ["2", "4"]),
        (r"\def\blind{0} \if0\blind $1$ \else $2$ \fi \if0 $3$ \fi", ["1"]),
        (
            r"\ifcase 1 $0$ \or $1$ \or $2$ \else $3$ \fi \ifcase 7 $4$ \or $5$ \else $6$\fi",
            ["1", "6"],
        ),
        (r"\newboolean{a} \ifthenelse{\not\boolean{a}}{$1$}{$2$} $3$", ["1", "3"]),
        (r"\def\v{B} \ifthenelse{\equal{\v}{A}}{$1$}{$2$} \ifthenelse{1<2}{$3$}{$4$}", ["2", "3"]),
        (r"\newtoggle{a} \toggletrue{a} \iftoggle{a}{$1$}{$2$}", ["1"]),
        (r"\ifnum\value{page}>1 $1$ \else $2$ \fi \ifthenelse{\isodd{1}}{$3$}{$4$}", [*"1234"]),
    ],
)
def test_groups_and_conditionals(text, expected):
    assert formulas("a.tex", text) == expected

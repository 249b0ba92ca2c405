"""Statements, blocks, files, and what bad input turns into."""

import re
import unicodedata
from pathlib import Path
from random import Random

import pytest

from proofcheck.language import limits
from proofcheck.language.reader import read_file, read_text
from proofcheck.language.statements import Assume, Cases, Have, Invalid, Theorem, Use
from proofcheck.terms import build
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.span import Span
from proofcheck.terms.unfold import unfold

MANUAL = Path(__file__).parents[2] / "docs" / "language.md"
EXAMPLES = re.findall(r"```proof\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)


def walk(statements):
    for statement in statements:
        yield statement
        if isinstance(statement, Theorem):
            yield statement.statement
            yield from walk(statement.proof.body if statement.proof else ())
        elif isinstance(getattr(statement, "condition", None), Invalid):
            yield statement.condition
        yield from walk(getattr(statement, "body", getattr(statement, "branches", ())))


def errors(text):
    return [found for found in walk(read_text(text).body) if isinstance(found, Invalid)]


def last(text):
    assert errors(text) == []
    return read_text(text).body[-1]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_manuals_examples_are_well_formed(example):
    assert errors(example) == []


def test_a_chain_has_a_link_for_each_sign():
    have = last("fix a, b in Real\nhence end: a = b by lemma_1, tower  # why\n  <= 1 < 2 by h2")
    assert (have.label, have.cites_previous, show(have.conclusion)) == ("end", True, "a < 2")
    assert [link.text for link in have.links] == ["a = b", "b <= 1", "1 < 2"]
    assert [link.sign for link in have.links[:2]] == [Span(2, 14, 2, 15), Span(3, 3, 3, 5)]
    reasons = [link.reasons and [reason.name for reason in link.reasons] for link in have.links]
    assert reasons == [["lemma_1", "tower"], None, ["h2"]]


@pytest.mark.parametrize(
    ("chain", "conclusion"),
    [
        ("a >= b = 1", "a >= 1"),
        ("a = b != 1", "a != 1"),
        ("a = b ~= 0.50", "a ~= 0.50"),
        ("a < b > 1", "a < b and b > 1"),
        ("a != b != 1", "a != b and b != 1"),
        ("a = 0.5 ~= b", "a = 0.5 and b ~= 0.5"),
        ("a = 0.50 ~= 0.5 = b", "a = 0.5 and 0.5 ~= 0.5 and 0.5 = b"),
    ],
)
def test_what_a_chain_concludes(chain, conclusion):
    assert show(last(f"fix a, b in Real\nhave {chain}").conclusion) == conclusion


def test_by_is_a_product_until_the_claim_is_whole():
    have = last("fix a, b, x, y in Real\nhave ax + by = x by")
    assert (show(have.conclusion), have.links[0].reasons) == ("a x + b y = x b y", None)


def test_where_a_statement_runs_on():
    text = "fix a, R^* in Real\nhave (a\n a) +\n\n 1\n - 2 = R^*\nhave a =\nhave a = a"
    first, broken, after = read_text(text).body[1:]
    assert show(first.conclusion) == "a a + 1 - 2 = R^*"
    assert (broken.span.line, type(after)) == (7, Have)


def test_a_faulty_link_is_reported_on_its_own_line():
    (error,) = errors("fix a in Real\nhave step: a = a\n  = zz\n  = a")
    assert (error.span, error.label, error.hides_hypothesis) == (Span(3, 5, 3, 7), "step", False)


def test_a_law_with_random_parameters_is_conditional():
    declared = last("random N ~ Poisson(2)\nrandom K ~ Binomial(N, 1/2)")
    assert declared.symbols[0].args[0] is build.NAT
    assert show(declared.laws[0]) == "K | N ~ Binomial(N, 1/2)"


def test_let_on_a_declared_name_is_a_hypothesis():
    text = "set S\nfix f : S -> Real\nlet S = {a, b, e}\nlet f(x) = 1{x = e}"
    labels, values = read_text(text).body[2:]
    assert [member.op for member in labels.hypotheses[0].args[1].args] == [Op.LABEL] * 3
    assert isinstance(values, Assume)
    assert show(values.hypotheses[0]) == "forall x in S: f(x) = 1{x = e}"


def test_members_take_the_type_of_the_set_until_the_block_ends():
    text = "set S\nfix x in S\nsection\nlet S = [0, 1]\nhave x + 1 > 0\nend\nhave x + 1 > 0"
    assert [error.span.line for error in errors(text)] == [7]


def test_a_definition_keeps_the_scope_that_it_was_made_in():
    script = read_text("fix a in Real\nlet c = a + e\nsection\nfix a, e in Real\nhave c = a\nend")
    left, right = unfold(script.body[-1].body[-1].conclusion).args
    assert left is build.add(script.body[0].symbols[0], build.exp(build.ONE))
    assert right not in left.symbols


def test_cases_hold_their_branches():
    cases = last("fix a in Real\ncases\ncase a > 0\nhave a > 0\ncase a <= 0\nend")
    assert isinstance(cases, Cases)
    assert [len(branch.body) for branch in cases.branches] == [1, 0]


@pytest.mark.parametrize(
    ("text", "message", "hides"),
    [
        ("assume a >", "expected an expression", True),
        ("asume a > 0", "did you mean `assume`", True),
        ("a > 0", "keyword", True),
        ("let a = zz", "not declared", True),
        ("random X ~ Normal(a)", "expected the form", True),
        ('use "nowhere.proof"', "no such file", True),
        ('use "a\tb"', "cannot be printed", True),
        ("suppose zz\nend", "not declared", True),
        ("supose a > 0\nend", "did you mean `suppose`", True),
        ("hvae a > 0", "did you mean `have`", False),
        ("just some words", "keyword", False),
        ("let c = zz", "not declared", False),
        ("fix a in Int", "twice", False),
        ("fix b", "expected the form", False),
        ("fix b in {0, zz}", "not declared", False),
        ("theorem a = a\nproof\nqed", "needs a name", False),
        ("theorm t: a = a\nproof\nqed", "did you mean `theorem`", False),
        ("proof\nqed", "must follow a `theorem`", False),
        ("end", "closes nothing", False),
        ("qed", "closes nothing", False),
        ("section", "never closed", False),
        ("section\ntheorem t: a = a\nproof\nend", "add `qed`", False),
        ("theorem t: a = a\nproof\nend", "ends with `qed`", False),
        ("cases\nend", "at least one", False),
        ("case a > 0\nend", "must follow a `cases`", False),
        ("allow", "names of rules", False),
        ("allow tower markov", "names of rules", False),
        ("points -5", "one number", False),
    ],
)
def test_one_mistake_is_one_error_and_the_rest_is_read(text, message, hides):
    whole = f"fix a in Real\n{text}\nhave a = a"
    (error,) = errors(whole)
    assert message in error.message
    assert error.hides_hypothesis is hides
    assert any(
        isinstance(found, Have) and found.label is None for found in walk(read_text(whole).body)
    )


def test_a_failed_name_points_back_to_its_declaration():
    _, second = errors("let f(x) = x +* 1\nhave f(1) = 1")
    assert "line 1" in second.message


def test_typography_changes_no_term_and_no_place():
    clean = "fix café, g' in Real\nhave café - g' = g'^2"
    fancy = "\ufefffix café,\u00a0g′ in Real\r\nhave café − g’ = g′²\x0c\u2028"
    fancy = unicodedata.normalize("NFD", fancy)
    assert last(fancy).conclusion is last(clean).conclusion
    assert fancy.split("\r\n")[1][last(fancy).links[0].sign.column - 1] == "="


@pytest.mark.parametrize(
    ("contents", "message"),
    [(b"have \xff", "UTF-8"), (b"\0\1", "binary"), (b" " * (limits.FILE_SIZE + 1), "too large")],
    ids=["latin", "binary", "large"],
)
def test_files_that_are_not_proofs(tmp_path, contents, message):
    (tmp_path / "a.proof").write_bytes(contents)
    (error,) = read_file(tmp_path / "a.proof").body
    assert message in error.message


def test_paths_that_are_not_files(tmp_path):
    assert "no such file" in read_file(tmp_path / "a.proof").body[0].message
    assert "not a file" in read_file(tmp_path).body[0].message


def write_files(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.proof").write_text(text, encoding="utf-8-sig")
    return read_file(folder / "main.proof").body


def test_use_brings_top_level_names_once(tmp_path):
    first, second, own, have, hidden = write_files(
        tmp_path,
        base="fix a in Real\nlet c = a\nsection\nfix zz in Real\nend",
        other='use "base.proof"',
        main='use "other.proof"\nuse “./base.proof”\nfix a in Real\nhave c = a\nhave zz = 0',
    )
    assert isinstance(first, Use)
    assert first.script.body[0].script is second.script
    assert unfold(have.conclusion).args == (second.script.body[0].symbols[0], own.symbols[0])
    assert len(set(have.conclusion.symbols)) == 2
    assert "not declared" in hidden.message


def test_use_prefers_a_neighbour_to_the_library(tmp_path, monkeypatch):
    library = tmp_path / "library"
    library.mkdir()
    write_files(library, shared="fix a in Real", common="fix b in Real")
    monkeypatch.setattr("proofcheck.language.reader.shipped_folder", lambda package: library)
    uses = write_files(tmp_path, common="", main='use "shared.proof"\nuse "common.proof"')
    assert [Path(use.script.path).parent for use in uses] == [library, tmp_path]


def test_a_cycle_of_uses(tmp_path):
    (error,) = write_files(tmp_path, main='use "other.proof"', other='use "main.proof"')
    assert "cycle" in error.message


def doubling(first, step, count=60):
    return "\n".join([first, *(step.format(k + 1, k) for k in range(count))])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("have " + "(" * 500 + "1" + ")" * 500 + " = 1", "brackets may nest"),
        ("have " + "not " * 5000 + "true", "levels deep"),
        ("have " + "true implies " * 2000 + "true", "levels deep"),
        ("have " + "2^" * 2000 + "2 = 1", "levels deep"),
        ("have " + "1/" * 2000 + "2 = 1", "levels deep"),
        ("have " + r"\sum_{i=1}^2 " * 500 + "1 = 1", "levels deep"),
        ("have " + r"\int_0^1 " * 300 + "1" + " dx" * 300 + " = 1", "levels deep"),
        ("have " + r"\log " * 2000 + "2 = 1", "levels deep"),
        ("have " + "forall x in Real: " * 500 + "true", "levels deep"),
        ("have 1" + "0" * 5000 + " = 1", "digits"),
        ("have " + "a" * 5000 + " = 1", "letters"),
        ("have " + "1+" * 20000 + "1 = 1", "symbols"),
        ("section\n" * 500, "blocks may nest"),
        (doubling("let a_0 = 1", "let a_{0} = a_{1} + a_{1}"), "parts"),
        (doubling("let a_0 = 1", "let a_{0} = a_{1} + 1"), "levels deep"),
        (
            doubling("let f_0(x) = x x", "let f_{0}(x) = f_{1}(f_{1}(x))") + "\nhave f_9(1) = 1",
            "parts",
        ),
        (doubling("fix a_0 in Real", "fix a_{0} in [0, a_{1}]"), "too deeply"),
        ("let f(h) = h(h)\nhave f(f) = 1", "levels deep"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(text, message):
    assert message in errors(text)[0].message


def test_a_long_sum_is_flat():
    total = last("fix x in Real\nhave " + " + ".join(f"{k} x^{k}" for k in range(1000)) + " = 0")
    assert len(total.conclusion.args[0].args) == 1000


def test_damaged_text_gives_errors_that_lie_within_it():
    rng, found = Random(0), 0
    words = re.findall(r"\\[a-z]+|\w+|.", "\n".join(EXAMPLES), re.DOTALL)
    for _ in range(60):
        text = "".join(rng.choice(words) if rng.random() < 0.02 else word for word in words)
        lines = text.split("\n")
        for error in errors(text):
            found += 1
            assert 1 <= error.span.column <= len(lines[error.span.line - 1])
    assert found > 100

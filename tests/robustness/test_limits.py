"""Past a limit a step is refused, with the limit named, and the rest of the file is checked."""

import resource
import subprocess
import sys

import pytest

from proofcheck import Verdict, check_text
from proofcheck.language import limits
from proofcheck.language.reader import read_file, read_text
from proofcheck.language.statements import Invalid

HUGE = "{1..10^12}"


def outcomes(text):
    """Those of the text's own steps. It is followed by a true step and a false one."""
    *own, true, false = check_text(
        f"section\nfix x in Real\n{text}\nend\nfix y in Real\nhave y + y = 2y\nhave y = 1"
    ).steps
    assert (true.verdict, false.verdict) == (Verdict.PROVED, Verdict.REFUTED)
    return [(step.verdict, step.finding.message) for step in own]


def short(value):
    return value[-30:] if isinstance(value, str) else None


def chained(count):
    return "\n".join(["let a_0 = 1", *(f"let a_{k + 1} = a_{k} + 1" for k in range(count))])


def blocks(depth):
    """The section of `outcomes` is one more."""
    return "suppose x > 0\n" * (depth - 1) + "have x > 0\n" + "end\n" * (depth - 1)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("have " + "(" * 10_000 + "x" + ")" * 10_000 + " = x", "at most 40 deep"),
        ("have " + "(|" * 21 + "x" + "|)" * 21 + " >= 0", "at most 40 deep"),
        ("have 1 = " + "x|_0^1 " * 1_500, "at most 40 deep"),
        ("have " + "not " * 2_000 + "x = x", "100 levels"),
        ("have 1 = " + "1^" * 2_000 + "1", "100 levels"),
        ("have 1 = " + "9" * (limits.DIGITS + 1), "1000 digits"),
        ("fix " + "b" * (limits.NAME_LENGTH + 1) + " in Real", "200 letters"),
        ("have x = x" + " " * limits.LINE_LENGTH + "+ 1", "200000 characters"),
        ("have x = x" + "\n&" * limits.STATEMENT_TOKENS, "30000 symbols"),
        ("have diff(x, x, 21) = 0", "from 1 to 20"),
        (blocks(limits.BLOCK_DEPTH + 1), "at most 40 deep"),
        (blocks(1_000), "at most 40 deep"),
    ],
    ids=short,
)
def test_text_past_a_limit_is_one_error(text, limit):
    ((verdict, message),) = outcomes(text)
    assert verdict is Verdict.ERROR
    assert limit in message


@pytest.mark.parametrize(
    "text",
    [
        "have " + "(" * limits.BRACKET_DEPTH + "x" + ")" * limits.BRACKET_DEPTH + " = x",
        "have " + "not " * 90 + "x = x",
        "have x = " + "-" * 2_000 + "x",
        "have 1 < " + "9" * limits.DIGITS,
        "fix {0} in Real\nhave {0} = {0}".format("b" * limits.NAME_LENGTH),
        "have x = x".ljust(limits.LINE_LENGTH),
        blocks(limits.BLOCK_DEPTH),
        chained(45) + "\nhave a_45 = 46",
        f"have sum(k for k in {HUGE}) = 10^12 (10^12 + 1)/2",
        f"have forall k in {HUGE}: k^2 >= k",
        f"random X : {HUGE} -> Real\nassume iid(X)\nhave E[X_1] = E[X_2]",
        "have x^(10^12) >= 0",
    ],
    ids=short,
)
def test_what_is_within_the_limits_or_true_at_any_size_is_proved(text):
    assert [verdict for verdict, _ in outcomes(text)] == [Verdict.PROVED]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("have 9^9^9^9 ~= 1.0", "100,000"),
        ("have floor(exp(10^12)) = 7 floor(exp(10^12)/7)", "100,000"),
        (f"have sum(sin(k^2) for k in {HUGE}) > 0", "1,000,000"),
    ],
    ids=short,
)
def test_what_is_too_large_to_work_out_is_unknown(text, limit):
    ((verdict, message),) = outcomes(text)
    assert verdict is Verdict.UNKNOWN
    assert limit in message


def test_a_search_among_many_dependent_variables_ends():
    text = "random B : {1..20} -> {0, 1}\nhave E[sum(B_i for i in {1..20})^2] != 120"
    assert outcomes(text)[0][0] in (Verdict.REFUTED, Verdict.UNKNOWN)


def errors(script):
    return [part.message for part in script.body if isinstance(part, Invalid)]


def test_failed_definitions_leave_room_for_later_names(monkeypatch):
    monkeypatch.setattr(limits, "NAMES", 120)
    script = read_text(chained(300) + "\nfix y in Real\nhave y = y")
    assert "100 levels" in errors(script)[0]
    assert not any(isinstance(part, Invalid) for part in script.body[-2:])


@pytest.mark.parametrize(
    ("limit", "line", "message"),
    [
        ("NAMES", "fix a_{} in Real", "at most 5 names"),
        ("HYPOTHESES", "assume {} >= 0", "at most 5 hypotheses"),
        ("STATEMENTS", "have {} >= 0", "at most 5 statements"),
    ],
)
def test_counted_limits(limit, line, message, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    within, past = (read_text("\n".join(map(line.format, range(count)))) for count in (5, 6))
    assert errors(within) == []
    assert errors(past) == [past.body[-1].message]
    assert message in past.body[-1].message


def test_a_name_past_the_limit_does_not_take_an_outer_meaning(monkeypatch):
    monkeypatch.setattr(limits, "NAMES", 2)
    steps = check_text("fix a, b in Real\nsection\nfix a in (0, 1)\nhave a > 0\nend").steps
    assert [step.verdict for step in steps] == [Verdict.ERROR, Verdict.ERROR]


def test_files_may_use_each_other_to_a_depth(tmp_path):
    last = limits.USE_DEPTH + 1
    for number in range(last):
        (tmp_path / f"{number}.proof").write_text(f'use "{number + 1}.proof"')
    (tmp_path / f"{last}.proof").write_text("")
    assert "16 files deep" in repr(read_file(tmp_path / "0.proof"))
    assert "Invalid" not in repr(read_file(tmp_path / "1.proof"))


def test_the_command_works_in_a_gigabyte():
    done = subprocess.run(
        [sys.executable, "-m", "proofcheck", "check", "-"],
        input=f"have 9^9^9^9 ~= 1.0\nhave forall k in {HUGE}: k^2 >= k",
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9)),
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert "too large to work out" in done.stdout
    assert "1 proved" in done.stdout

"""An outcome that is reused must be the one that a fresh check gives."""

import asyncio
from dataclasses import fields
from random import Random

import pytest

from proofcheck import check_text
from proofcheck.checking import tasks
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.runner import as_step
from proofcheck.explore.files import OpenedFile
from proofcheck.explore.lanes import Lane
from proofcheck.explore.memory import Memory
from proofcheck.explore.outlines import Outlines
from proofcheck.explore.reading import OutOfTimeError, Reader
from proofcheck.explore.rechecking import Recheck
from proofcheck.language.reader import read_text

PROOF = """\
random X in Real
fix a in (0, inf)
let twice(x) = 2 x
section first
  fix c in Real
  assume sign: X >= 0
  assume c >= 1
  theorem mean: E[twice(X)] >= 0
  proof
    have step: E[twice(X)] = 2 E[X]    by linearity
        >= 0                           by monotonicity
    hence E[twice(X)] >= 0             by algebra
  qed
  have c E[twice(X)] >= 0              by mean
  suppose c >= 2
    have c^2 >= 2 c
  end
end
section second
  fix c in {0, 1}
  fix f : {0, 1} -> Real
  let best(x) = argmax(f(y) + x for y in {0, 1})
  have f(best(a)) >= f(c)
  have twice(c) <= 2
end
"""
SWAPS = [
    *((">=", "<="), ("<=", ">="), (">=", "="), ("2", "3"), ("3", "2"), ("0", "1"), ("1", "0")),
    *(("mean", "moan"), ("moan", "mean"), ("linearity", "tower"), ("Real", "Nat"), (" c ", " a ")),
    *(("have", "hence"), (")", ""), ("assume", "have"), ("argmax", "argmin")),
]


def edited(text, random):
    lines = text.split("\n")
    place, kind = random.randrange(len(lines)), random.random()
    swaps = [(old, new) for old, new in SWAPS if old in lines[place]]
    if kind < 0.65 and swaps:
        lines[place] = lines[place].replace(*random.choice(swaps), 1)
    elif kind < 0.8:
        lines.insert(place, random.choice(["", "# a remark", lines[place]]))
    elif kind < 0.9:
        del lines[place]
    else:
        lines.insert(place, lines.pop(random.randrange(len(lines))))
    return "\n".join(lines)


def revisions(seed, count):
    """Each has one or two edits, so that most of the file stays sound."""
    random, text = Random(seed), PROOF
    for number in range(count):
        text = edited(PROOF if number % 2 == 0 else text, random)
        yield text


class Editor:
    def __init__(self, path="<text>", allowed=()):
        self._path, self._outlines, self._memory = path, Outlines(allowed), Memory()
        self.lane = Lane(self._outlines)

    def check(self, text, line=1):
        """The steps. `judged` has the findings that were not recalled, with their lines."""

        async def judge():
            async for task, finding in recheck.findings(self.lane, line):
                if step := as_step(task, finding):
                    self.judged.append((step.line, finding))

        recheck, self.judged = Recheck(self._outlines.read(text, self._path), self._memory), []
        asyncio.run(judge())
        own = recheck.outline.own
        return tuple(filter(None, (as_step(t, recheck.outcomes[t].finding) for t in own)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.lane.stop()


@pytest.fixture(scope="module")
def editor():
    with Editor() as shared:
        yield shared


def test_the_shapes_know_of_every_field_that_the_judge_can_read():
    """A new field must be taken into the shapes in explore/memory.py, and then listed here."""
    known = {
        tasks.Hypothesis: "term role written label",
        tasks.Fact: "claim presupposed context tasks label is_theorem",
        tasks.Context: "symbols hypotheses outcome assumptions facts imported in_proof unreadable",
        tasks.Assumption: "span text hypotheses earlier run",
        tasks.Claim: "kind link claim presupposed context name previous proof",
        tasks.Qed: "span name claim context steps facts",
        Outcome: "finding hypotheses conditions",
    }
    assert {kind: " ".join(each.name for each in fields(kind)) for kind in known} == known


def test_rereading_gives_the_same_script():
    reader = Reader()
    for text in revisions(seed=0, count=60):
        assert reader.read(text, "<text>").script == read_text(text), text


def test_reading_that_is_interrupted_goes_on_from_where_it_stopped():
    reader, interruptions = Reader(), 0
    while True:
        try:
            assert reader.read(PROOF, "<text>", deadline=0).script == read_text(PROOF)
            break
        except OutOfTimeError:
            interruptions += 1
    assert 10 < interruptions < len(PROOF.splitlines())


def test_random_edits_give_the_steps_of_a_fresh_check(editor):
    verdicts, judged, total = set(), 0, 0
    for text in revisions(seed=2, count=10):
        steps = editor.check(text)
        assert steps == check_text(text).steps, text
        verdicts.update(step.verdict.value for step in steps)
        judged, total = judged + len(editor.judged), total + len(steps)
    assert {"proved", "refuted", "error"} <= verdicts
    assert judged < 0.7 * total


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("c^2 >= 2 c", "c^2 >= c + 1", {16}),
        ("random X", "\n# Everything moves down.\nrandom X", set()),
        ("assume c >= 1", "assume c >= -1", {8, 10, 11, 12, 13, 14, 16}),
        ("= 2 x", "= 5 x", {8, 10, 11, 12, 13, 14, 24}),
    ],
)
def test_an_edit_is_judged_as_far_as_it_reaches(editor, old, new, lines):
    editor.check(PROOF)
    text = PROOF.replace(old, new)
    assert editor.check(text) == check_text(text).steps
    assert {line for line, _ in editor.judged} == lines


def test_the_edited_step_comes_first_and_its_refutation_before_its_mends(editor):
    editor.check(PROOF.replace("2 x", "7 x").replace("(c) <= 2", "(c) >= 7"), line=24)
    (line, early), (again, whole), *others = editor.judged
    assert line == again == 24 and others
    assert early.counterexample == whole.counterexample
    assert whole.mends and not early.mends


def test_a_step_that_used_another_without_citing_it_is_judged_again(editor):
    text = "fix u : Nat -> Real\nassume u(0) = 1, forall j in Nat: u(j + 1) = 3 u(j) - 1\n"
    text += "have forall n in Nat: u(n) = (3^n + 1)/2\nhave u(40) >= 0\n"
    assert editor.check(text)[-1].finding.steps == (3,)
    longer = text.replace("have u(40)", "have u(1) = 2\nhave u(40)")
    assert editor.check(longer)[-1].finding.steps == (3, 4)


def test_a_change_to_a_used_file_is_noticed(tmp_path):
    text = 'use "names.proof"\nhave c >= 0\n'
    (tmp_path / "main.proof").write_text(text)
    (tmp_path / "names.proof").write_text("fix c in Real\nassume c >= 1\n")
    opened = OpenedFile(str(tmp_path / "main.proof"))
    with Editor(str(opened.path), opened.uses) as editor:
        assert editor.check(text)[0].verdict.value == "proved"
        (tmp_path / "names.proof").write_text("fix c in Real\nassume c <= 1\n")
        assert editor.check(text)[0].verdict.value == "refuted"


@pytest.mark.parametrize("name", ["private.proof", "../private.proof", "events.proof", "absent"])
def test_a_typed_use_reads_no_file_that_was_not_in_use(tmp_path, name):
    (tmp_path / "work").mkdir()
    for path in ("private.proof", "work/private.proof", "work/events.proof"):
        (tmp_path / path).write_text("fix hidden in Real\n")
    parsed = Reader().read(f'use "{name}"\n', str(tmp_path / "work/main.proof"))
    assert "reads only the library" in parsed.script.body[0].message
    assert not any("hidden" in source for source in parsed.sources)


def test_a_typed_use_of_the_library_is_followed(tmp_path):
    parsed = Reader().read('use "events.proof"\n', str(tmp_path / "main.proof"))
    assert parsed.script.body[0].script.body

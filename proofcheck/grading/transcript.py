r"""A document's answers, written out as the lines of a proof file.

The readers give headings, environments, prose and formulas. Whatever is made of them here is then
read and judged like any other submission, so a misreading can cost a proof but never pass one.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from proofcheck.documents.readers.located import Located, Place
from proofcheck.documents.readers.parts import (
    Annotation,
    Begin,
    Break,
    Document,
    End,
    Formula,
    Heading,
    Part,
    Prose,
    Reasons,
)
from proofcheck.grading.assignment import Assignment, Problem
from proofcheck.grading.layout import theorem_name
from proofcheck.language.characters import clean
from proofcheck.language.lexer import tokens
from proofcheck.language.lines import Source, split_statements
from proofcheck.language.syntax import Node
from proofcheck.results.grades import ProblemGrade
from proofcheck.results.steps import Step

_POSED = ("problem", "exercise", "question", "theorem")
_LEMMAS = ("lemma", "claim", "proposition", "corollary")
_WORKING = ("proof", "solution", "answer")
_NUMBERED = re.compile(rf"\W*(?:{'|'.join(_POSED)}|q)?[\s~#]*(\d{{1,4}})(?!\.?\d)", re.IGNORECASE)
_TITLE_BREAK = re.compile(r"[:;.] |\s[-\u2013\u2014]+\s|\s\(|\)\s")
_ROW_OR_NESTING = re.compile(
    r"\\\\(?:\[[^\]]*\])?|\\(begin|end)\{(?:d?cases|array)\}|\\substack\{[^{}]*\}"
)
_WRAPPER = re.compile(r"\\(?:begin|end)\{(?:align|aligned|gathered|split)\*?\}|\\qedhere")
_END_MARK = re.compile(r"(?:\\(?:q?quad|hfill)\s*)*\\(?:blacksquare|square|Box|qed)\s*$")
# A sign with a note above it. One with a question mark is only asked about.
_NOTED_SIGN = re.compile(
    r"\\(?:overset|stackrel)\{(?!\?)(?:[^{}]|\{[^{}]*\})*\}\{([=<>]|\\[lg]eq?)\}"
)
_REMARK = re.compile(r"(?:&&?|\\q?quad)[\s&]*\(?\\text\w*\{[^{}]*\}\)?\s*$|\\tag\*?\{.*\}\s*$")
# What the words just before a formula make of it. The first that matches counts.
_CUES = {
    "goal": r"\b(?:show|prove|want|goal|claim)\b(?: that| is)?",
    "case": r"\bcase(?: \w+)?",
    "suppose": r"\b(?:suppose|assume)\b(?: now| that| first| next)*",
    "if": r"\b(?-i:If)",  # within a sentence, it may follow what it governs
    "let": r"\b(?:let|define|fix|put|set|write)\b(?: any)?",
    "have": r"(?:^|[.!]|\b(?:then|so|hence|thus|therefore|have|get|gives|that|since|because)|,)",
}
_DEFINITION = re.compile(r"(?:[^\W\d_]|\\[A-Za-z]+)(?:_\w|_\{\w+\})? ?=")
_CONDITIONS = ("suppose", "case", "if")  # a sentence's "If" holds only to its end
_JOINS = (",", "and", ", and")
_CLOSES = re.compile(r"\bby induction\b|\b(?:all|both|either|each|every) cases?\b", re.IGNORECASE)


class Transcript:
    def __init__(self, document: Document, assignment: Assignment) -> None:
        self._document, self._assignment = document, assignment
        self._lines: list[str] = []
        self._places: list[Place] = []
        self._problem: Problem | None = None
        self._posed: set[str] = set()
        self._next = 0  # the number of the problem that an untitled environment stands for
        self._level = 0  # of the problem's heading
        self._statement: tuple[str, Located] | None = None  # of a theorem not yet begun
        self._stating: str | None = None  # the environment whose formulas are only a statement
        self._lemma: list[Located] | None = None  # the formulas in the last lemma's statement
        self._open: list[str] = []  # blocks: "problem", "lemma", "suppose" and "if"
        self._words = ""  # since the last formula
        self._cue: str | None = None  # of the last formula
        self._reasons: list[Located] = []
        self._step = 0  # the line at which the last `have` began
        for part in document.parts:
            self._read(part)
        self._close(0)

    @property
    def text(self) -> str:
        return "\n".join(self._lines)

    def placed(self, grade: ProblemGrade) -> ProblemGrade:
        """With the document's places for the transcript's."""
        mistakes = tuple(replace(m, line=self._line(m.line)) for m in grade.mistakes)
        steps, message = tuple(map(self.placed_step, grade.steps)), self._reworded(grade.message)
        return replace(grade, steps=steps, mistakes=mistakes, message=message)

    def placed_step(self, step: Step) -> Step:
        place = self._places[min(step.line, len(self._places)) - 1]
        finding = replace(step.finding, message=self._reworded(step.finding.message), steps=())
        line, column = place.span.line, place.span.column
        return replace(
            step, line=line, column=column, span=place.span, cell=place.cell, finding=finding
        )

    def _line(self, number: int) -> int:
        return self._places[min(number, len(self._places)) - 1].span.line

    def _reworded(self, message: str) -> str:
        return re.sub(r"(?<=\bline )\d{1,9}", lambda n: str(self._line(int(n[0]))), message)

    def _read(self, part: Part) -> None:
        match part:
            case Heading():
                self._heading(part)
            case Begin():
                self._begin(part)
            case End() if part.name == self._stating:
                self._stating = None
            case End() if part.name in _WORKING and "lemma" in self._open:
                self._close(self._open.index("lemma"))
            case Prose():
                self._words += part.source.text
                if re.search(r"\.(?:\s|$)", part.source.text):
                    self._close_innermost("if")
                label = re.search(r"\\label\{([^{}]*)\}", part.source.text)
                if self._stating and label and (problem := self._named(label[1])):
                    self._pose(problem, part.source, self._level)
            case Break():
                self._words += ". "
            case Reasons():
                self._reasons.append(part.source)
            case Annotation():
                self._annotation(part.source)
            case Formula():
                self._formula(part)
                self._words, self._reasons = " ", []
                if _WRAPPER.sub("", part.source.text).rstrip().endswith("."):
                    self._close_innermost("if")

    def _heading(self, heading: Heading) -> None:
        if problem := self._named(heading.title) or self._numbered(heading.title):
            is_within = self._problem and heading.level > self._level > 0
            # Under a problem's heading, a bare number is that of a part of the answer.
            if not (is_within and heading.title[:1].isdigit()):
                self._pose(problem, heading.source, heading.level)
        elif heading.level <= self._level and not re.search(
            "|".join(_WORKING), heading.title, re.I
        ):
            self._close(0)
            self._problem, self._statement = None, None

    def _begin(self, begin: Begin) -> None:
        problems = list(self._assignment.problems.values())
        problem = self._named(begin.title)
        if begin.name in _POSED and not problem:
            problem = self._numbered(begin.title)
            if not problem and self._statement and self._level:
                problem = self._problem  # its heading has named it
            problem = problem or next(iter(problems[self._next :]), None)
        if problem and begin.name in (*_POSED, *_LEMMAS, *_WORKING):
            if problem is not self._problem:
                self._pose(problem, begin.source, 0)
            self._stating = None if begin.name in _WORKING else begin.name
        elif begin.name in _LEMMAS:
            self._stating, self._lemma = begin.name, []
        elif begin.name in _WORKING:
            self._stating = None
            if self._lemma:
                claim = " ".join(_tidied(self._lemma[-1].text).split())
                self._write(f"theorem lemma{len(self._lines) + 1}: {claim}", self._lemma[-1])
                self._write("proof", begin.source)
                self._open.append("lemma")
            self._lemma = None
        self._words = ""

    def _named(self, title: str) -> Problem | None:
        found = [p for p in self._assignment.problems.values() if _names(title, _plain(p.name))]
        # A title may cite a problem that was answered above, as "Problem 2, using floor" does.
        new = [problem for problem in found if problem.name not in self._posed]
        if found and not new and (numbered := self._numbered(title)):
            found = found if numbered.name in self._posed else [numbered]
        return max(new or found, key=lambda problem: len(problem.name), default=None)

    def _numbered(self, title: str) -> Problem | None:
        number = int(found[1]) - 1 if (found := _NUMBERED.match(title)) else None
        return next((p for p in self._assignment.problems.values() if p.number == number), None)

    def _pose(self, problem: Problem, source: Located, level: int) -> None:
        self._close(0)
        self._posed.add(problem.name)
        self._problem, self._next, self._level = problem, problem.number + 1, level
        self._statement, self._lemma = (problem.text, source), None

    def _annotation(self, source: Located) -> None:
        lines = split_statements(Source(source.text))
        if theorems := set(filter(None, map(theorem_name, lines))):
            if not theorems.isdisjoint(self._assignment.problems):
                self._close(0)
                self._problem, self._statement = None, None
        elif len(lines) == 1 and lines[0].keyword.text in ("ignore", "false"):
            self._words += " goal"
            return
        else:
            self._start_proof()
        is_wrapped = not theorems and self._problem is not None
        for row in re.finditer(r".+", source.text):
            if not (is_wrapped and row[0].strip() in ("proof", "qed")):
                self._write(row[0], source[row.start() : row.end()])

    def _formula(self, formula: Formula) -> None:
        found = _tokens(_NOTED_SIGN.sub(r" \1 ", formula.source.text))
        signs = _outermost(found, "RELATION")
        words = " ".join(re.sub(r"[*_:]|\\[A-Za-z]+|[{}]", "", self._words).split())
        text = " ".join(_tidied(formula.source.text).split())
        is_listed = self._cue == "where" and words in _JOINS
        if (is_listed or words.lstrip(", ") == "where") and self._explains_step(text):
            self._lines.insert(self._step, f"let {text}")
            self._places.insert(self._step, self._document.sources.place_of(formula.source))
            self._step, self._cue = self._step + 1, "where"
            return
        cue = self._cue_in(words)
        self._cue = cue if signs else None
        if _CLOSES.search(words) or cue in ("suppose", "case"):
            self._close_innermost("if")
            self._close_innermost("suppose")
        if not signs or cue == "goal":
            return
        if cue == "let" and signs[0] in ("in", "="):
            known = self._problem or next(iter(self._assignment.problems.values()))
            if found[0].text not in known.scope.declared:
                self._write(f"{'fix' if signs[0] == 'in' else 'let'} {text}", formula.source)
        elif self._stating:
            self._lemma = None if self._lemma is None else [*self._lemma, formula.source]
        elif self._problem is None and "lemma" not in self._open:
            return
        elif cue in _CONDITIONS:
            self._start_proof()
            self._write(f"suppose {text}", formula.source)
            self._open.append("if" if cue == "if" else "suppose")
        elif cue == "and":
            self._lines[-1] += f", {text}"
        elif formula.display or cue == "have":
            self._start_proof()
            self._steps(formula.source)

    def _explains_step(self, text: str) -> bool:
        """Whether it defines a new name of the last step. A "where" may also state a fact."""
        step, found = self._lines[self._step :], _tokens(text)
        is_open = step and step[0].startswith("have ") and not {"end", "qed"} & set(step)
        if not (is_open and self._problem and _DEFINITION.match(text)):
            return False
        name, left = found[0].text, text.partition("=")[0].strip()
        given = {known.partition("_")[0] for known in self._problem.scope.declared}
        # What was defined within a proof has ended with it.
        before = re.sub(r"(?ms)^proof$.*?^qed$", "", "\n".join(self._lines[: self._step]))
        own = rf"(?m)^\s*(?:let|fix|random) (?:[^=\n]*, ?)?{re.escape(left)}(?![A-Za-z_])"
        is_new = name not in given and not re.search(own, before)
        is_one_value = _outermost(found, "RELATION", "COMMA") == ["="]
        return is_new and is_one_value and left in " ".join(step)

    def _cue_in(self, words: str) -> str | None:
        """A list of definitions goes on as it began, and so does one of conditions."""
        if self._cue == "let" and words in _JOINS:
            return "let"
        is_supposing = self._cue and self._lines and self._lines[-1].startswith("suppose ")
        if is_supposing and words == "and":
            return "and"
        return next((c for c, ends in _CUES.items() if re.search(f"(?i:{ends})$", words)), None)

    def _steps(self, source: Located) -> None:
        rows = list(_rows(source))
        for row, following in zip(rows, [*rows[1:], None], strict=True):
            text = " ".join(_tidied(row.text).split())
            first = next((token for token in _tokens(text) if token.kind != "ALIGN"), None)
            if first is None:
                continue
            end = following.starts[0] if following else float("inf")
            reasons = [r.text for r in self._reasons if row.starts[0] <= r.starts[0] < end]
            has_relation = bool(_outermost(_tokens(text), "RELATION"))
            goes_on = first.kind == "RELATION" or (
                first.kind in ("SIGN", "TIMES") and row is not rows[0] and not has_relation
            )
            self._step = self._step if goes_on else len(self._lines)
            cited = f" by {', '.join(reasons)}" if reasons else ""
            self._write(f"{'' if goes_on else 'have '}{text}{cited}", row)

    def _start_proof(self) -> None:
        if self._statement and "lemma" not in self._open:
            (statement, source), self._statement = self._statement, None
            self._write(statement, source)
            self._write("proof", source)
            self._open.append("problem")

    def _close(self, depth: int) -> None:
        while len(self._open) > depth:
            self._lines.append("end" if self._open.pop() in _CONDITIONS else "qed")
            self._places.append(self._places[-1])

    def _close_innermost(self, block: str) -> None:
        if self._open[-1:] == [block]:
            self._close(len(self._open) - 1)

    def _write(self, line: str, source: Located) -> None:
        self._lines.append(line.replace("\r", " "))
        self._places.append(self._document.sources.place_of(source))


def _plain(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", title.lower()))


def _names(title: str, name: str) -> bool:
    """One letter may be an article or a variable, so it counts only where it stands as a label."""
    if len(name) > 1:
        return f" {name} " in f" {_plain(title)} "
    heads = "|".join((*_POSED, "part"))
    label = rf"(?:(?:{heads}|{'|'.join(_WORKING)}|of|to|\d+) )*{name}|(?:{heads}) {name} .*"
    return any(re.fullmatch(label, _plain(clause)) for clause in _TITLE_BREAK.split(title))


def _tokens(text: str) -> list[Node]:
    return tokens(clean(" ".join(text.split())), 1)


def _outermost(found: list[Node], *kinds: str) -> list[str]:
    """The signs of these kinds that stand outside all brackets: `P(X > 0)` asserts nothing."""
    depths = accumulate((token.kind == "OPEN") - (token.kind == "CLOSE") for token in found)
    pairs = zip(found, depths, strict=True)
    return [token.text for token, depth in pairs if token.kind in kinds and depth <= 0]


def _tidied(row: str) -> str:
    """Without its layout, a remark at its end, or the punctuation of the sentence."""
    plain = _END_MARK.sub("", _NOTED_SIGN.sub(r" \1 ", _WRAPPER.sub("", row)))
    return _REMARK.sub("", plain.rstrip(" \n.,;")).rstrip(" \n.,;&")


def _rows(source: Located) -> Iterator[Located]:
    start = depth = 0
    ends = []
    for found in _ROW_OR_NESTING.finditer(source.text):
        depth += {"begin": 1, "end": -1}.get(found[1], 0)
        if found[0].startswith("\\\\") and not depth:
            ends.append(found.span())
    for end, after in [*ends, (len(source.text), 0)]:
        if (row := source[start:end].stripped()).text:
            yield row
        start = after

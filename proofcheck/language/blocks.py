"""A file's statements nested into blocks, with recovery from blocks that do not match up."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from proofcheck.language import limits
from proofcheck.language.lines import KEYWORDS, Line
from proofcheck.language.scope import Scope
from proofcheck.language.sentences import Names, Sentences
from proofcheck.language.statements import (
    Cases,
    Invalid,
    Proof,
    Section,
    Statement,
    Suppose,
    Theorem,
)
from proofcheck.language.syntax import ReadError, nearest
from proofcheck.terms.span import Span

_OPENERS = ("section", "suppose", "cases", "case", "proof")
_MAY_ASSUME = (None, "assume", "use", "let", "random", "fix", "suppose", "case")


@dataclass
class _Block:
    word: str
    span: Span
    names: Names
    # The finished statement, from the body and the span of the line that ends it.
    finish: Callable[[tuple[Statement, ...], Span], Statement] | None
    body: list[Statement] = field(default_factory=list)


def _keyword_meant(line: Line) -> str | None:
    guess = nearest(line.keyword.text, KEYWORDS) if line.keyword.kind == "WORD" else None
    return None if guess and KEYWORDS[guess] == "DELIMITER" and len(line.tokens) > 1 else guess


class Nesting:
    def __init__(self, sentences: Sentences, scope: Scope) -> None:
        self._sentences = sentences
        self._open = [_Block("file", Span(1, 1, 1, 1), Names(scope), None)]
        self._ahead: Counter[str] = Counter()  # the keywords yet to come

    def read(self, lines: Sequence[Line]) -> tuple[tuple[Statement, ...], Scope]:
        """The file's statements, and the scope at its end."""
        self._ahead.update(line.keyword.text for line in lines)
        skipped = 0  # the open blocks that lie past the limit
        for line in lines[: limits.STATEMENTS]:
            self._ahead[line.keyword.text] -= 1
            word = line.keyword.text if line.has_keyword else _keyword_meant(line)
            opens = word in _OPENERS and word != "case"
            if skipped:
                skipped += opens - (word in ("end", "qed"))
            elif opens and len(self._open) > limits.BLOCK_DEPTH:
                depth = f"blocks may nest at most {limits.BLOCK_DEPTH} deep"
                self._fail(line, f"{depth}; this one was not read")
                skipped = 1
            else:
                self._read_line(line, word)
        if len(lines) > limits.STATEMENTS:
            most = f"a file may have at most {limits.STATEMENTS} statements"
            self._fail(lines[-1], f"{most}; the rest were not read", hides_hypothesis=True)
        self._close_down_to(0)
        return tuple(self._top.body), self._top.names.scope

    @property
    def _top(self) -> _Block:
        return self._open[-1]

    def _fail(self, line: Line, message: str, hides_hypothesis: bool = False) -> None:
        error = ReadError(line.span, message)
        self._top.body.append(self._sentences.invalid(line, error, hides_hypothesis))

    def _read_line(self, line: Line, word: str | None) -> None:
        if (
            word in ("theorem", "section")
            and self._top.word == "proof"
            and not self._has_spare_qed()
        ):
            self._close_down_to(len(self._open) - 2)
        is_misplaced = self._top.word == "cases" and word not in ("case", "end", "qed")
        if is_misplaced:
            self._fail(line, "expected `case` after `cases`", word in _MAY_ASSUME)
        elif not line.has_keyword and word not in ("suppose", "case"):
            invalid = self._without_keyword(line, word)
            self._top.body.append(Theorem(invalid, None) if word == "theorem" else invalid)
        elif line.keyword.kind == "DELIMITER" and line.tokens:
            self._fail(line, f"nothing may follow `{word}` on its line")
        if word in ("end", "qed"):
            self._end(line, word)
        elif is_misplaced:
            return
        elif word in _OPENERS:
            self._begin(line, word)
        elif line.has_keyword:
            self._top.body.append(self._sentences.read(line, self._top.names))

    def _without_keyword(self, line: Line, meant: str | None) -> Invalid:
        advice = f"did you mean `{meant}`?" if meant else "a claim begins with `have`"
        error = ReadError(line.span, f"this line does not begin with a keyword; {advice}")
        is_mathematics = any(token.kind in ("RELATION", "OPEN") for token in line.tokens)
        hides = meant in _MAY_ASSUME and (meant is not None or is_mathematics)
        return self._sentences.invalid(line, error, hides)

    def _has_spare_qed(self) -> bool:
        return self._ahead["qed"] > self._ahead["proof"]

    def _innermost(self, *words: str) -> int:
        """The place of the innermost such block; 0, which is the file, if there is none."""
        return max((at for at, block in enumerate(self._open) if block.word in words), default=0)

    def _push(
        self, word: str, line: Line, finish: Callable[[tuple[Statement, ...], Span], Statement]
    ) -> None:
        self._open.append(_Block(word, line.span, Names(self._top.names.scope), finish))

    def _begin(self, line: Line, word: str) -> None:
        if word == "section":
            name = line.tokens[0].text if line.has_keyword and line.tokens else None
            self._push(word, line, lambda body, _: Section(line.span, name, body))
        elif word == "proof":
            self._begin_proof(line)
        elif word == "cases":
            self._push(word, line, lambda body, _: Cases(line.span, self._branches(line, body)))
        else:
            self._begin_supposition(line, word)

    def _begin_proof(self, line: Line) -> None:
        last = self._top.body[-1] if self._top.body else None
        if isinstance(last, Theorem) and last.proof is None:
            self._top.body.pop()
            statement = last.statement
        else:
            error = ReadError(line.span, "`proof` must follow a `theorem`")
            statement = self._sentences.invalid(line, error)
        self._push("proof", line, lambda body, end: Theorem(statement, Proof(body, end)))

    def _begin_supposition(self, line: Line, word: str) -> None:
        if word == "case":
            if not self._innermost("cases"):
                self._fail(line, "`case` must follow a `cases` line")
                self._begin(line, "cases")
            self._close_down_to(self._innermost("cases"))
        names = Names(self._top.names.scope)
        condition = (
            self._sentences.supposition(line, names)
            if line.has_keyword
            else self._without_keyword(line, word)
        )
        self._push(word, line, lambda body, _: Suppose(line.span, condition, body, line.label))
        self._top.names = names

    def _branches(self, line: Line, body: Sequence[Statement]) -> tuple[Suppose, ...]:
        """Anything that stands before the first `case` is reported in the enclosing block."""
        branches = tuple(part for part in body if isinstance(part, Suppose))
        self._top.body += [part for part in body if isinstance(part, Invalid)]
        if not branches:
            self._fail(line, "`cases` needs at least one `case`")
        return branches

    def _end(self, line: Line, word: str) -> None:
        place = (
            self._innermost("proof")
            if word == "qed"
            else self._innermost("section", "suppose", "cases")
        )
        in_proof = place < self._innermost("proof")
        if word == "end" and in_proof and self._has_spare_qed():
            self._fail(line, "this `end` closes nothing; a proof ends with `qed`")
        elif word == "end" and in_proof and not place:
            self._fail(line, "a proof ends with `qed`, not `end`")
            self._close(line.span)
        elif not place:
            self._fail(line, f"this `{word}` closes nothing")
        else:
            self._close_down_to(place)
            self._close(line.span)

    def _close(self, end: Span) -> None:
        block = self._open.pop()
        if block.finish:
            finished = block.finish(tuple(block.body), end)
            self._top.body.append(finished)

    def _close_down_to(self, place: int) -> None:
        """Close the blocks within the one at `place`. Only a `case` needs no closing line."""
        while len(self._open) > place + 1:
            block = self._top
            if block.word != "case":
                closer = "qed" if block.word == "proof" else "end"
                message = f"this `{block.word}` is never closed: add `{closer}`"
                block.body.append(Invalid(block.span, message, block.word))
            self._close(block.span)

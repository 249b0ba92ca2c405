"""A proof file cut into statements, each with its keyword, label and tokens."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.language import limits
from proofcheck.language.bars import ENDS_OPERAND
from proofcheck.language.characters import JOINER, CleanLine, clean
from proofcheck.language.lexer import tokens
from proofcheck.language.parser import parse_statement
from proofcheck.language.syntax import Node, ReadError, phrase
from proofcheck.terms.span import Span, lines_of

# Each keyword's terminal in the grammar.
KEYWORDS = {
    **dict.fromkeys(("set", "finite set", "fix", "random", "event", "field"), "DECLARE"),
    **dict.fromkeys(("assume", "suppose", "case"), "ASSUME"),
    **dict.fromkeys(("have", "hence", "theorem"), "HAVE"),
    **dict.fromkeys(("proof", "qed", "cases", "end"), "DELIMITER"),
    "allow": "ALLOW",
    "points": "POINTS",
    "let": "LET",
    "section": "SECTION",
    "use": "USE",
}
_KEYWORD = re.compile(rf"[\s{JOINER}]*(finite\s+set|{'|'.join(KEYWORDS)})(?![\w'])")
_LABEL = re.compile(r"\s*(\w[\w']*)\s*:(?!=)")
_PATH = re.compile(r"""\s*["“”'‘]([^"“”]*)["“”'’]""")
_IDENTIFIER = re.compile(r"[\w'′’\u0300-\u036f-]+")
_CONNECTIVES = frozenset({"AND", "OR", "IMPLIES", "IFF", "IF", "ELSE"})
_OPERATORS = _CONNECTIVES | {
    "SIGN",
    "TIMES",
    "SET_OPERATOR",
    "RELATION",
    "ARROW",
    "DEFINE",
    "SEPARATOR",
}
_OPEN_ENDED = _OPERATORS | {"COMMA", "COLON", "NOT"}
_ENDS_CLAIM = ENDS_OPERAND | {"BAR", "ALIGN", "PERIOD"}


class Source:
    """A file's text, by line."""

    def __init__(self, text: str) -> None:
        self.lines = lines_of(text)

    def text(self, span: Span) -> str:
        """What the span covers, on one line and without comments."""
        if span.line == span.end_line:
            return self.lines[span.line - 1][span.column - 1 : span.end_column - 1].strip()
        lines = list(self.lines[span.line - 1 : span.end_line])
        lines[-1] = lines[-1][: span.end_column - 1]
        lines[0] = lines[0][span.column - 1 :]
        kept = [*(line.partition("#")[0].strip() for line in lines[:-1]), lines[-1].strip()]
        return " ".join(filter(None, kept))


@dataclass
class Line:
    """One statement, which may run over several lines of the file."""

    keyword: Node  # for a line that has none, its first token
    label: str | None
    tokens: list[Node]
    open_brackets: int = field(default=0, init=False)
    _last: Node | None = field(default=None, init=False)  # apart from alignment

    @property
    def has_keyword(self) -> bool:
        return KEYWORDS.get(self.keyword.text) == self.keyword.kind

    @property
    def span(self) -> Span:
        return self.keyword.span.through((self.tokens or [self.keyword])[-1].span)

    def extend(self, more: Sequence[Node]) -> None:
        self.tokens += more
        kinds = [token.kind for token in more]
        self.open_brackets += kinds.count("OPEN") - kinds.count("CLOSE")
        self._last = next((t for t in reversed(more) if t.kind != "ALIGN"), self._last)

    def runs_into(self, following: Sequence[Node]) -> bool:
        if self.keyword.kind in ("DELIMITER", "SECTION", "USE", "POINTS"):
            return False
        last = self._last
        first = next((t for t in following if t.kind != "ALIGN"), None)
        if last is None or first is None or self.open_brackets > 0:
            return True
        ends_open = last.kind in _OPEN_ENDED or last.text in ("^", "_")
        return ends_open or first.kind in _OPERATORS or first.text in ("^", "by")

    def parse(self, source: Source) -> Node:
        is_step = self.keyword.kind == "HAVE"
        found = list(_with_reasons(self.tokens, source)) if is_step else self.tokens
        if self.keyword.kind == "ALLOW":
            names, end = _reasons(found, 0, source)
            if not names or end < len(found):
                raise ReadError(self.span, "expected names of rules, as in `allow tower, markov`")
            found = [phrase("REASONS", names, "allow")]
        if self.keyword.kind == "POINTS" and [token.kind for token in found] != ["NUMBER"]:
            raise ReadError(self.span, "expected one number, as in `points 5`")
        return parse_statement(self.keyword, found)


def split_statements(source: Source) -> list[Line]:
    """Splitting stops at the first statement past the limit on their number."""
    statements: list[Line] = []
    for number, raw in enumerate(source.lines, start=1):
        if raw.lstrip()[:1] in ("", "#"):
            continue
        line = clean(raw[: limits.LINE_LENGTH])
        excess = [_too_long(number)] if len(raw) > limits.LINE_LENGTH else []
        if keyword := _KEYWORD.match(line.text):
            statements.append(_begin(raw, line, number, keyword))
            statements[-1].extend(excess)
        elif found := tokens(line, number) + excess:
            if not (statements and statements[-1].runs_into(found)):
                statements.append(Line(found[0], None, []))
            statements[-1].extend(found)
        if len(statements) > limits.STATEMENTS:
            break
    return statements


def _too_long(number: int) -> Node:
    span = Span(number, limits.LINE_LENGTH, number, limits.LINE_LENGTH + 1)
    return Node("ERROR", f"a line may have at most {limits.LINE_LENGTH} characters", span)


def _begin(raw: str, line: CleanLine, number: int, match: re.Match[str]) -> Line:
    word, offset = " ".join(match[1].split()), match.end()
    span = Span(number, line.starts[match.start(1)], number, line.ends[offset - 1])
    statement = Line(Node(KEYWORDS[word], word, span), None, [])
    rest = raw[span.end_column - 1 :]
    if word == "section":
        name = rest.partition("#")[0].rstrip()
        return _with_text(statement, name.strip(), len(name)) if name else statement
    if word == "use" and (path := _PATH.match(rest)):
        _with_text(statement, path[1], path.end())
        offset = sum(start < statement.span.end_column for start in line.starts)
    elif KEYWORDS[word] in ("HAVE", "ASSUME") and (label := _LABEL.match(line.text, offset)):
        statement.label, offset = label[1], label.end()
    statement.extend(tokens(line, number, offset))
    return statement


def _with_text(statement: Line, text: str, width: int) -> Line:
    line, column = statement.keyword.span.line, statement.keyword.span.end_column
    statement.extend([Node("TEXT", text, Span(line, column, line, column + width))])
    return statement


def _with_reasons(found: Sequence[Node], source: Source) -> Iterator[Node]:
    """Each `by r1, r2` as one token. Anywhere but after a whole claim, `by` is `b y`."""
    place, depth, related = 0, 0, False
    while place < len(found):
        token = found[place]
        if token.text == "by" and place and not depth and found[place - 1].kind in _ENDS_CLAIM:
            reasons, end = _reasons(found, place + 1, source)
            later = (found[at].kind for at in range(end, len(found)))
            rest = next((kind for kind in later if kind not in ("ALIGN", "PERIOD")), None)
            if reasons and (rest is None or (related and rest == "RELATION")):
                yield phrase("REASONS", reasons, "by")._replace(span=token.span)
                place = end
                continue
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        related = related or (token.kind == "RELATION" and not depth)
        yield token
        place += 1


def _reasons(found: Sequence[Node], place: int, source: Source) -> tuple[list[Node], int]:
    """The identifiers, which the lexer has cut up as mathematics, and where they end."""
    reasons: list[Node] = []
    while True:
        end = place
        while end < len(found) and _IDENTIFIER.fullmatch(source.text(found[end].span)):
            if end > place and found[end].spaced:
                break
            end += 1
        if end == place:
            return [], place
        span = found[place].span.through(found[end - 1].span)
        reasons.append(Node("TEXT", clean(source.text(span)).text, span))
        if end == len(found) or found[end].kind != "COMMA":
            return reasons, end
        place = end + 1

"""The lines of a file that a span covers, with the span underlined."""

from collections.abc import Iterator, Sequence

from proofcheck.report.style import Colour, Style
from proofcheck.terms.span import Span

_LINES_AT_EACH_END = 3  # of a span too long to show whole
_CONTEXT = 16  # columns kept before the span, on a line too long to show whole
_GAP = "..."


def margin(number: str, gutter: int, style: Style) -> str:
    return style.paint(f"{number:>{gutter}} |", Colour.BLUE)


def excerpt(
    lines: Sequence[str], span: Span, gutter: int, colour: Colour, style: Style
) -> Iterator[str]:
    """`gutter` is the width of the line numbers."""
    numbers = range(span.line, min(span.end_line, len(lines)) + 1)
    hidden = numbers[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    for number in numbers:
        if len(hidden) > 1 and number in hidden:
            if number == hidden[0]:
                yield margin(":", gutter, style)
            continue
        line = lines[number - 1].rstrip()
        start = span.column - 1 if number == span.line else len(line) - len(line.lstrip())
        end = span.end_column - 1 if number == span.end_line else _end_of_code(line)
        before, marked, after = _window(line[:start], line[start:end], line[end:], gutter, style)
        yield f"{margin(str(number), gutter, style)} {style.safe(before + marked + after)}".rstrip()
        if marked or len(numbers) == 1:
            carets = style.paint("^" * max(1, style.width(marked)), colour)
            yield f"{margin('', gutter, style)} {' ' * style.width(before)}{carets}"


def _end_of_code(line: str) -> int:
    return len(line.partition("#")[0].rstrip())


def _window(before: str, marked: str, after: str, gutter: int, style: Style) -> tuple[str, ...]:
    """The three parts of a line, cut to fit. The marked part is the last to be cut."""
    room = style.columns - gutter - len(" | ")
    if style.width(before + marked + after) <= room:
        return before, marked, after
    room -= len(_GAP)
    before = _tail(before, max(_CONTEXT, room - style.width(marked) - _CONTEXT), style)
    room -= style.width(before)
    if style.width(marked) > room:
        marked = marked[: style.fitting(marked, room // 2)] + _tail(marked, room // 2, style)
    kept = style.fitting(after, room - style.width(marked))
    return before, marked, after if len(after) <= kept + len(_GAP) else after[:kept] + _GAP


def _tail(text: str, columns: int, style: Style) -> str:
    if style.width(text) <= columns:
        return text
    return _GAP + text[len(text) - style.fitting(text[::-1], columns - len(_GAP)) :]

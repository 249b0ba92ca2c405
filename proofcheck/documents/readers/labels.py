"""Run-in labels such as `**Proof.**` as environments, and every environment closed."""

import re
from collections.abc import Iterable, Iterator

from proofcheck.documents import limits
from proofcheck.documents.readers.parts import Begin, Break, End, Heading, Part, Prose

_LABEL = re.compile(
    r"""(?:[*_{\s]|\\(?:noindent|textbf|textit|emph|bf|it)\b|<[bi]>)*
    (?P<name>Theorem|Lemma|Corollary|Proposition|Claim|Proof|Definition|Example|Remark
            |Exercise|Problem|Question|Solution|Answer)
    (?P<title>(?:[ ~]+[\d.]*\d)?(?:[ ]*\([^()\n]*\))?)(?:[*_}]+|</[bi]>)?[.:](?:[*_}]+|</[bi]>)?""",
    re.VERBOSE,
)
_QED = re.compile(r"\s*(?:\\(?:square|blacksquare|Box|qed)|[∎□■]|Q\.?E\.?D\.?)\s*")


def with_labels(parts: Iterable[Part]) -> Iterator[Part]:
    """A label lasts until the next one, a heading, or the sign that ends a proof."""
    opened: list[tuple[Begin, bool]] = []  # and whether it is a label

    def close_down_to(depth: int) -> Iterator[End]:
        while len(opened) > depth:
            begin = opened.pop()[0]
            yield End(begin.source, begin.name)

    def close_label() -> Iterator[End]:
        return close_down_to(len(opened) - (bool(opened) and opened[-1][1]))

    starts_paragraph = True
    for part in parts:
        if (
            isinstance(part, Prose)
            and starts_paragraph
            and (label := _LABEL.match(part.source.text))
        ):
            yield from close_label()
            begin = Begin(
                part.source[: label.end()].stripped(), label["name"].lower(), label["title"].strip()
            )
            opened.append((begin, True))
            yield begin
            if label.end() < len(part.source.text):
                yield Prose(part.source[label.end() :])
        elif isinstance(part, End):
            depths = [
                at
                for at, (b, is_label) in enumerate(opened)
                if b.name == part.name and not is_label
            ]
            if depths:
                yield from close_down_to(depths[-1] + 1)
                opened.pop()
                yield part
        elif _QED.fullmatch(part.source.text):
            yield from close_label()
        elif not isinstance(part, Begin) or len(opened) < limits.ENVIRONMENT_DEPTH:
            if isinstance(part, Heading | Begin) and not _nests_in_label(part):
                yield from close_label()
            if isinstance(part, Begin):
                opened.append((part, False))
            yield part
        if not isinstance(part, Prose) or part.source.text.strip():
            starts_paragraph = isinstance(part, Break | Heading | Begin | End)
    yield from close_down_to(0)


def _nests_in_label(part: Heading | Begin) -> bool:
    return isinstance(part, Begin) and not _LABEL.match(f"{part.name.capitalize()}.")

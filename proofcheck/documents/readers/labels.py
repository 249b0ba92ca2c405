"""Labels such as `**Proof.**` or `## Lemma 2` as environments, and every environment closed."""

import re
from collections.abc import Iterable, Iterator, Sequence

from proofcheck.documents import limits
from proofcheck.documents.readers.located import Located
from proofcheck.documents.readers.parts import Begin, Break, End, Heading, Part, Prose

_THEOREMS = "Theorem|Lemma|Corollary|Proposition|Claim|Fact"
_NUMBER = r"(?:[ ~]+(?:[A-Z]\.)?[\d.]*\d)?"
_TITLE = rf"(?:[ ]of[ ](?:the[ ])?\w+)?{_NUMBER}(?:[*_}}]*[ ]*\([^()\n]*\))?"
_CLOSER = r"(?:[*_}]+|</[bi]>)"
_LABEL = re.compile(
    rf"""(?:[*_{{\s]|\\(?:noindent|textbf|textit|emph|bf|it)\b|<[bi]>)*
    (?P<name>{_THEOREMS}|Proof|Definition|Example|Remark|Conjecture
            |Exercise|Problem|Question|Solution|Answer)
    (?P<title>{_TITLE})(?:{_CLOSER}?[.:]{_CLOSER}?(?!\d)|{_CLOSER}(?!\s*[a-z,*_}}]))""",
    re.VERBOSE,
)
_RUN_ON_PROOF = re.compile(rf"(?:^|\.)\s+((?:[*_]{{1,2}}|\\\w+\{{)?Proof{_CLOSER}?[.:])")
_HEADING = re.compile(rf"(?P<name>{_THEOREMS}|Proof)(?P<title>{_TITLE})(?:[.:].*)?")
_QED = re.compile(r"\s*(?:\\(?:square|blacksquare|Box|qed)|[∎□■]|Q\.?E\.?D\.?)\s*")
_CLOSING_QED = re.compile(rf"(?<=\.){_QED.pattern}$")


def with_labels(parts: Iterable[Part]) -> Iterator[Part]:
    """A label lasts until the next one, a heading, or the sign that ends a proof."""
    opened: list[tuple[Begin, bool]] = []  # and whether it is a label

    def close_down_to(depth: int) -> Iterator[End]:
        while len(opened) > depth:
            begin = opened.pop()[0]
            yield End(begin.source, begin.name)

    def close_label() -> Iterator[End]:
        return close_down_to(len(opened) - (bool(opened) and opened[-1][1]))

    def open_label(source: Located, label: re.Match[str]) -> Begin:
        opened.append((Begin(source, label["name"].lower(), label["title"].strip()), True))
        return opened[-1][0]

    starts_paragraph, parts = True, list(_cut_before_proofs(parts))
    for place, part in enumerate(parts):
        is_first = isinstance(part, Prose) and starts_paragraph
        if is_first and (label := _LABEL.match(part.source.text)):
            yield from close_label()
            yield open_label(part.source[: label.end()].stripped(), label)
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
            label = _HEADING.fullmatch(part.title) if isinstance(part, Heading) else None
            if label and (label["name"] == "Proof" or _has_a_proof(parts, place)):
                yield open_label(part.source, label)
        if isinstance(part, Prose) and _CLOSING_QED.search(part.source.text):
            yield from close_label()
        if not isinstance(part, Prose) or part.source.text.strip():
            starts_paragraph = isinstance(part, Break | Heading | Begin | End)
    yield from close_down_to(0)


def _cut_before_proofs(parts: Iterable[Part]) -> Iterator[Part]:
    """A proof that runs on from its claim begins a paragraph."""
    for part in parts:
        if isinstance(part, Prose) and (found := _RUN_ON_PROOF.search(part.source.text)):
            ended, proof = part.source[: found.start(1)], part.source[found.start(1) :]
            yield from (Prose(ended), Break(proof[:1], "paragraph"), Prose(proof))
        else:
            yield part


def _has_a_proof(parts: Sequence[Part], heading: int) -> bool:
    """If it has none apart, what stands under a theorem's heading is the working too."""
    for part in map(parts.__getitem__, range(heading + 1, len(parts))):
        if isinstance(part, Heading):
            return part.title.startswith("Proof")
        if isinstance(part, Prose) and (label := _LABEL.match(part.source.text)):
            return label["name"] == "Proof"
        if isinstance(part, Begin) and part.name == "proof":
            return True
    return False


def _nests_in_label(part: Heading | Begin) -> bool:
    return isinstance(part, Begin) and not _LABEL.match(f"{part.name.capitalize()}.")

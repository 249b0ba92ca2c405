"""What a reader finds in a document, as a flat sequence. Each `source` is never empty."""

from dataclasses import dataclass

from proofcheck.documents.readers.located import Located, Sources


@dataclass(frozen=True)
class Prose:
    """Running text as typed, with its emphasis, links and references."""

    source: Located


@dataclass(frozen=True)
class Formula:
    source: Located  # without its delimiters or comments, and with the author's macros expanded
    display: bool


@dataclass(frozen=True)
class Annotation:
    """Statements of the proof language, or a word such as `ignore`."""

    source: Located
    fenced: bool = False  # a `proof` block, as opposed to a comment


@dataclass(frozen=True)
class Reasons:
    """The `r1, r2` of a comment `% by r1, r2`. It comes before a formula that it stands in."""

    source: Located


@dataclass(frozen=True)
class Heading:
    source: Located
    title: str
    level: int  # from 1


@dataclass(frozen=True)
class Begin:
    """An environment, a directive, a quotation, a `[step:...]`, or a label such as `Proof.`"""

    source: Located
    name: str  # in lower case, without a star
    title: str = ""


@dataclass(frozen=True)
class End:
    """Each `Begin` has one, properly nested."""

    source: Located
    name: str


@dataclass(frozen=True)
class Break:
    source: Located
    kind: str  # "paragraph", "rule", "item" or "cell" (of a table)


@dataclass(frozen=True)
class Problem:
    """Something that could not be read, which costs only itself."""

    source: Located
    message: str


Part = Prose | Formula | Annotation | Reasons | Heading | Begin | End | Break | Problem


@dataclass(frozen=True)
class Document:
    parts: tuple[Part, ...]
    sources: Sources  # `sources.place_of(part.source)` gives the file, the span and the cell
    inputs: tuple[str, ...] = ()  # the other files that were sought, whether or not they exist


class UnreadableError(Exception):
    """The file as a whole is not a document of its kind."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.message, self.line = message, line

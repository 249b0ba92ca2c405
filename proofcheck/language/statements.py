"""A proof file as read: a tree of statements whose names are resolved and whose terms are typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from proofcheck.terms.span import Span
from proofcheck.terms.term import Term


@dataclass(frozen=True)
class Invalid:
    """Text that could not be read, or is ill-formed."""

    span: Span
    message: str
    text: str
    # A hypothesis may be missing because of it, so nothing later in the block can be refuted.
    hides_hypothesis: bool = False
    label: str | None = None


@dataclass(frozen=True)
class Declare:
    """`set`, `fix`, `random`, `event` or `field`."""

    span: Span
    text: str
    symbols: tuple[Term, ...]
    laws: tuple[Term, ...] = ()  # a DISTRIBUTED for each variable declared with `~`


@dataclass(frozen=True)
class Define:
    """A `let` of a new name. Its uses are CALL terms, which hold their own expansions."""

    span: Span
    text: str
    name: str
    parameters: tuple[str, ...] = ()
    value: Term | None = field(default=None, compare=False)  # with its parameters left undecided


@dataclass(frozen=True)
class Assume:
    """`assume`, or a `let` on a declared name: `c = e`, or `forall x in D: f(x) = e`."""

    span: Span
    text: str
    label: str | None
    hypotheses: tuple[Term, ...]


@dataclass(frozen=True)
class Reason:
    span: Span
    name: str


@dataclass(frozen=True)
class Link:
    """One relation of a chain, or the whole of a claim that is not a chain."""

    span: Span  # both sides, or from the sign on if the left side is on an earlier line
    sign: Span  # the relation sign, or the start of a claim that is not a relation
    text: str
    claim: Term
    reasons: tuple[Reason, ...] | None  # None without `by`
    spans: Mapping[Term, Span] = field(default_factory=dict, compare=False)  # of its subterms


@dataclass(frozen=True)
class Have:
    """`have` or `hence`. Each link's right side is the very term that is the next one's left."""

    span: Span
    label: str | None
    links: tuple[Link, ...]
    conclusion: Term  # `a < d` for `a = b <= c < d`; the links' conjunction if they do not compose
    cites_previous: bool = False


@dataclass(frozen=True)
class Proof:
    body: tuple["Statement", ...]
    qed: Span


@dataclass(frozen=True)
class Theorem:
    """The statement's label is the theorem's name. An unreadable one keeps its proof."""

    statement: Have | Invalid
    proof: Proof | None


@dataclass(frozen=True)
class Section:
    span: Span
    name: str | None
    body: tuple["Statement", ...]


@dataclass(frozen=True)
class Suppose:
    """`suppose` or `case`."""

    span: Span
    condition: Term | Invalid
    body: tuple["Statement", ...]
    label: str | None = None


@dataclass(frozen=True)
class Cases:
    span: Span
    branches: tuple[Suppose, ...]


@dataclass(frozen=True)
class Use:
    """The other file's top-level names are in scope from here on."""

    span: Span
    text: str
    script: "Script"


@dataclass(frozen=True)
class Allow:
    """What the proofs of an assignment may use: rules, and theorems of the library."""

    span: Span
    text: str
    names: tuple[Reason, ...]


@dataclass(frozen=True)
class Points:
    """The weight of an assignment's next problem."""

    span: Span
    text: str
    value: float


@dataclass(frozen=True)
class Script:
    path: str
    source: str
    body: tuple["Statement", ...]


Block = Theorem | Section | Suppose | Cases
Statement = Invalid | Declare | Define | Assume | Have | Block | Use | Allow | Points

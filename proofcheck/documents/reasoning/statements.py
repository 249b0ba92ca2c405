"""What a document has stated, and which of it is still in force."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from proofcheck.documents import limits
from proofcheck.documents.notation.symbols import is_inferred
from proofcheck.terms.ops import ABOUT_LAWS, Op
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold


@dataclass(eq=False)
class Stated:
    term: Term  # as written
    line: int  # 0 for what is meant by convention
    text: str
    part: int  # counts the headings and examples before it
    place: int = 0  # counts the sentences before it
    is_checked: bool = False
    is_supposed: bool = False
    is_doubtful: bool = False  # it may mean something else, so nothing is flagged on its strength
    is_tentative: bool = False  # an equation being solved, which holds only at its solutions
    is_inductive: bool = False  # supposed of one index, so that no other may be put in for it
    ranges: tuple[Term, ...] = ()  # of its arguments, outside which a definition says nothing
    basis: tuple["Stated", ...] = field(default=(), repr=False)  # the unchecked ones under it

    @property
    def unchecked(self) -> tuple["Stated", ...]:
        return self.basis if self.is_checked else (self, *self.basis)

    @property
    def is_condition(self) -> bool:
        """Whether it is a hypothesis of every later step about its names."""
        return self.term.op in (*ABOUT_LAWS, Op.IN) or (self.is_supposed and self.head is None)

    @property
    def is_value(self) -> bool:
        """Whether it gives a term a number."""
        return self.head is not None and not self.term.args[1].symbols

    @cached_property
    def head(self) -> Term | None:
        """The side of an equation that the other may be put in for."""
        if self.term.op is not Op.EQ:
            return None
        left, right = self.term.args
        is_circular = unfold(left) in set(unfold(right).subterms())
        return left if left.symbols and not is_circular and left.sort is right.sort else None

    @cached_property
    def name(self) -> Term | None:
        """The symbol that it defines, if it is a definition."""
        return named_by(self.head) if self.head else None


def named_by(head: Term) -> Term | None:
    """The `a` of `a`, `a(x)`, `a_i` or `a^2`, if no annotation declares it."""
    if head.op is Op.POW and head.args[1].op is Op.NUMBER:
        head = head.args[0]
    name = head.args[0] if head.op is Op.APPLY else head
    return (
        name
        if name.op is Op.SYMBOL and is_inferred(name) and name.sort is not Sort.CONDITION
        else None
    )


def unchecked_under(used: Iterable[Stated]) -> tuple[Stated, ...]:
    return tuple({each: None for stated in used for each in stated.unchecked})


class Knowledge:
    def __init__(self) -> None:
        self.stated: list[Stated] = []  # oldest first
        self.above: list[Stated] = []  # the last row, which the next may rearrange
        self.history: list[Stated] = []  # all that was ever taken on trust

    def add(self, stated: Stated) -> None:
        self.stated = [*(old for old in self.stated if old.term is not stated.term), stated]
        equations = [s for s in self.stated if not (s.name or s.is_condition)]
        lapsed = {*equations[: -limits.EQUATIONS]}
        lapsed.update([s for s in self.stated if s.line][: -limits.STATEMENTS])
        self.stated = [s for s in self.stated if s not in lapsed]
        if not stated.is_checked:
            self.history.append(stated)

    def void(self, is_void: Callable[[Stated], bool]) -> None:
        """With all that rested on them."""
        self.stated, self.above = (
            [s for s in each if not any(map(is_void, (s, *s.basis)))]
            for each in (self.stated, self.above)
        )

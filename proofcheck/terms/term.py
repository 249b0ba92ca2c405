"""The term: one immutable, interned node type.

Equal terms are the same object, so `is`, `==` and dictionaries cost nothing. Their hashes are
addresses, though: never let the order of a set of terms reach a result. Sort by `key`, which
depends on structure alone, or use a dictionary.
"""

import atexit
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Any, NamedTuple
from weakref import WeakValueDictionary
from zlib import crc32

from proofcheck.terms.ops import BINDERS, CONDITIONS, MOMENTS, OF_WHOLE_LAW, SETS, Op


class Kind(IntEnum):
    """What a symbol was declared as. A function or family also has argument domains."""

    FIXED = auto()
    RANDOM = auto()
    EVENT = auto()
    FIELD = auto()
    SET = auto()
    FINITE_SET = auto()


class Name(NamedTuple):
    """Serials tell declarations of one spelling apart. Negative ones are the checker's own."""

    text: str
    kind: Kind
    serial: int = 0


class Sort(IntEnum):
    VALUE = auto()
    CONDITION = auto()
    SET = auto()


_RANDOM_KINDS = (Kind.RANDOM, Kind.EVENT, Kind.FIELD)
_SYMBOL_SORTS = {Kind.EVENT: Sort.CONDITION, Kind.SET: Sort.SET, Kind.FINITE_SET: Sort.SET}
_interned: "WeakValueDictionary[tuple[Op, tuple[Term, ...], Any], Term]" = WeakValueDictionary()
# Dropping an entry hashes its number, which flint cannot do once Python is shutting down.
atexit.register(_interned.clear)


class Term:
    """See `Op` for each shape's arguments and data."""

    __slots__ = ("__weakref__", "_symbols", "args", "data", "key", "loose", "op", "random", "size")

    op: Op
    args: tuple["Term", ...]
    data: Any
    key: int  # a hash of the structure, the same in every process
    size: int  # nodes, counted as a tree
    loose: int  # how many enclosing binders it needs
    random: bool  # whether its value depends on the outcome
    _symbols: tuple["Term", ...] | None

    def __new__(cls, op: Op, args: tuple["Term", ...] = (), data: Any = None) -> "Term":
        identity = (op, args, data)
        term = _interned.get(identity)
        if term is None:
            term = _interned[identity] = object.__new__(cls)
            term.op, term.args, term.data, term._symbols = op, args, data, None
            seed = 0 if data is None else crc32(repr(data).encode())
            term.key = hash((op, seed, *[arg.key for arg in args]))
            term.size = 1 if op is Op.SYMBOL else 1 + sum([arg.size for arg in args])
            term.loose = _loose(op, args, data)
            term.random = _is_random(op, args, data)
        return term

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        if self.op is Op.SYMBOL:
            return str(self.data.text)
        parts = [*map(repr, self.args), *([] if self.data is None else [str(self.data)])]
        return parts[0] if self.op is Op.NUMBER else f"{self.op.name}({', '.join(parts)})"

    def with_args(self, args: "tuple[Term, ...] | list[Term]") -> "Term":
        return Term(self.op, tuple(args), self.data)

    @property
    def sort(self) -> Sort:
        if self.op is Op.SYMBOL:
            return _SYMBOL_SORTS.get(self.data.kind, Sort.VALUE)
        if self.op in (Op.APPLY, Op.CALL):
            return self.args[0].sort
        if self.op in (Op.IF, Op.AT):
            return self.args[-1].sort
        if self.op in CONDITIONS:
            return Sort.CONDITION
        return Sort.SET if self.op in SETS else Sort.VALUE

    @property
    def symbols(self) -> tuple["Term", ...]:
        """Its symbols in order of appearance, each after those that its domains mention."""
        if self._symbols is None:
            self._symbols = tuple({symbol: None for arg in self.args for symbol in arg.symbols})
        return (*self._symbols, self) if self.op is Op.SYMBOL else self._symbols

    def subterms(self) -> Iterator["Term"]:
        """Each distinct subterm, parents first. Domains of symbols are not entered.

        Those under a binder may be `loose`.
        """
        seen, pending = {self}, [self]
        while pending:
            term = pending.pop()
            yield term
            if term.op is not Op.SYMBOL:
                for arg in reversed(term.args):
                    if arg not in seen:
                        seen.add(arg)
                        pending.append(arg)

    def contains(self, *ops: Op) -> bool:
        return any(term.op in ops for term in self.subterms())


def by_key(term: Term) -> int:
    return term.key


def _loose(op: Op, args: tuple[Term, ...], data: Any) -> int:
    if op is Op.BOUND:
        return int(data) + 1
    needs = [arg.loose for arg in args]
    if op in BINDERS:
        needs[-1] -= 1
    return max(needs, default=0)


def _is_random(op: Op, args: tuple[Term, ...], data: Any) -> bool:
    if op is Op.SYMBOL:
        return data.kind in _RANDOM_KINDS
    if op in MOMENTS:
        return any(given.op is Op.VALUE and given.args[1].random for given in args[-1].args)
    if op is Op.CALL:
        return args[0].random
    return op not in OF_WHOLE_LAW and any(arg.random for arg in args)

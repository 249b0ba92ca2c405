"""The term: one immutable, interned node type.

Equal terms are the same object, so `is`, `==` and dictionaries cost nothing. Their hashes are
addresses, though: never let the order of a set of terms reach a result. Sort by `key`, which
depends on structure alone, or use a dictionary.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from functools import partial
from typing import Any, NamedTuple
from weakref import ref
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
_NUMBER, _SYMBOL = Op.NUMBER, Op.SYMBOL
_SORTED_BY_ARGUMENT = {Op.APPLY: 0, Op.CALL: 0, Op.IF: -1, Op.AT: -1}
_SORTS = dict.fromkeys(CONDITIONS, Sort.CONDITION) | dict.fromkeys(SETS, Sort.SET)
# By hand rather than a WeakValueDictionary, whose lookup would be the checker's largest cost.
_interned: "dict[object, ref[Term]]" = {}


class Term:
    """See `Op` for each shape's arguments and data."""

    __slots__ = (
        *("op", "args", "data", "key", "size", "loose", "random", "sort"),
        *("_ops", "_symbols", "__weakref__"),
    )

    op: Op
    args: tuple["Term", ...]
    data: Any
    key: int  # a hash of the structure, the same in every process
    size: int  # nodes, counted as a tree
    loose: int  # how many enclosing binders it needs
    random: bool  # whether its value depends on the outcome
    sort: Sort
    _ops: int  # a bit for the shape of each subterm
    _symbols: tuple["Term", ...] | None

    def __new__(cls, op: Op, args: tuple["Term", ...] = (), data: Any = None) -> "Term":
        # flint hashes a rational by way of a Fraction, which is slow.
        identity = (int(data.p), int(data.q)) if op is _NUMBER else (op, args, data)
        known = _interned.get(identity)
        if known is not None and (term := known()) is not None:
            return term
        term = object.__new__(cls)
        term.op, term.args, term.data, term._symbols = op, args, data, None
        seed = 0 if data is None else crc32(repr(data).encode())
        term.key = hash((op, seed, *[arg.key for arg in args]))
        term.size, term._ops = 1, 1 << op
        for arg in args if op is not _SYMBOL else ():
            term.size += arg.size
            term._ops |= arg._ops
        term.loose = _loose(op, args, data)
        term.random = _is_random(op, args, data)
        term.sort = _sort(op, args, data)
        _interned[identity] = ref(term, partial(_forget, _interned, identity))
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
    def symbols(self) -> tuple["Term", ...]:
        """Its symbols in order of appearance, each after those that its domains mention."""
        if self._symbols is None:
            self._symbols = tuple({symbol: None for arg in self.args for symbol in arg.symbols})
        return (*self._symbols, self) if self.op is Op.SYMBOL else self._symbols

    @property
    def is_function(self) -> bool:
        """Whether it is the bare symbol of a function or a family."""
        return self.op is _SYMBOL and len(self.args) > 1

    def subterms(self) -> Iterator["Term"]:
        """Each distinct subterm, parents first. Domains of symbols are not entered.

        Those under a binder may be `loose`.
        """
        seen, pending = {self}, [self]
        while pending:
            term = pending.pop()
            yield term
            if term.op is not _SYMBOL:
                for arg in reversed(term.args):
                    if arg not in seen:
                        seen.add(arg)
                        pending.append(arg)

    def contains(self, *ops: Op) -> bool:
        return any(self._ops >> op & 1 for op in ops)


def by_key(term: Term) -> int:
    return term.key


def _forget(table: "dict[object, ref[Term]]", identity: object, dead: "ref[Term]") -> None:
    if table.get(identity) is dead:
        del table[identity]


def _sort(op: Op, args: tuple[Term, ...], data: Any) -> Sort:
    if op is _SYMBOL:
        return _SYMBOL_SORTS.get(data.kind, Sort.VALUE)
    if op in _SORTED_BY_ARGUMENT:
        return args[_SORTED_BY_ARGUMENT[op]].sort
    return _SORTS.get(op, Sort.VALUE)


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

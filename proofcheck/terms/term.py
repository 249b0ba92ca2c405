"""The term: one immutable, interned node type.

Equal terms are the same object, so `is`, `==` and dictionaries cost nothing. Their hashes are
addresses, though: never let the order of a set of terms reach a result. Sort by `key`, which
depends on structure alone, or use a dictionary.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple
from weakref import ref
from zlib import crc32

from proofcheck.terms.ops import BINDERS, CONDITIONS, EVERY_OP, MOMENTS, OF_WHOLE_LAW, SETS, Op
from proofcheck.terms.tags import Tag


class Kind(Tag):
    """What a symbol was declared as. A function or family also has argument domains."""

    FIXED: Kind
    RANDOM: Kind
    EVENT: Kind
    FIELD: Kind
    SET: Kind
    FINITE_SET: Kind


class Name(NamedTuple):
    """Serials tell declarations of one spelling apart. Negative ones are the checker's own."""

    text: str
    kind: Kind
    serial: int = 0


class Sort(Tag):
    VALUE: Sort
    CONDITION: Sort
    SET: Sort


_RANDOM_KINDS = (Kind.RANDOM, Kind.EVENT, Kind.FIELD)
_SYMBOL_SORTS = {Kind.EVENT: Sort.CONDITION, Kind.SET: Sort.SET, Kind.FINITE_SET: Sort.SET}
_NUMBER, _SYMBOL = Op.NUMBER, Op.SYMBOL
_SORTED_BY_ARGUMENT = {Op.APPLY: 0, Op.CALL: 0, Op.IF: -1, Op.AT: -1}
_SORTS = dict.fromkeys(EVERY_OP, Sort.VALUE)
_SORTS |= dict.fromkeys(CONDITIONS, Sort.CONDITION) | dict.fromkeys(SETS, Sort.SET)
_IRREGULAR = {Op.SYMBOL, Op.BOUND, *BINDERS, *MOMENTS, *OF_WHOLE_LAW, *_SORTED_BY_ARGUMENT}
# By hand rather than a WeakValueDictionary, whose lookup would be the checker's largest cost.
_interned: dict[object, ref[Term]] = {}
# Most terms are made again soon after they are dropped, and finding one is quicker than making it.
_recent: deque[Term] = deque(maxlen=20_000)


class Term:
    """See `Op` for each shape's arguments and data."""

    __slots__ = (
        *("op", "args", "data", "key", "size", "loose", "random", "is_local", "sort"),
        *("_ops", "_symbols", "_parts", "__weakref__"),
    )

    op: Op
    args: tuple[Term, ...]
    data: Any
    key: int  # a hash of the structure, the same in every process
    size: int  # nodes, counted as a tree
    loose: int  # how many enclosing binders it needs
    random: bool  # whether its value depends on the outcome
    is_local: bool  # whether it mentions a name of the checker's own, as an opened binder's is
    sort: Sort
    _ops: int  # a bit for the shape of each subterm
    _symbols: tuple[Term, ...] | None
    _parts: list[Term] | None

    def __new__(cls, op: Op, args: tuple[Term, ...] = (), data: Any = None) -> Term:
        # flint hashes a rational by way of a Fraction, which is slow.
        identity = (int(data.p), int(data.q)) if op is _NUMBER else (op, args, data)
        known = _interned.get(identity)
        if known is not None and (term := known()) is not None:
            return term
        term = object.__new__(cls)
        term.op, term.args, term.data = op, args, data
        term._symbols = term._parts = None
        keys = [op, 0 if data is None else crc32(repr(data).encode())]
        size, ops, loose, random, is_local = 1, 1 << op, 0, False, False
        for arg in args:
            keys.append(arg.key)
            size += arg.size
            ops |= arg._ops
            random |= arg.random
            is_local |= arg.is_local
            if arg.loose > loose:
                loose = arg.loose
        term.key = hash(tuple(keys))
        term.size, term._ops, term.loose, term.random = size, ops, loose, random
        term.is_local, term.sort = is_local, _SORTS[op]
        if op in _IRREGULAR:
            term._amend()
        _interned[identity] = ref(term, partial(_forget, _interned, identity))
        _recent.append(term)
        return term

    def _amend(self) -> None:
        """For the shapes whose properties are not simply those of their arguments together."""
        op, args, data = self.op, self.args, self.data
        if op is _SYMBOL:
            self.size, self._ops = 1, 1 << op
            self.random = data.kind in _RANDOM_KINDS
            self.sort = _SYMBOL_SORTS.get(data.kind, Sort.VALUE)
            self.is_local |= data.serial < 0
        elif op is Op.BOUND:
            self.loose = data + 1
        elif op in BINDERS:
            self.loose = max([args[-1].loose - 1, *(arg.loose for arg in args[:-1])])
        elif op in MOMENTS:
            givens = args[-1].args
            self.random = any(given.op is Op.VALUE and given.args[1].random for given in givens)
        elif op is Op.CALL:
            self.random = args[0].random
        elif op in OF_WHOLE_LAW:
            self.random = False
        if op in _SORTED_BY_ARGUMENT:
            self.sort = args[_SORTED_BY_ARGUMENT[op]].sort

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        if self.op is Op.SYMBOL:
            return str(self.data.text)
        parts = [*map(repr, self.args), *([] if self.data is None else [str(self.data)])]
        return parts[0] if self.op is Op.NUMBER else f"{self.op.name}({', '.join(parts)})"

    def with_args(self, args: tuple[Term, ...] | list[Term]) -> Term:
        return Term(self.op, tuple(args), self.data)

    @property
    def symbols(self) -> tuple[Term, ...]:
        """Its symbols in order of appearance, each after those that its domains mention."""
        if self._symbols is None:
            found: list[Term] = []
            for arg in self.args:
                found += arg.symbols
            self._symbols = tuple(dict.fromkeys(found))
        return (*self._symbols, self) if self.op is _SYMBOL else self._symbols

    @property
    def is_function(self) -> bool:
        """Whether it is the bare symbol of a function or a family."""
        return self.op is _SYMBOL and len(self.args) > 1

    def subterms(self) -> Iterator[Term]:
        """Each distinct subterm, parents first. Domains of symbols are not entered.

        Those under a binder may be `loose`.
        """
        if self._parts is None:
            seen, pending, found = {self}, [self], []
            while pending:
                found.append(term := pending.pop())
                if term.op is not _SYMBOL:
                    for arg in reversed(term.args):
                        if arg not in seen:
                            seen.add(arg)
                            pending.append(arg)
            self._parts = found[1:]  # without itself, so that it is freed when it is dropped
        return chain((self,), self._parts)

    def subterms_and_domains(self) -> Iterator[Term]:
        """Its subterms, and then those of its symbols' domains. One may come more than once."""
        domains = (domain for symbol in self.symbols for domain in symbol.args)
        return (part for root in (self, *domains) for part in root.subterms())

    def contains(self, *ops: Op) -> bool:
        return self._ops & _bits(ops) != 0


@cache
def _bits(ops: tuple[Op, ...]) -> int:
    return sum(1 << op for op in set(ops))


by_key: Callable[[Term], int] = attrgetter("key")


def _forget(table: dict[object, ref[Term]], identity: object, dead: ref[Term]) -> None:
    if table.get(identity) is dead:
        del table[identity]

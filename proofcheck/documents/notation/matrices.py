"""Matrix algebra is never read as if of numbers. But a determinant, a trace or a quadratic form
is one number, which the arithmetic around it may treat as an unknown."""

from collections.abc import Sequence

from proofcheck.documents.notation.items import (
    TRANSPOSE,
    Group,
    Item,
    Name,
    levels,
    names_in,
    split,
)
from proofcheck.documents.notation.operators import has_separator, operator_of
from proofcheck.documents.notation.vocabulary import Role, Vocabulary

_MATRIX_WORDS = frozenset({"tr", "Tr", "trace", "det", "diag", "vec", "rank", "rk"})
_MATRIX_SIGNS = frozenset(
    {
        TRANSPOSE,
        r"\begin",
        r"\matrix",
        r"\det",
        r"\otimes",
        r"\nabla",
        r"\odot",
        r"\vec",
    }
)


def is_matrix_notation(level: Sequence[Item], place: int) -> bool:
    item = level[place]
    if not isinstance(item, Name):
        return item.text in _MATRIX_SIGNS
    is_operator = operator_of(item) or (item.call and has_separator(item.call))
    is_bold = item.stem.startswith((r"\vec", r"\mathbf")) or r"{\mathbf" in item.stem
    is_before_name = any(isinstance(other, Name) for other in level[place + 1 : place + 2])
    is_transposed = item.primes and item.is_capital and not item.call and is_before_name  # X'X
    return bool(item.stem in _MATRIX_WORDS or (is_bold and not is_operator) or is_transposed)


def shows_matrices(items: Sequence[Item]) -> bool:
    return any(is_matrix_notation(level, at) for level in levels(items) for at in range(len(level)))


def number_at(level: Sequence[Item], place: int, vocabulary: Vocabulary) -> int | None:
    """Where such a number ends, if one begins at `place`."""
    item = level[place]
    if isinstance(item, Name) and item.stem in ("tr", "Tr", "trace", "det") and item.call:
        return place + 1
    if isinstance(item, Group) and item.text == r"\lvert\rvert":
        return place + 1 if has_matrix(item.items, vocabulary) else None
    if item.text == "|":
        end = next((at for at in range(place + 1, len(level)) if level[at].text == "|"), place)
        is_opener = sum(other.text == "|" for other in level[:place]) % 2 == 0
        return end + 1 if is_opener and has_matrix(level[place + 1 : end], vocabulary) else None
    if not (_is_transposed(level, place) and _is_vector(item, vocabulary)):
        return None
    for end in range(place + 2, len(level)):
        if level[end].kind in ("SIGN", "RELATION", "COMMA", "BAR"):
            break
        is_script = level[end - 1].kind == "MARK"
        if not is_script and _is_vector(level[end], vocabulary):
            return None if _is_transposed(level, end) else end + 1
    return None


def has_matrix(items: Sequence[Item], vocabulary: Vocabulary) -> bool:
    """Or a set, whose size is one number too."""
    roles = map(vocabulary.role, names_in(items))
    return shows_matrices(items) or any(role in (Role.MATRIX, Role.ABSTRACT) for role in roles)


def _is_transposed(level: Sequence[Item], place: int) -> bool:
    return place + 1 < len(level) and level[place + 1].text == TRANSPOSE


def _is_vector(item: Item, vocabulary: Vocabulary) -> bool:
    """Small letters are columns, and so is a sum of products that end in one."""
    if isinstance(item, Group) and item.text == "()":
        terms = [term for term in split(item.items, "+", "-") if term]
        return any(_is_vector(term[-1], vocabulary) for term in terms) and not any(
            term[-1].text == TRANSPOSE for term in terms
        )
    is_small = isinstance(item, Name) and item.letter.islower() and not item.call
    return is_small and isinstance(item, Name) and vocabulary.role(item) is Role.MATRIX

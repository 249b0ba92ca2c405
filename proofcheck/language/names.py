"""Names as they are written: with accents, subscripts, primes and stars, or run together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proofcheck.language.pieces import ANY_BRACKETS, Pieces, cut, is_run_of_letters
from proofcheck.language.scope import Broken, Builtin, Definition, Meaning, Scope, is_function
from proofcheck.language.spellings import ACCENTS, GREEK
from proofcheck.language.syntax import Node, ReadError, phrase, quoted, sole_piece, suggestion
from proofcheck.language.types import is_undecided
from proofcheck.terms.span import Span
from proofcheck.terms.term import Sort, Term

USUALLY_INTEGERS = frozenset("ijklmn")
_MOST_DECORATIONS = 8
_MOST_SUGGESTED = 200
_ADVICE = {
    "...": r"`...` stands only in a range such as `{1, ..., n}`: write a sum as `\sum_{i=1}^n`",
    "by": "`by` needs a whole claim before it and the names of reasons after it",
    "otherwise": "`otherwise` belongs in the last row of a `cases` environment",
    **dict.fromkeys(
        ("sup", r"\sup", r"\inf"), "suprema and infima are not supported: use max or min"
    ),
}


class Undeclared(ReadError):
    def __init__(self, word: Node, message: str, name: str) -> None:
        super().__init__(word.span, message)
        self.name = name  # for a run of letters, the one that is to blame


class _Written(NamedTuple):
    """A word and all that follows it which might belong to its name."""

    word: Node
    subscripts: list[tuple[Node, Node]]  # the underscore, and what follows it
    marks: list[Node]

    def text(self, subscripts: int, marks: int) -> str:
        lowered = [f"_{_subscript_text(part)}" for _, part in self.subscripts[:subscripts]]
        return "".join([self.word.text, *lowered, *(mark.text for mark in self.marks[:marks])])

    @property
    def full_text(self) -> str:
        return self.text(len(self.subscripts), len(self.marks))

    def rest(self, subscripts: int, marks: int) -> list[Node]:
        return [
            *(part for pair in self.subscripts[subscripts:] for part in pair),
            *self.marks[marks:],
        ]


def _spelling(node: Node) -> str:
    inside = "".join(map(_spelling, node.parts))
    if node.kind != "group":
        return node.text or inside
    return inside if node.text == "{}" else f"({inside})"


def _subscript_text(node: Node) -> str:
    text = _spelling(node)
    return text if text.isalpha() or text.isdecimal() else f"{{{text}}}"


def _take_written(pieces: Pieces) -> _Written:
    word = pieces.take()
    if word.text in ACCENTS and pieces.at_operand():
        under = pieces.take()
        if (
            under.kind == "WORD"
            and len(under.text) > 1
            and not (under.whole or under.text in GREEK)
        ):
            under, rest = cut(under, 1)
            pieces.put_back(rest)
        text = f"{word.text}{{{_spelling(under)}}}"
        word = Node("WORD", text, word.span.through(under.span), (under,), word.spaced, True)
    if pieces.at("^") and pieces.peek(2).text == "_" and pieces.peek(1).kind in ("NUMBER", "group"):
        power = [pieces.take(), pieces.take()]  # `X^2_i` is `X_i^2`
        subscript = [pieces.take(), *([pieces.take()] if pieces else [])]
        pieces.put_back(*subscript, *power)
    written = _Written(word, [], [])
    for _ in range(_MOST_DECORATIONS):
        if pieces.at("'", "^*"):
            written.marks.append(pieces.take())
        elif pieces.at("_") and pieces.peek(1).kind in ("WORD", "NUMBER", "group"):
            written.subscripts.append((pieces.take(), pieces.take()))
        else:
            break
    return written


def take_new_name(pieces: Pieces) -> Node:
    """The whole of a name that is being introduced, as one word."""
    first = pieces.next
    if first.kind != "WORD" or first.text == "...":
        raise ReadError(first.span, f"expected a name, but found {quoted(first.text)}")
    text = _take_written(pieces).full_text
    return Node(
        "WORD", text, pieces.since(first), (), first.spaced, first.whole or text != first.text
    )


def bare_name(node: Node) -> Node | None:
    """The name that the phrase consists of, if it is nothing more."""
    if node.kind != "run" or node.parts[0].kind != "WORD" or node.parts[0].text == "...":
        return None
    pieces = Pieces(node.parts)
    name = take_new_name(pieces)
    return None if pieces else name


def require_name(node: Node) -> Node:
    name = bare_name(node)
    if name is None:
        raise ReadError(node.span, "expected a name here")
    return name


def _readings(written: _Written, scope: Scope) -> Iterator[tuple[str, list[Node]]]:
    """Each name that the text may begin with, longest first, and the pieces left over."""
    for marks in range(len(written.marks), -1, -1):
        for subscripts in range(len(written.subscripts), -1, -1):
            yield written.text(subscripts, marks), written.rest(subscripts, marks)
    if written.subscripts and is_run_of_letters(written.subscripts[0][1], scope):
        letter, others = cut(written.subscripts[0][1], 1)  # `p_ax` is `p_a x`
        yield f"{written.word.text}_{letter.text}", [others, *written.rest(1, 0)]


def _resolve(written: _Written, scope: Scope) -> tuple[str, Meaning, list[Node]] | None:
    for text, rest in _readings(written, scope):
        meaning = scope.find(text)
        # A Greek gamma is a name like any other; the function is `gamma` or `\Gamma`.
        if meaning and not (text == "gamma" and written.word.whole and not scope.own(text)):
            return text, meaning, rest
    return None


def take_name(pieces: Pieces, scope: Scope) -> tuple[Node, Term | Builtin | Definition]:
    """The longest name in scope at the cursor. Of a run of letters, that is the first letter."""
    word = pieces.next
    meaning = scope.own(word.text)
    if meaning and pieces.peek(1).kind != "MARK":
        pieces.take()
    else:
        word, meaning = _take_decorated(pieces, scope)
    if isinstance(meaning, Broken):
        raise ReadError(word.span, f"`{word.text}` has no meaning: see the error {meaning.place}")
    return word, meaning


def meaning_at(pieces: Pieces, scope: Scope) -> Meaning:
    """Of the name that begins at the cursor, without moving it."""
    window = [pieces.peek(place) for place in range(2 * _MOST_DECORATIONS)]
    return take_name(Pieces([piece for piece in window if piece.kind != "END"]), scope)[1]


def _take_decorated(pieces: Pieces, scope: Scope) -> tuple[Node, Meaning]:
    written = _take_written(pieces)
    word = written.word
    if found := _resolve(written, scope):
        text, meaning, rest = found
        span = word.span if text == word.text else pieces.since(word)
        pieces.put_back(*rest)
        is_letter = isinstance(meaning, Builtin) and meaning.is_function and len(text) == 1
        if is_letter and not pieces.at(*ANY_BRACKETS, "_", "^"):
            raise _undeclared(written, (), scope)  # an event B, rather than the beta function
        _refuse_frozen_index(text, span, scope)
        pieces.last = word._replace(text=text, span=span)
        return pieces.last, meaning
    pieces.put_back(*written.rest(0, 0))
    if word.text.startswith(r"\bar{") and _is_complement(word.parts[0], scope):
        under = word.parts[0]
        complement = Node("complement", "", word.span, (phrase("run", [under]),))
        return word, Builtin(lambda context, *_: context.term(complement), is_function=False)
    unknown = _unknown_letters(written, pieces, scope)
    if unknown or word.whole or len(word.text) == 1:
        raise _undeclared(written, unknown, scope)
    letters = []
    while len(word.text) > 1:
        letter, word = cut(word, 1)
        letters.append(letter)
    pieces.put_back(*letters, word)
    return take_name(pieces, scope)


def _refuse_frozen_index(name: str, span: Span, scope: Scope) -> None:
    r"""A name declared as `a_n` would be the same in every term of `\sum_n a_n`."""
    stem, _, index = name.rpartition("_")
    is_index = stem and (index in USUALLY_INTEGERS or index == "t")
    if is_index and index in scope.local and name not in scope.local:
        advice = f"declare or define `{stem}` as a function of `{index}`"
        raise ReadError(span, f"`{name}` is one name, which does not vary with `{index}`: {advice}")


def _is_complement(under: Node, scope: Scope) -> bool:
    """Whether a bar that makes no declared name could stand over an event."""
    inner = sole_piece(under.parts[0]) if under.parts else under
    meaning = scope.own(inner.text)
    is_number = (
        isinstance(meaning, Term) and meaning.sort is Sort.VALUE and not is_undecided(meaning)
    )
    return inner.kind != "WORD" or (meaning is not None and not is_number)


def _unknown_letters(written: _Written, pieces: Pieces, scope: Scope) -> list[str]:
    if written.word.whole:
        return []
    *leading, last = list(written.word.text)
    unknown = [letter for letter in leading if not _is_factor(scope.own(letter))]
    found = _resolve(written._replace(word=written.word._replace(text=last)), scope)
    # A built-in letter ends a run only where it is plainly meant: `xe^x`, `nP(A)`.
    meant = pieces.at("^") if last == "e" else pieces.at(*ANY_BRACKETS)
    if found is None or (isinstance(found[1], Builtin) and not meant):
        unknown.append(last)
    return list(dict.fromkeys(unknown))


def _is_factor(meaning: Meaning | None) -> bool:
    return meaning is not None and not is_function(meaning)


def _undeclared(written: _Written, unknown: Sequence[str], scope: Scope) -> Undeclared:
    word, name = written.word, written.full_text
    if name in _ADVICE:
        return Undeclared(word, _ADVICE[name], name)
    is_command = word.text.startswith("\\") and "{" not in word.text
    message = f"{quoted(name)} is not {'a known command' if is_command else 'declared'}"
    latest = list(scope.declared)[-_MOST_SUGGESTED:]
    known = [*scope.local, *latest, *(n for n in scope.builtins if len(n) > 1)]
    is_product = (
        len(unknown) == 1
        and not scope.own(unknown[0])
        and len(set(word.text)) > 1
        and word.text.isalpha()
    )
    near = suggestion(name, known if len(name) == 1 else [n for n in known if len(n) > 1])
    if near:
        message += near
    elif is_product:
        message += f", and is not a product either, since `{unknown[0]}` is not declared"
    elif not is_command:
        message += "; introduce it with `fix`, `random` or `let`"
    return Undeclared(word, message, unknown[0] if is_product else name)

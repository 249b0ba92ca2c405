"""A formula as nested items: signs, brackets, and names with all that belongs to them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.language import limits
from proofcheck.language.pieces import cut
from proofcheck.language.scope import Scope
from proofcheck.language.spellings import ACCENTS, GREEK
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.span import Span

NOWHERE = Span(1, 1, 1, 1)
_TRIGONOMETRY = "sin|cos|tan|cot|sec|csc|arctan|sinh|cosh|tanh"
_FUNCTION_WORD = re.compile(
    rf"\\?(?:exp|log|ln|{_TRIGONOMETRY}|(?:arg)?[mM](?:in|ax)|sgn|sign|lim)"
)
_NAME_WORD = re.compile(
    "[Vv]ar|[Cc]ov|[Cc]orr|Pr|Po|KL|SD|SE|[ERT]SS|[MS]S[A-Z]|R?MSE|[TF][PN]R?|[AB]IC|IQR"
)
_ARGUMENTS = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1}
_STACKED = (r"\choose", r"\over")
_FONT = re.compile(r"\\math\w+\{(?!1\})")
_CONSTANT_SETS = (r"\mathbb{R}", r"\mathbb{Z}", r"\mathbb{N}")
_TRANSPOSES = ("T", r"\top", r"\intercal", r"\dagger")
TRANSPOSE = r"\transpose"
_PLAINER = {TRANSPOSE: "^T ", r"\Vert": "||", **dict.fromkeys((r"\mid", r"\lvert", r"\rvert"), "|")}


@dataclass
class Group:
    opener: Node
    items: list["Item"]
    closer: Node
    is_argument: bool = False  # of a command or a script

    kind = "group"

    @property
    def text(self) -> str:
        return self.opener.text + self.closer.text

    @property
    def span(self) -> Span:
        return self.opener.span.through(self.closer.span)


@dataclass
class Name:
    stem: str  # with its accent and font, as the proof language spells it
    span: Span
    subscript: list["Item"] = field(default_factory=list)
    upper_index: list["Item"] = field(default_factory=list)  # the `i` of `x^{(i)}`
    marks: str = ""  # a star, or a word in the superscript
    primes: int = 0
    call: Group | None = None  # the bracket that follows, which may or may not hold arguments
    is_apart: bool = False  # a thin space stands before that bracket
    is_upright: bool = False

    kind = "name"

    @property
    def text(self) -> str:
        """All but its primes and its bracket."""
        if not (self.subscript or self.upper_index):
            return self.stem + self.marks
        lower = spelling(self.subscript)
        lower = lower if lower.isalpha() or lower.isdecimal() else f"{{{lower}}}"
        upper = f"^({spelling(self.upper_index)})" if self.upper_index else ""
        return self.stem + (f"_{lower}" if self.subscript else "") + upper + self.marks

    @property
    def letter(self) -> str:
        """The stem without its accent or font."""
        return self.stem.rstrip("}").rpartition("{")[2]

    @property
    def is_capital(self) -> bool:
        return len(self.letter) == 1 and self.letter.isupper()

    @property
    def is_word(self) -> bool:
        return len(self.letter) > 1 and self.letter not in GREEK


Item = Node | Group | Name


def token(kind: str, text: str, span: Span = NOWHERE) -> Node:
    return Node(kind, text, span, (), False, True)


def grouped(brackets: Sequence[str], items: Sequence[Item], is_argument: bool = False) -> Group:
    first, last = (items[0].span, items[-1].span) if items else (NOWHERE, NOWHERE)
    opener, closer = token("OPEN", brackets[0], first), token("CLOSE", brackets[1], last)
    return Group(opener, list(items), closer, is_argument)


def spelling(items: Sequence[Item]) -> str:
    return "".join(map(_spelt, items))


def _spelt(item: Item) -> str:
    if isinstance(item, Group):
        return _spelt(item.opener) + spelling(item.items) + _spelt(item.closer)
    if isinstance(item, Name):
        return item.text + "'" * item.primes + (_spelt(item.call) if item.call else "")
    return _PLAINER.get(item.text, item.text)


def everything(items: Sequence[Item]) -> list[Item]:
    """Each item, and then what is inside it."""
    found, pending = [], list(reversed(items))
    while pending:
        found.append(item := pending.pop())
        if type(item) is Group:
            pending += reversed(item.items)
        elif type(item) is Name:
            pending += [item.call] if item.call else ()
            pending += (*item.subscript, *item.upper_index)[::-1]
    return found


def levels(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    yield items
    yield from (item.items for item in everything(items) if isinstance(item, Group))


def names_in(items: Sequence[Item]) -> Iterator[Name]:
    """Not those in the subscripts of other names, nor the c of a complement."""
    for place, item in enumerate(items):
        if isinstance(item, Name):
            yield item
            yield from names_in(item.call.items if item.call else ())
        elif isinstance(item, Group) and not (
            place and items[place - 1].text == "^" and spelling(item.items) in ("c", "C")
        ):
            yield from names_in(item.items)


def split(items: Sequence[Item], *separators: str) -> list[list[Item]]:
    sections: list[list[Item]] = [[]]
    for item in items:
        if isinstance(item, Node) and item.text in separators:
            sections.append([])
        else:
            sections[-1].append(item)
    return sections


def sole_name(items: Sequence[Item]) -> Name | None:
    return items[0] if len(items) == 1 and isinstance(items[0], Name) else None


def nested(tokens: Sequence[Node]) -> list[Node]:
    """Each pair of brackets as one `group`, whose parts include them."""
    stack: list[list[Node]] = [[]]
    for each in tokens:
        if each.kind == "OPEN":
            stack.append([each])
            if len(stack) > limits.BRACKET_DEPTH:
                raise ReadError(each.span, "its brackets nest too deeply")
        elif each.kind == "CLOSE" and len(stack) > 1:
            parts = (*stack.pop(), each)
            span = parts[0].span.through(each.span)
            stack[-1].append(Node("group", parts[0].text + each.text, span, parts, parts[0].spaced))
        else:
            stack[-1].append(each)
    return [each for level in stack for each in level]  # the parser reports what is unclosed


class ItemReader:
    """Reads scripts and arguments as TeX does, one character or group each."""

    def __init__(self, text: str, declared: Scope) -> None:
        self._text, self._declared = text, declared
        self._depth = 0

    def items(self, nodes: Sequence[Node]) -> list[Item]:
        rest = [piece for node in nodes for piece in self._letters(node)][::-1]
        found: list[Item] = []
        self._depth += 1
        if self._depth > limits.BRACKET_DEPTH:
            raise ReadError(NOWHERE, "it is nested too deeply")
        while rest:
            found += self._next(rest)
        self._depth -= 1
        return found

    def _letters(self, word: Node) -> Iterator[Node]:
        """A run of letters is a product, unless it is plainly a word."""
        is_keyword = word.text in ("in", "or", "if") and self._source(word) == word.text
        if word.kind != "WORD" and not (is_keyword and not word.whole):
            yield word
            return
        text = word.text
        is_applied = self._text[word.span.end_column - 1 :].startswith(("(", "[", r"\left"))
        is_word = (
            _FUNCTION_WORD.fullmatch(text)
            or _NAME_WORD.fullmatch(text)
            or self._declared.own(text)
            or re.fullmatch(r"[A-Za-z][a-z]*[aeiou][a-z]*(?<=\w{4})", text)
            or (is_applied and re.fullmatch("[A-Z][a-z]{2,}", text))
        )
        word = word._replace(kind="WORD")
        while len(word.text) > 1 and not (word.whole or is_word or word.text.isdecimal()):
            digits = re.match(r"\d+", word.text)
            head, word = cut(word, digits.end() if digits else 1)
            yield head._replace(kind="NUMBER") if digits else head
        yield word

    def _source(self, node: Node) -> str:
        return self._text[node.span.column - 1 : node.span.end_column - 1]

    def _next(self, rest: list[Node]) -> list[Item]:
        node = rest.pop()
        if node.kind == "group":
            group = self._group(node)
            has_script = bool(rest) and rest[-1].text in ("^", "_", "!")
            is_stacked = any(item.text in _STACKED for item in group.items)
            if group.text != "{}" or is_stacked:
                return [grouped("()", [group])] if group.text == "{}" else [group]
            if len(node.parts) == 3 or (len(group.items) == 1 and not has_script):
                rest += (
                    list(node.parts[1:-1])[::-1]
                    if len(node.parts) != 3
                    else [*self._letters(node.parts[1])][::-1]
                )
                return []
            return [grouped("()", group.items)] if has_script and group.items else group.items
        if node.text in ("^", "_") and rest:
            script = self._argument(rest)
            if node.text == "^" and self._is_transpose(script):
                return [token("WORD", TRANSPOSE, script.span)]
            return [node, script]
        if node.text in _ARGUMENTS:
            option = [self._group(rest.pop())] if rest and rest[-1].text == "[]" else []
            count = _ARGUMENTS[node.text]
            return [node, *option, *(self._argument(rest) for _ in range(count) if rest)]
        if node.kind == "WORD" and _FUNCTION_WORD.fullmatch(node.text):
            word = "\\" + node.text.lstrip("\\").lower()
            return [
                node._replace(text=word),
                *([self._argument(rest)] if rest and rest[-1].text == "{}" else []),
            ]
        if node.kind == "WORD" and (_is_letter(node.text) or node.text in ACCENTS):
            return self._name(node, rest)
        return [node]

    def _group(self, node: Node) -> Group:
        return Group(node.parts[0], self.items(node.parts[1:-1]), node.parts[-1])

    def _argument(self, rest: list[Node]) -> Group:
        node = rest.pop()
        if node.text == "{}":
            group = self._group(node)
            if any(item.text in _STACKED for item in group.items):
                return grouped("{}", [grouped("()", [group])], True)
            group.is_argument = True
            return group
        if node.kind == "NUMBER" and len(node.text) > 1:
            node, others = cut(node, 1)
            rest.append(others)
        count = _ARGUMENTS.get(node.text, node.text in ACCENTS)
        return grouped("{}", self.items([node, *(rest.pop() for _ in range(count) if rest)]), True)

    def _is_transpose(self, script: Group) -> bool:
        return spelling(script.items).lstrip("-") in _TRANSPOSES and not self._declared.own("T")

    def _name(self, word: Node, rest: list[Node]) -> list[Item]:
        name = Name(
            word.text.removeprefix("\\")
            if word.text[1:].isalpha() and word.text not in ACCENTS
            else word.text,
            word.span,
            is_upright=self._source(word).startswith((r"\mathrm", r"\op", r"\text")),
        )
        is_change = (
            word.text == "Delta"
            and rest
            and rest[-1].kind == "WORD"
            and _is_letter(rest[-1].text)
            and rest[-1].text != "d"
        )
        if is_change:  # `\Delta x` is one name
            changed = rest.pop()
            name.stem, name.span = rf"\Delta{{{changed.text}}}", word.span.through(changed.span)
        if word.text in ACCENTS:
            under = self._argument(rest) if rest else grouped("{}", [])
            inner = sole_name(under.items)
            if inner is None or inner.call:
                return [word, under]
            name = inner
            name.stem, name.span = f"{word.text}{{{inner.stem}}}", word.span.through(under.span)
        power: list[Item] = []
        while rest and rest[-1].kind == "MARK" and rest[-1].text in ("_", "^", "'", "^*"):
            mark = rest.pop()
            script = self._argument(rest) if mark.text in "_^" and rest else None
            if mark.text == "_" and script and not name.subscript:
                name.subscript = script.items
            elif mark.text == "'":
                name.primes += 1
            elif mark.text == "^*":
                name.marks += "^*"
            elif script and mark.text == "^" and self._is_transpose(script):
                power.append(token("WORD", TRANSPOSE, script.span))
            elif not (script and mark.text == "^" and _took_superscript(name, script, rest)):
                power += [mark, script] if script else [mark]
            name.span = name.span.through((script or mark).span)
        is_operator = name.letter in ("E", "P", "Pr", "I") or name.is_word
        brackets = ("()", "[]", *([r"\{\}"] * is_operator))
        if rest and rest[-1].text in brackets and not power:
            between = self._text[name.span.end_column - 1 : rest[-1].span.column - 1]
            name.is_apart = bool(re.search(r"\\[,;: ]", between))
            name.call = self._group(rest.pop())
            name.span = name.span.through(name.call.span)
        return [name, *power]


def _took_superscript(name: Name, script: Group, rest: Sequence[Node]) -> bool:
    """Whether it is part of the name, and not a power."""
    only = script.items[0] if len(script.items) == 1 else None
    is_inverse = spelling(script.items) == "-1" and name.letter in ("f", "g", "h", "F", "G", "Phi")
    if isinstance(only, Group) and only.text == "()" and len(only.items) == 1 and name.stem != "e":
        name.upper_index = only.items
    elif isinstance(only, Name) and (only.is_word or (only.is_upright and only.stem not in "cC")):
        name.marks += f"^{only.text}"
    elif is_inverse and rest and rest[-1].text == "()":
        name.marks += "^{-1}"
    else:
        return False
    return True


def _is_letter(word: str) -> bool:
    if word in (*_CONSTANT_SETS, r"\mathbb{I}", "otherwise", "when"):
        return False
    return (
        word in (r"\Pr", r"\det", r"\arccos", r"\arcsin")
        or not word.startswith("\\")
        or bool(_FONT.match(word))
    )

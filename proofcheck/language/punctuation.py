"""Tokens whose role depends on their surroundings, settled so that the grammar needs no lookahead.

Each bracket is settled by itself. Until the end, a settled bracket is one `group` among the tokens.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from proofcheck.language import limits
from proofcheck.language.bars import ENDS_OPERAND, STARTS_OPERAND, pair_bars
from proofcheck.language.spellings import BRACKET_PAIRS
from proofcheck.language.syntax import Node, ReadError, is_sum, phrase, split_at

_WITHIN_OPERAND = ENDS_OPERAND | STARTS_OPERAND | {"SIGN", "TIMES", "SET_OPERATOR"}
_WITHIN_CONDITIONS = _WITHIN_OPERAND | {"COMMA", "RELATION", "NOT", "AND", "OR"}
_LAW_SIGNS = ("~", r"\perp", r"\mid")
_JOINED = {
    ("not", "in"): ("RELATION", "notin"),
    ("not", "="): ("RELATION", "!="),
    (r"\perp", r"\perp"): ("RELATION", r"\perp"),
    **{
        (first, prefix + second): ("WORD", rf"\arg{second}")
        for first in ("arg", r"\arg")
        for prefix in ("", "\\")
        for second in ("min", "max")
    },
}
_KEYWORDS = frozenset({"in", "and", "or", "not", "if", "else", "for", "union", "subset"})
# A bracket with none of these in it needs no settling.
_SETTLED_HERE = frozenset({"ALIGN", "ELLIPSIS", "BAR", "QUANTIFIER", "RELATION", "NOT"})
_KIND = attrgetter("kind")


def settle(tokens: Sequence[Node]) -> list[Node]:
    """The tokens of one statement, as the grammar's terminals."""
    if len(tokens) > limits.STATEMENT_TOKENS:
        message = f"a statement may have at most {limits.STATEMENT_TOKENS} symbols"
        raise ReadError(tokens[0].span, message)
    levels: list[list[Node]] = [[]]
    for token in _joined(tokens):
        if token.kind == "OPEN":
            if len(levels) > limits.BRACKET_DEPTH:
                raise _too_deep(token)
            levels.append([token])
        elif token.kind == "CLOSE":
            if len(levels) == 1:
                raise ReadError(token.span, f"`{token.text}` closes no bracket")
            opener, *inside = levels.pop()
            if token.text not in BRACKET_PAIRS[opener.text]:
                raise ReadError(token.span, f"`{token.text}` does not close the `{opener.text}`")
            levels[-1].append(phrase("group", [opener, *_bracket(inside, opener.text), token]))
        else:
            levels[-1].append(token)
    if len(levels) > 1:
        raise ReadError(levels[-1][0].span, f"this `{levels[-1][0].text}` is never closed")
    return _flattened(_outermost(levels[0]))


def _flattened(level: Sequence[Node]) -> list[Node]:
    """Bars have become brackets by now, so the depth is known only here."""
    flat, pending, depth = [], list(reversed(level)), 0
    while pending:
        token = pending.pop()
        kind = token.kind
        if kind == "group":
            pending += reversed(token.parts)
            continue
        flat.append(token)
        depth += (kind == "OPEN") - (kind == "CLOSE")
        if depth > limits.BRACKET_DEPTH:
            raise _too_deep(token)
    return flat


def _too_deep(opener: Node) -> ReadError:
    return ReadError(opener.span, f"brackets may nest at most {limits.BRACKET_DEPTH} deep")


def _joined(tokens: Sequence[Node]) -> list[Node]:
    joined: list[Node] = []
    for token in tokens:
        if token.kind == "ERROR":
            raise ReadError(token.span, token.text)
        last = joined[-1] if joined else token
        if joined and (last.text, token.text) in _JOINED:
            kind, text = _JOINED[last.text, token.text]
            joined[-1] = Node(kind, text, last.span.through(token.span), (), last.spaced, True)
            continue
        if token.text == "!=" and _may_be_factorial(last, token):
            advice = "add a space, as in `n! = 1` or `n != 1`"
            raise ReadError(token.span, f"`!=` could begin with a factorial here: {advice}")
        joined.append(token)
    return joined


def _may_be_factorial(before: Node, sign: Node) -> bool:
    typed_plainly = sign.span.column == before.span.end_column == sign.span.end_column - 2
    return typed_plainly and not sign.spaced and before.kind in ENDS_OPERAND


def _outermost(level: list[Node]) -> list[Node]:
    level = _with_evaluations(_without_alignment(level))
    if level and level[-1].kind == "PERIOD":
        level.pop()
    # Only `Y | X ~ law` and `X \perp Y | Z` have a lone bar here, and each hypothesis may have one.
    paired: list[Node] = []
    start = 0
    about_laws = any(token.text in ("~", r"\perp") for token in level)
    for end, token in enumerate([*level, None]):
        if token is None or token.kind in ("COMMA", "AND", "OR", "IMPLIES", "IFF"):
            paired += pair_bars(level[start : end + 1], may_condition=about_laws)
            start = end + 1
    return _quantifiers_and_laws(paired)


def _bracket(level: list[Node], opener: str) -> list[Node]:
    if len(level) == 1 and level[0].text in _KEYWORDS:
        return [level[0]._replace(kind="WORD")]  # as in `E_{in}`
    if _SETTLED_HERE.isdisjoint(map(_KIND, level)) and opener != r"\begin{cases}":
        return level
    level = _rows(level) if opener == r"\begin{cases}" else _without_alignment(level)
    level = _with_evaluations(level)
    may_condition = opener in ("(", "[", "{", r"\{") and all(t.text != r"\mid" for t in level)
    return _quantifiers_and_laws(pair_bars(level, may_condition))


def _neighbours(level: Sequence[Node]) -> Iterator[tuple[str, Node, str]]:
    """Each token, between the kinds of those beside it."""
    kinds = ["", *(token.kind for token in level), ""]
    return zip(kinds, level, kinds[2:], strict=False)


def _without_alignment(level: list[Node]) -> list[Node]:
    kept = []
    for before, token, after in _neighbours(level):
        between_operands = before in ENDS_OPERAND and after in STARTS_OPERAND
        if token.kind == "ELLIPSIS":
            kind, text = ("SEPARATOR", "..") if between_operands else ("WORD", "...")
            kept.append(token._replace(kind=kind, text=text, whole=True))
        elif token.kind != "ALIGN":
            kept.append(token)
        elif between_operands:
            message = f"`{token.text}` only aligns rows, beside a relation: write `and` or `*`"
            raise ReadError(token.span, message)
    return kept


def _with_evaluations(level: list[Node]) -> list[Node]:
    r"""`x^2 \Big|_a^b` as `\left. x^2 \right|_a^b`, where one product stands before the bar."""
    settled: list[Node] = []
    for place, token in enumerate(level):
        if token.kind != "BAR" or _text_at(level, place + 1) != "_":
            settled.append(token)
            continue
        start = _operand_end(settled, len(settled) - 1, step=-1) + 1
        operand = settled[start:]
        if not operand or is_sum(operand):
            raise ReadError(token.span, "it is unclear what is evaluated: write `[F(x)]_a^b`")
        opener = Node("OPEN", r"\left.", operand[0].span)
        closer = token._replace(kind="CLOSE", text=r"\rvert")
        settled[start:] = [phrase("group", [opener, *operand, closer])]
    return settled


def _rows(level: list[Node]) -> list[Node]:
    r"""The inside of a `cases` environment as `value & condition \\ value & condition`."""
    kept: list[Node] = []
    for token in level:
        after_tab = bool(kept) and kept[-1].text == "&"
        if after_tab and token.text in ("if", "for", "when"):
            continue
        if after_tab and token.text in ("otherwise", "else"):
            token = token._replace(kind="WORD", text="otherwise")
        if token.kind == "ALIGN":
            if kept and kept[-1].text in (",", ".", ";"):
                kept.pop()
            token = token._replace(kind="SEPARATOR")
        kept.append(token)
    while kept and kept[-1].text in (",", ".", ";", "\\\\"):
        kept.pop()
    return kept


def _quantifiers_and_laws(level: list[Node]) -> list[Node]:
    place = len(level)
    while (place := place - 1) >= 0:
        if level[place].kind == "QUANTIFIER":
            _ensure_colon(level, place)
        elif level[place].kind == "NOT":
            _bracket_complement(level, place)
        elif level[place].text == "~":
            place = _join_conditions_of_law(level, place)
        elif level[place].text == r"\perp":
            _join_conditions_of_independence(level, place)
    return level


def _bracket_complement(level: list[Node], place: int) -> None:
    r"""Beside a set operator `not` takes one operand: `\neg A \cap B` is `(\neg A) \cap B`."""
    end = place + 1
    while _kind_at(level, end) in _WITHIN_OPERAND and level[end].kind != "SET_OPERATOR":
        end += 1
    if (place and level[place - 1].kind == "SET_OPERATOR") or (
        _kind_at(level, end) == "SET_OPERATOR"
        and _kind_at(level, _operand_end(level, end)) != "RELATION"
    ):
        level[place:end] = [_bracketed(level[place:end])]


def _bracketed(tokens: Sequence[Node]) -> Node:
    opener = Node("OPEN", "(", tokens[0].span, (), tokens[0].spaced)
    return phrase("group", [opener, *tokens, Node("CLOSE", ")", tokens[-1].span)])


def _ensure_colon(level: list[Node], quantifier: int) -> None:
    """Accept a comma, a period or the next quantifier where the colon would stand."""
    stand_in, has_domain = None, False
    for place in range(quantifier + 1, len(level)):
        token = level[place]
        if token.kind == "COLON":
            return
        if stand_in is None and has_domain and token.kind in ("COMMA", "PERIOD"):
            stand_in = None if _is_another_domain(level, quantifier, place) else place
        has_domain = has_domain or token.kind == "RELATION"
        if token.kind == "QUANTIFIER":
            if stand_in is None:
                level.insert(place, token._replace(kind="COLON", text=":"))
            break
    if stand_in is not None:
        level[stand_in] = level[stand_in]._replace(kind="COLON", text=":")


def _is_another_domain(level: Sequence[Node], quantifier: int, comma: int) -> bool:
    r"""As after the first comma of `\forall x \in S, y \in T, p`."""
    is_member = _kind_at(level, comma + 1) == "WORD" and _text_at(level, comma + 2) == "in"
    if not is_member or _text_at(level, _operand_end(level, comma + 3)) not in (",", "."):
        return False
    return all(token.text != level[comma + 1].text for token in level[quantifier:comma])


def _join_conditions_of_law(level: list[Node], tilde: int) -> int:
    """Make `Y | X, Z ~ law` one relation, and give the place from which all is settled."""
    bar = tilde - 1
    while bar >= 0 and level[bar].kind in _WITHIN_CONDITIONS and level[bar].text not in _LAW_SIGNS:
        bar -= 1
    if bar < 0 or level[bar].text != r"\mid":
        return tilde
    subject = _operand_end(level, bar - 1, step=-1)
    if subject >= 0 and level[subject].text == r"\perp":
        return tilde
    _as_relation(level, bar, tilde)
    return bar


def _join_conditions_of_independence(level: list[Node], perp: int) -> None:
    r"""Likewise `X \perp Y | Z, W`. After a comma, a whole relation is the next hypothesis."""
    bar = _operand_end(level, perp + 1)
    if _text_at(level, bar) != r"\mid":
        return
    end = _negated_operand_end(level, bar + 1)
    while _text_at(level, end) == "," and _is_bare(level, end + 1):
        end = _negated_operand_end(level, end + 1)
    has_sign = False
    while _kind_at(level, end) == "RELATION" and level[end].text not in _LAW_SIGNS:
        end, has_sign = _operand_end(level, end + 1), True
    if _kind_at(level, end) in ("COMMA", "AND", "OR") and _may_go_on(level, end + 1, has_sign):
        advice = "write `independent(X, Y | ...)`"
        raise ReadError(level[bar].span, f"it is unclear where these conditions end: {advice}")
    _as_relation(level, bar, end)


def _is_bare(level: Sequence[Node], place: int) -> bool:
    """Whether a variable or an event begins here, rather than a statement about them."""
    end = _negated_operand_end(level, place)
    states = any(token.text in ("independent", "iid", "surely") for token in level[place:end])
    return end > place and not states and _kind_at(level, end) not in ("RELATION", "SEPARATOR")


def _may_go_on(level: Sequence[Node], place: int, after_relation: bool) -> bool:
    """Whether what begins here could be one more condition, as `A` or `W = w` could."""
    sign = _negated_operand_end(level, place)
    if _kind_at(level, sign) != "RELATION" or level[sign].text in _LAW_SIGNS:
        return _is_bare(level, place)
    is_name = level[place].text[0].isupper() and "group" not in map(_KIND, level[place:sign])
    is_value = _operand_end(level, sign + 1) == sign + 2 and level[sign + 1].kind != "group"
    return after_relation or (is_name and level[sign].text == "=" and is_value)


def _negated_operand_end(level: Sequence[Node], place: int) -> int:
    while _kind_at(level, place) == "NOT":
        place += 1
    return _operand_end(level, place)


def _operand_end(level: Sequence[Node], place: int, step: int = 1) -> int:
    while 0 <= place < len(level) and level[place].kind in _WITHIN_OPERAND:
        place += step
    return place


def _text_at(level: Sequence[Node], place: int) -> str:
    return level[place].text if place < len(level) else ""


def _kind_at(level: Sequence[Node], place: int) -> str:
    return level[place].kind if place < len(level) else ""


def _as_relation(level: list[Node], bar: int, end: int) -> None:
    """The bar and the commas become signs, between conditions that are each one operand."""
    signs = [level[bar], *(token for token in level[bar:end] if token.text == ",")]
    joined = []
    for sign, condition in zip(signs, split_at(level[bar + 1 : end], ","), strict=True):
        is_operand = _WITHIN_OPERAND.issuperset(map(_KIND, condition))
        joined.append(sign._replace(kind="RELATION"))
        joined += condition if is_operand else [_bracketed(_quantifiers_and_laws(condition))]
    level[bar:end] = joined

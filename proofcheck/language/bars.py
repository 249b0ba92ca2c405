"""Which bars open an absolute value, which close one, and which mean "given"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proofcheck.language import limits
from proofcheck.language.syntax import Node, ReadError

ENDS_OPERAND = frozenset({"WORD", "NUMBER", "MARK", "CLOSE", "group"})
STARTS_OPERAND = frozenset({"WORD", "NUMBER", "OPEN", "group"})
_STARTS_FORMULA = STARTS_OPERAND | {"SIGN", "NOT", "QUANTIFIER", "BAR"}
_ARITHMETIC = ENDS_OPERAND | {"SIGN", "TIMES", "SET_OPERATOR"}
_TEXTS = {"OPEN": r"\lvert", "CLOSE": r"\rvert", "SEPARATOR": r"\mid"}


class _State(NamedTuple):
    depth: int  # absolute values open
    may_condition: bool
    last_role: str


class _Readings(NamedTuple):
    """The least strained ways to reach a state: how many, and one of them, last bar first."""

    strain: int
    ways: int
    roles: "tuple[str, _Readings] | None"


def pair_bars(level: Sequence[Node], may_condition: bool) -> list[Node]:
    """Give each bar of one bracket its role, if there is only one way to do so."""
    places = [place for place, token in enumerate(level) if token.kind == "BAR"]
    if not places:
        return list(level)
    states = {_State(0, may_condition, ""): _Readings(0, 1, None)}
    for previous, place, following in zip([-1, *places], places, [*places[1:], None], strict=False):
        before, after = level[previous + 1 : place], level[place + 1 : following]
        reached: dict[_State, _Readings] = {}
        for state, readings in states.items():
            for new, strain in _moves(state, before, after, following is None):
                roles = (new.last_role, readings)
                _keep_best(reached, new, _Readings(readings.strain + strain, readings.ways, roles))
        states = reached
    complete: dict[_State, _Readings] = {}
    closed = _State(0, False, "")
    for state, readings in states.items():
        if state.depth == 0:
            _keep_best(complete, closed, readings)
    if not complete or complete[closed].ways > 1:
        fault = "can be paired in more than one way" if complete else "do not pair up"
        advice = r"write `abs(...)` for an absolute value, and `\mid` for a condition"
        span = level[places[0]].span.through(level[places[-1]].span)
        raise ReadError(span, f"the bars here {fault}: {advice}")
    paired, link = list(level), complete[closed].roles
    while link:
        role, place = link[0], places.pop()
        paired[place] = level[place]._replace(kind=role, text=_TEXTS[role])
        link = link[1].roles
    return paired


def _keep_best(best: dict[_State, _Readings], state: _State, new: _Readings) -> None:
    old = best.get(state)
    if old is None or new.strain < old.strain:
        best[state] = new
    elif new.strain == old.strain:
        best[state] = old._replace(ways=2)


def _moves(
    state: _State, before: Sequence[Node], after: Sequence[Node], is_last: bool
) -> Iterator[tuple[_State, int]]:
    """The roles open to a bar, given the tokens between it and the bars on either side."""
    depth, may_condition, last_role = state
    if depth and any(token.kind not in _ARITHMETIC for token in before):
        return
    follows_operand = before[-1].kind in ENDS_OPERAND if before else last_role == "CLOSE"
    if before and before[-1].text in ("^", "_"):
        follows_operand = False
    leads_operand = after[0].kind in _STARTS_FORMULA if after else not is_last
    if follows_operand and depth:
        yield _State(depth - 1, may_condition, "CLOSE"), 0
    if leads_operand and depth < limits.BRACKET_DEPTH:
        # Nobody means `|a * abs(-2) * b|` by `|a| - 2|b|`.
        strained = follows_operand and depth > 0 and bool(after) and after[0].kind == "SIGN"
        yield _State(depth + 1, may_condition, "OPEN"), strained
    if follows_operand and leads_operand and may_condition and not depth:
        yield _State(0, False, "SEPARATOR"), 0

"""The tests of TeX's conditionals, as far as the author's own macros decide them.

A name that the author has not defined decides nothing. It may be a package's, or be set on the
command line, as it often is to show the solutions.
"""

import operator
import re
from collections.abc import Callable

# The body of a macro, or None if the author has not defined it.
BodyOf = Callable[[str], str | None]

_NAME = r"\s*(\\[A-Za-z@]+)"
_NUMBER = r"\s*(-?\d{1,9}(?!\d)|\\[A-Za-z@]+)"
_OPERANDS = {
    r"\ifdefined": re.compile(_NAME),
    r"\ifx": re.compile(_NAME * 2),
    r"\ifnum": re.compile(rf"{_NUMBER}\s*([<=>]){_NUMBER}"),
    r"\ifodd": re.compile(_NUMBER),
    r"\ifcase": re.compile(_NUMBER),
    r"\if": re.compile(r"\s*(\d|\\[A-Za-z@]+)" * 2),
}
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_UNDEFINED = re.compile(r"\\@?(?:un|not)defined\w*")
_TEST = re.compile(r"\s*(\\not\b|\\NOT\b)?\s*\\(boolean|isundefined|equal)((?:\s*\{[^{}]*\})+)\s*")
SWITCH_VALUES = {r"\iftrue": True, r"\iffalse": False}


def branch_taken(word: str, text: str, start: int, body_of: BodyOf) -> tuple[int, int] | None:
    """How many branches are passed over, and where the operands of the test end."""
    found = _OPERANDS[word].match(text, start) if word in _OPERANDS else None
    if found is None:
        return None
    operands = found.groups()
    if word == r"\ifdefined":
        return None if body_of(operands[0]) is None else (0, found.end())
    if word == r"\ifx":
        one, other = map(body_of, operands)
        is_known = all(body_of(name) is not None or _UNDEFINED.fullmatch(name) for name in operands)
        return (int(one != other), found.end()) if is_known else None
    values = [_value(operand, body_of) for operand in operands if operand not in _ORDERS]
    numbers = [int(value) for value in values if value and re.fullmatch(r"-?\d{1,9}", value)]
    if len(numbers) < len(values) or (word == r"\if" and not all(0 <= n <= 9 for n in numbers)):
        return None
    if word == r"\ifcase":
        return numbers[0], found.end()
    if word == r"\ifodd":
        return 1 - numbers[0] % 2, found.end()
    holds = _ORDERS[operands[1] if word == r"\ifnum" else "="](*numbers)
    return int(not holds), found.end()


def switch_truth(name: str, body_of: BodyOf) -> bool | None:
    return SWITCH_VALUES.get(body_of(rf"\if{name}") or "")


def ifthen_truth(test: str, body_of: BodyOf) -> bool | None:
    """Of the first argument of `\\ifthenelse`."""
    found = _TEST.fullmatch(test)
    if found is None:
        taken = branch_taken(r"\ifnum", test, 0, body_of)
        return not taken[0] if taken and not test[taken[1] :].strip() else None
    arguments = [each.strip() for each in re.findall(r"\{([^{}]*)\}", found[3])]
    truth: bool | None
    if found[2] == "boolean":
        truth = switch_truth(arguments[0], body_of)
    elif found[2] == "isundefined":
        truth = None if body_of(arguments[0]) is None else False
    else:
        values = [_value(argument, body_of) for argument in arguments]
        truth = None if None in values else len({*values}) == 1
    return None if truth is None else truth != bool(found[1])


def _value(operand: str, body_of: BodyOf) -> str | None:
    """As plain text, if it is that or a macro for that."""
    value = body_of(operand) if operand.startswith("\\") else operand
    return None if value is None or "\\" in value else value.strip()

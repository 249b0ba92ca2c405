"""A finite set is a tuple, and an infinite one a test of membership."""

from contextlib import suppress

from soundness.arithmetic import Undefined, compare, whole


class Endless:
    """`ends` are the points that are most worth trying."""

    def __init__(self, has, ends=()):
        self.has, self.ends = has, ends


def has(members, value):
    if isinstance(members, Endless):
        return members.has(value)
    if isinstance(value, str):
        return value in members
    return any(not compare(value, member) for member in members)


def is_an_integer(value):
    with suppress(Undefined):
        return whole(value) is not None
    return False


def is_end(x, low, high, left, right):
    is_in = (x != low or left == "[") and (x != high or right == "]")
    return is_in and x in (low, high)


def those(members, is_kept):
    if isinstance(members, Endless):
        return Endless(lambda x: members.has(x) and is_kept(x), members.ends)
    return tuple(filter(is_kept, members))

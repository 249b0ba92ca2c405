"""Named integer constants that are quick to look up.

Before Python 3.12 a member of an `Enum` takes four times as long to reach as a plain attribute,
and the checker reaches one for every node that it visits.
"""

from typing import Any


class Tag(int):
    """Each annotated name of a subclass is a member, numbered from 1 and compared by `is`."""

    name: str

    def __init_subclass__(cls) -> None:
        for value, name in enumerate(cls.__annotations__, start=1):
            member = cls(value)
            member.name = name
            setattr(cls, name, member)

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (type(self), self.name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}: {int(self)}>"

"""How results show themselves in a notebook, without importing the code that renders them."""

from collections.abc import Callable

# The public API, which is imported before any result can exist, puts the renderer here.
RENDERERS: dict[str, Callable[[object], str]] = {}


class Displayed:
    def _repr_html_(self) -> str:
        return RENDERERS["html"](self)

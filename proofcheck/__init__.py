"""A proof checker for probability, statistics and learning theory. Its names are those of `api`.

Nothing is imported until a name is used, so the command can handle Ctrl-C from its very start.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from proofcheck.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        api = import_module("proofcheck.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'proofcheck' has no attribute {name!r}")
        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]

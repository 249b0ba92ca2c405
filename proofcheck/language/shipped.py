"""The grammars and the library of proofs, which are installed as packages of their own."""

from importlib import import_module
from pathlib import Path


def shipped_folder(package: str) -> Path:
    """`importlib.resources` would give the same, but importing it slows every start."""
    return Path(import_module(package).__path__[0])

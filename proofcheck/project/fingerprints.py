"""Digests of all that a result depends on."""

import os
import sys
from hashlib import sha256
from pathlib import Path

from proofcheck.language.shipped import shipped_folder

_LIBRARIES = (
    "lark",
    "markdown-it-py",
    "mpmath",
    "pylatexenc",
    "python-flint",
    "sympy",
    "z3-solver",
)
_OWN_FILES = {
    "proofcheck": "*.py",
    "proofcheck.grammars": "*.lark",
    "proofcheck.proofs": "*.proof",
}
_BLOCK = 1 << 20


def digest_of(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()


def file_digest(path: str | Path) -> str:
    """Or the reason why there is none, since results depend on that too."""
    if not os.path.isfile(path):
        return "not a file" if os.path.exists(path) else "absent"
    digest = sha256()
    try:
        with open(path, "rb") as stream:
            while block := stream.read(_BLOCK):
                digest.update(block)
    except OSError as error:
        return f"unreadable: {error.strerror}"
    return digest.hexdigest()


def checker_digest() -> str:
    """Of our code, grammars and library of proofs, and the versions of what runs them."""
    from importlib.metadata import distributions  # slow to load, and idle without a cache

    own = []
    for package, pattern in _OWN_FILES.items():
        folder = shipped_folder(package)
        own += [(str(p.relative_to(folder)), file_digest(p)) for p in sorted(folder.rglob(pattern))]
    versions = [[found.version for found in distributions(name=name)] for name in _LIBRARIES]
    return digest_of(own, versions, sys.version)


def is_shipped(path: str) -> bool:
    """Whether it is in the library of proofs, for which `checker_digest` answers."""
    return Path(path).is_relative_to(shipped_folder("proofcheck.proofs"))

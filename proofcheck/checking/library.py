"""The theorems that ship with proofcheck, by name."""

import re
from functools import cache
from pathlib import Path

from proofcheck.language.reader import read_file
from proofcheck.language.shipped import shipped_folder
from proofcheck.language.statements import Script

_THEOREM = re.compile(r"^\s*theorem\s+([\w']+)\s*:", re.MULTILINE)
_read = cache(read_file)


def script_with(theorem: str) -> Script | None:
    path = _homes().get(theorem)
    return _read(path) if path else None


@cache
def _homes() -> dict[str, Path]:
    paths = sorted(shipped_folder("proofcheck.proofs").rglob("*.proof"))
    return {name: p for p in paths for name in _THEOREM.findall(p.read_text(encoding="utf-8"))}

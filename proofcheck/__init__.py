"""A proof checker for probability, statistics and learning theory.

The checker is imported on first use, which keeps `import proofcheck` and `--help` quick.
"""

from os import PathLike

from proofcheck.results.counterexample import Counterexample, Table
from proofcheck.results.steps import FileReport, Finding, Mend, Report, Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.span import Span

__version__ = "0.1.0"

__all__ = [
    "Counterexample",
    "FileReport",
    "Finding",
    "Mend",
    "Report",
    "Span",
    "Step",
    "Table",
    "Verdict",
    "check",
    "check_text",
]


def check(*paths: str | PathLike[str], jobs: int | None = None) -> Report:
    """Check proof files, and those in folders. A path that gives none is reported as an error.

    `jobs` is the number of processes. By default, large runs use every available core.
    """
    from proofcheck.checking.batch import check_scripts
    from proofcheck.checking.paths import find_proofs, read_found

    if not paths:
        raise TypeError("check() needs at least one path")
    return check_scripts([read_found(found) for path in paths for found in find_proofs(path)], jobs)


def check_text(text: str, path: str = "<text>") -> FileReport:
    """Check a proof held in a string. Its `use` lines are relative to the folder of `path`."""
    from proofcheck.checking.batch import check_scripts
    from proofcheck.language.reader import read_text

    return check_scripts([read_text(text, path)], jobs=1).files[0]

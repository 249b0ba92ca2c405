"""One run under a project's settings, as the command and the pytest plugin both make it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from proofcheck.project.baseline import Baseline
from proofcheck.project.cache import Cache, cache_folder
from proofcheck.project.discovery import Found
from proofcheck.project.driver import check_found
from proofcheck.project.fingerprints import checker_digest
from proofcheck.project.settings import Settings
from proofcheck.results.steps import Report

# Taken once, since a process that watches goes on running the code that it began with.
_running_checker = cache(checker_digest)


@dataclass(frozen=True)
class Run:
    report: Report  # with the baseline applied
    notes: tuple[str, ...] = ()  # on the baseline


def run_check(
    found: Sequence[Found],
    settings: Settings,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    update_baseline: bool = False,
) -> Run:
    """Raises ProjectError. A faulty baseline does so before any time is spent on checking."""
    baseline = None
    if settings.baseline:
        path = Path(settings.baseline)
        is_new = update_baseline and not os.path.exists(path)
        baseline = Baseline(path) if is_new else Baseline.read(path)
    folder = cache_folder() if settings.cache else None
    results = Cache(folder, settings, _running_checker()) if folder else None
    report = check_found(found, results, jobs, progress)
    if baseline is None:
        return Run(report)
    notes = []
    if update_baseline and any(each.trouble for each in found):
        notes.append("the baseline was not updated, since a path could not be checked")
    elif update_baseline:
        baseline = baseline.updated(report, settings.strict)
        baseline.write()
        notes.append(f"{baseline.path}: findings now accepted: {len(baseline.entries)}")
    elif unused := baseline.unused(report):
        notes.append(
            f"{baseline.path}: entries that match no finding: {unused}; "
            "--update-baseline removes them"
        )
    return Run(baseline.applied_to(report), tuple(notes))

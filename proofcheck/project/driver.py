"""From the files found to a report. Only those that the cache cannot answer for are checked."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence

from proofcheck.project.cache import Cache
from proofcheck.project.discovery import Found
from proofcheck.results.steps import FileReport, Report


def check_found(
    found: Sequence[Found],
    cache: Cache | None = None,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """The report is the same with a cache as without."""
    files = {each for each in found if each.trouble is None and each.text is None}
    reports = {each: hit for each in files if cache and (hit := cache.get(each.path))}
    if missed := [each for each in found if each not in reports]:
        from proofcheck.checking.jobs import start_solver_early

        start_solver_early(jobs)
        from proofcheck.project.reading import check_afresh

        def finished(index: int, report: FileReport) -> None:
            reports[missed[index]] = report
            if cache and missed[index] in files:
                cache.put(report)  # at once, so that an interrupted run is not wasted

        try:
            check_afresh(missed, jobs, progress, finished)
        finally:
            if cache:
                cache.tidy()
    parts = _parts_of_others([reports[each] for each in found])
    return Report(tuple(reports[each] for each in found if each.is_named or each.path not in parts))


def _parts_of_others(reports: Sequence[FileReport]) -> set[str]:
    """The files that a document takes in with `\\input`. Alone, they would lack its context."""
    takers = defaultdict[str, set[str]](set)
    for report in reports:
        for path, _ in report.other_sources:
            takers[os.path.abspath(path)].add(report.path)
    parts: set[str] = set()
    for report in reversed(reports):  # of files that take each other in, the first stays
        if takers[os.path.abspath(report.path)] - parts - {report.path}:
            parts.add(report.path)
    return parts

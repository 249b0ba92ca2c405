"""What `proofcheck check` does, once or at every change."""

import os
import sys
from argparse import Namespace
from dataclasses import replace

from proofcheck.cli.console import Status, complain, write_output
from proofcheck.cli.formats import FORMATS
from proofcheck.cli.progress import ProgressBar
from proofcheck.language.limits import FILE_SIZE
from proofcheck.project.dependencies import dependencies
from proofcheck.project.discovery import Found, find_files, without_repeats
from proofcheck.project.runs import run_check
from proofcheck.project.settings import Settings, find_settings, read_settings
from proofcheck.project.storage import ProjectError
from proofcheck.project.watching import Snapshot, snapshot, wait_for_change

_STANDARD_INPUT = "-"
_CLEAR_SCREEN = "\x1b[H\x1b[2J"


def check_once(options: Namespace) -> Status:
    try:
        settings = _settings(options)
        found = _find(options, settings)
        with ProgressBar(sys.stderr) as bar:
            run = run_check(found, settings, options.jobs, bar.update, options.update_baseline)
    except ProjectError as error:
        complain(str(error))
        return Status.COULD_NOT_RUN
    written = write_output(FORMATS[options.format](run.report, settings.gate, options.quiet))
    troubles = [f"{each.path}: {each.trouble}" for each in found if each.trouble]
    for message in (*troubles, *run.notes):
        complain(message)
    if troubles or not written:
        return Status.COULD_NOT_RUN
    return Status.PASSED if settings.gate.passes(run.report) else Status.FAILED


def watch(options: Namespace) -> Status:
    """Until Ctrl-C. Faulty settings are reported, and then watched like any other file."""
    if _STANDARD_INPUT in options.paths:
        complain("standard input cannot be watched")
        return Status.COULD_NOT_RUN
    while True:
        _check_and_wait(options)


def _check_and_wait(options: Namespace) -> None:
    if options.format == "text" and sys.stdout.isatty():
        write_output(_CLEAR_SCREEN)
    # Looking first means that an edit made during the check counts as a change.
    try:
        others = [
            path
            for found in _find(options, _settings(options))
            for path in dependencies(found.path)
        ]
    except ProjectError:
        others = []
    before = _look(options, others)
    check_once(options)
    complain("watching for changes; Ctrl-C stops")
    wait_for_change(before, lambda: _look(options, others))


def _look(options: Namespace, others: list[str]) -> Snapshot:
    try:
        settings = _settings(options)
    except ProjectError as error:
        return {str(error): None}
    paths = [each.path for each in _find(options, settings)]
    return snapshot([*paths, *others, str(settings.file or ""), settings.baseline])


def _settings(options: Namespace) -> Settings:
    paths = [path for path in options.paths if path != _STANDARD_INPUT]
    settings = find_settings(paths) if options.config is None else read_settings(options.config)
    names = ("strict", "min_coverage", "baseline", "cache")
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    settings = replace(settings, **given)
    if options.update_baseline and not settings.baseline:
        raise ProjectError("--update-baseline needs --baseline FILE, or the `baseline` setting")
    return settings


def _find(options: Namespace, settings: Settings) -> list[Found]:
    found: list[Found] = []
    for path in dict.fromkeys(options.paths or settings.paths or [os.curdir]):
        is_piped = path == _STANDARD_INPUT and options.paths
        found += [_standard_input()] if is_piped else find_files(path, settings)
    return without_repeats(found)


def _standard_input() -> Found:
    """As UTF-8, whatever the locale. Reading stops once the text is too long to be checked."""
    if sys.stdin is None:
        raise ProjectError("standard input is closed")
    try:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as stream:
            return Found("<stdin>", is_named=True, text=stream.read(FILE_SIZE + 1))
    except UnicodeDecodeError:
        raise ProjectError("standard input is not UTF-8 text: save it as that") from None
    except OSError as error:
        raise ProjectError(f"standard input cannot be read: {error.strerror}") from None

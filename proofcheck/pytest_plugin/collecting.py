"""The tests that the plugin adds. The files are checked together, when the first of them runs."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pytest

from proofcheck.project.discovery import Found, find_files, is_checkable
from proofcheck.project.runs import run_check
from proofcheck.project.settings import find_settings
from proofcheck.project.storage import ProjectError
from proofcheck.report.characters import printable
from proofcheck.report.style import Style
from proofcheck.report.terminal import fault_blocks
from proofcheck.results.steps import Report


class Plugin:
    def __init__(self, config: pytest.Config) -> None:
        try:
            self._settings = find_settings([str(config.rootpath)])
        except ProjectError as error:
            raise pytest.UsageError(printable(str(error))) from None
        self._root = config.rootpath
        self._folder = os.getcwd()  # paths are relative to it, and another test may leave it
        self._files: dict[Path, Found] = {}

    @cached_property
    def _wanted(self) -> set[Path]:
        paths = self._settings.paths or [str(self._root)]
        found = (each for path in paths for each in find_files(path, self._settings))
        return {Path(os.path.abspath(each.path)) for each in found}

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        is_named = parent.session.isinitpath(file_path)
        if not is_checkable(file_path.name) or not (is_named or file_path in self._wanted):
            return None
        self._files[file_path] = Found(os.path.relpath(file_path, self._folder), is_named)
        return _File.from_parent(parent, path=file_path, test=partial(self._test_file, file_path))

    @pytest.hookimpl(tryfirst=True)  # so that -k and -m select among these too
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        paths = [item.path for item in items if isinstance(item, _Test)]
        self._files = {path: self._files[path] for path in paths}
        if self._files and self._settings.min_coverage:
            name = "proofcheck-coverage"
            items.append(
                _Test.from_parent(session, name=name, nodeid=name, test=self._test_coverage)
            )

    @cached_property
    def _report(self) -> Report:
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self._folder)
            try:
                return run_check(list(self._files.values()), self._settings).report
            except ProjectError as error:
                message = printable(str(error))
        pytest.fail(message, pytrace=False)

    def _test_file(self, path: Path) -> None:
        name = self._files[path].path
        file = next((file for file in self._report.files if file.path == name), None)
        if file is None:
            pytest.skip("it is checked as part of the document that takes it in")
        if blocks := fault_blocks(file, Style(), self._settings.strict):
            pytest.fail("\n\n".join(map("\n".join, blocks)), pytrace=False)

    def _test_coverage(self) -> None:
        if shortfall := self._settings.gate.shortfall(self._report):
            pytest.fail(shortfall, pytrace=False)


class _Test(pytest.Item):
    def __init__(self, *, test: Callable[[], None], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._test = test
        self.add_marker("proofcheck")

    def runtest(self) -> None:
        self._test()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid


class _File(pytest.File):
    def __init__(self, *, test: Callable[[], None], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._test = test

    def collect(self) -> Iterator[pytest.Item]:
        yield _Test.from_parent(self, name="proofcheck", test=self._test)

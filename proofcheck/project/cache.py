"""Results kept between runs. The cache never fails a run: whatever goes wrong is a miss.

An entry is two lines of JSON: a checksum of its key and the result, and then the result.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from proofcheck.language.user_cache import user_cache_folder
from proofcheck.project.dependencies import dependencies
from proofcheck.project.fingerprints import checker_digest, digest_of, file_digest, is_shipped
from proofcheck.project.serialising import decode, encode
from proofcheck.project.settings import Settings
from proofcheck.project.storage import write_atomically
from proofcheck.project.watching import Snapshot, snapshot
from proofcheck.results.steps import FileReport

MOST_BYTES = 200_000_000
_LEAST_BYTES_OF_A_FILE = 4096
# An entry, or the draft of one that a killed run left. Nothing else is ever deleted.
_OURS = re.compile(r"\.?[0-9a-f]{64}\.jsonl(\.[0-9a-f]{16})?")


def cache_folder() -> Path | None:
    """None for a user who has no home."""
    if chosen := os.environ.get("PROOFCHECK_CACHE_DIR"):
        return Path(chosen)
    folder = user_cache_folder()
    return folder / "results" if folder else None


class Cache:
    def __init__(self, folder: Path, settings: Settings, checker: str) -> None:
        """`checker` is the digest of the code that this process runs."""
        self._folder, self._checker = folder, checker
        # Where the project is checked out makes no difference.
        self._settings = {**vars(settings), "file": None}
        self._asked: dict[str, tuple[str, Snapshot]] = {}  # each path's key, and what it rests on
        self._written: list[Path] = []

    def get(self, path: str) -> FileReport | None:
        states = snapshot(dependencies(path))
        contents = {other: file_digest(other) for other in states}
        key = digest_of(self._checker, self._settings, path, contents)
        self._asked[path] = key, states
        try:
            checksum, _, body = self._entry(key).read_text(encoding="ascii").partition("\n")
        except (OSError, UnicodeDecodeError):
            return None
        if checksum != _checksum(key, body):
            return None
        with suppress(OSError):
            os.utime(self._entry(key))  # those longest unused are the first to go
        return decode(body)

    def put(self, report: FileReport) -> None:
        """For a file that `get` was asked for before it was read."""
        key, body = self._asked[report.path][0], encode(report) + "\n"
        if len(body) < MOST_BYTES // 2 and self._is_reusable(report):
            with suppress(OSError):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_atomically(self._entry(key), f"{_checksum(key, body)}\n{body}".encode())
                self._written.append(self._entry(key))

    def tidy(self) -> None:
        """After the last `put`."""
        with suppress(OSError):
            # Modules load on first use, so an upgrade during the run may have mixed two versions.
            if checker_digest() != self._checker:
                for entry in self._written:
                    entry.unlink(missing_ok=True)
            self._trim()

    def _is_reusable(self, report: FileReport) -> bool:
        states = self._asked[report.path][1]
        read = set(map(os.path.abspath, (*report.depends_on, *dict(report.other_sources))))
        unforeseen = read - set(map(os.path.abspath, states))
        return (
            report.repeatable
            and all(map(is_shipped, unforeseen))
            # An edit made during the run may or may not be reflected in the result.
            and snapshot(dependencies(report.path)) == states
        )

    def _trim(self) -> None:
        entries = []
        for path in self._folder.iterdir():
            if _OURS.fullmatch(path.name):
                with suppress(FileNotFoundError):  # another run is trimming too
                    status = path.stat()
                    entries.append((status.st_mtime_ns, status.st_size, path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            total += max(size, _LEAST_BYTES_OF_A_FILE)
            if total > MOST_BYTES:
                path.unlink(missing_ok=True)

    def _entry(self, key: str) -> Path:
        return self._folder / f"{key}.jsonl"


def _checksum(key: str, body: str) -> str:
    return json.dumps(digest_of(key, body))

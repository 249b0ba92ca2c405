"""The texts that the page may show: the file that was opened, and the library's examples."""

import codecs
import os
import re
import stat
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from hashlib import sha256
from pathlib import Path

from proofcheck.language import limits
from proofcheck.language.reader import Reading, contents
from proofcheck.language.shipped import shipped_folder
from proofcheck.language.syntax import ReadError
from proofcheck.project.storage import write_atomically
from proofcheck.results.file_kinds import is_document
from proofcheck.terms.span import lines_of

LIBRARY = shipped_folder("proofcheck.proofs")
_LINE = re.compile(r"([^\r\n]*)(\r\n?|\n|\Z)")


class FileError(Exception):
    """The message names the file and the cause."""


class ChangedElsewhereError(FileError):
    pass


@dataclass(frozen=True)
class Loaded:
    text: str  # with "\n" ending each line
    version: str  # of the bytes on disk


def examples() -> dict[str, Path]:
    return {path.name: path for path in sorted(LIBRARY.glob("*.proof"))}


def load(path: Path) -> Loaded:
    return _loaded(_bytes_of(path))


class OpenedFile:
    def __init__(self, path: str) -> None:
        if is_document(path):
            raise FileError(f"{path}: the explorer opens proof files, and this is a document")
        self.path = Path(path)
        reading = Reading()
        reading.read(load(self.path).text, path)
        self.uses = frozenset(map(os.path.abspath, reading.sought))
        self._target = self.path.resolve()  # so that a link stays a link

    def load(self) -> Loaded:
        return load(self._target)

    def save(self, text: str, version: str) -> str:
        """The new version. The file must still be at the old one."""
        old = _bytes_of(self._target)
        if _loaded(old).version != version:
            raise ChangedElsewhereError(f"{self.path} was changed elsewhere, so it was not saved")
        mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
        new = mark + _with_endings_of(old.decode("utf-8-sig"), text).encode()
        if b"\0" in new or len(new) > limits.FILE_SIZE:
            cause = "has a null character" if b"\0" in new else "is too large"
            raise FileError(f"the text {cause} and could not be opened again, so it was not saved")
        if not os.access(self._target, os.W_OK):
            raise FileError(f"{self.path} is read-only, so it was not saved")
        # The new file is never open to more people than the old one was.
        umask = os.umask(0o077)
        try:
            mode = stat.S_IMODE(self._target.stat().st_mode)
            write_atomically(self._target, new, durable=True)
            self._target.chmod(mode)
        except OSError as error:
            raise FileError(f"{self.path} cannot be written: {error.strerror}") from None
        finally:
            os.umask(umask)
        return _loaded(new).version


def _bytes_of(path: Path) -> bytes:
    try:
        if "\0" in contents(path):
            raise FileError(f"{path}: the file is binary, not UTF-8 text")
        return path.read_bytes()
    except ReadError as error:
        raise FileError(f"{path}: {error.message}") from None


def _loaded(data: bytes) -> Loaded:
    return Loaded("\n".join(lines_of(data.decode("utf-8-sig"))), sha256(data).hexdigest())


def _with_endings_of(old: str, text: str) -> str:
    """A line that was there keeps its ending, and a new one gets the commonest."""
    ended = [(line, ending) for line, ending in _LINE.findall(old) if ending]
    counts = Counter(ending for _, ending in ended)
    *lines, last = text.split("\n")
    endings = [max(counts, key=counts.__getitem__, default="\n")] * len(lines)
    kept: set[int] = set()
    if len(counts) > 1:
        matcher = SequenceMatcher(None, [line for line, _ in ended], lines)
        for was, now, size in matcher.get_matching_blocks():
            endings[now : now + size] = [ending for _, ending in ended[was : was + size]]
            kept.update(range(now, now + size))
    for place in range(1, len(lines)):
        # These two endings would be read as one. A new line's gives way, if there is one.
        if endings[place - 1] + lines[place] + endings[place] == "\r\n":
            if place - 1 in kept:
                endings[place] = "\r"
            else:
                endings[place - 1] = "\r\n"
    return "".join(map(str.__add__, lines, endings)) + last

"""Who handed in what: files, folders, and the zips that course platforms export.

Nothing is extracted from a zip, so no name in one ever becomes a path on disk.
"""

import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from proofcheck.grading.policy import MOST_BYTES, GradingError
from proofcheck.results.file_kinds import DOCUMENT_SUFFIXES, SUFFIX
from proofcheck.results.grades import Student

_CANVAS = re.compile(r"(?:(?P<name>[^_]*)_)??(?P<late>LATE_)?(?P<id>\d+|anon_[A-Za-z0-9]+)_\d+_.+")
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
_GRADESCOPE = re.compile(r"submission_\d+")
_METADATA = "submission_metadata.yml"
_SUBMITTER = re.compile(r"  ([- ]) :(\w+): *(.*)")


class HandinError(Exception):
    """Why there is no file to grade."""


@dataclass(frozen=True)
class _File:
    parts: tuple[str, ...]  # of its path within the folder or zip; an empty last one for a folder
    path: str
    open: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.parts[-1]).suffix.lower()


@dataclass(frozen=True)
class Handin:
    student: Student
    path: str
    files: list[_File] = field(default_factory=list)

    def read(self) -> tuple[bytes, str, str]:
        """The content, suffix and path of the one file that is the submission."""
        files = [file for file in self.files if file.parts[-1]]
        readable = [file for file in files if file.suffix in (SUFFIX, *DOCUMENT_SUFFIXES)]
        meant = [f for f in readable if not f.parts[-1].lower().startswith("readme")] or readable
        meant = [file for file in meant if file.parts[-1] != "assignment.proof"] or meant
        meant = meant or (files if len(files) == 1 else [])
        if len(meant) != 1:
            names = ", ".join("/".join(file.parts) for file in (meant or files)[:5])
            if meant:
                raise HandinError(f"there are several files, and one is expected: {names}")
            raise HandinError(f"no file is a proof or a document: {names or 'there are none'}")
        try:
            with meant[0].open() as stream:
                content = stream.read(MOST_BYTES + 1)
        except HandinError:
            raise
        except Exception as error:  # each of a zip's decompressors has errors of its own
            cause = getattr(error, "strerror", None) or error
            raise HandinError(f"the file cannot be read: {cause}") from None
        if len(content) > MOST_BYTES:
            raise HandinError(f"the file is too large: the limit is {MOST_BYTES} bytes")
        return content, meant[0].suffix, meant[0].path


def find_handins(paths: Iterable[str], ignored: Sequence[str], zips: ExitStack) -> list[Handin]:
    """A folder or zip is a class, and any other file is one student's. `zips` keeps them open."""
    handins: list[Handin] = []
    for path in paths:
        if not os.path.exists(path):
            raise GradingError(f"{path}: there is no such file or folder")
        if os.path.isdir(path):
            found = _class_of(list(_walk(path, {os.path.realpath(each) for each in ignored})), path)
        elif path.lower().endswith(".zip"):
            found = _class_of(list(_members(path, zips)), path)
        else:
            opener = partial(_open_regular, os.path.realpath(path))
            found = _by_student([_File((os.path.basename(path),), path, opener)], path)
        if not found:
            raise GradingError(f"{path}: there is no submission here")
        handins += found
    return _told_apart(handins)


def sole_handin(folder: str) -> Handin:
    """Of a folder that holds one student's files."""
    return Handin(Student("submission", "submission"), folder, _visible(_walk(folder, set())))


def _open_regular(path: str) -> IO[bytes]:
    if os.path.islink(path) or not os.path.isfile(path):
        raise HandinError("it is a link or a device, not a file")
    return open(path, "rb")


def _walk(root: str, ignored: set[str]) -> Iterator[_File]:
    """A folder is listed too, so that an empty or unreadable one still stands for its student."""
    pending = [root]
    while pending:
        folder = pending.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            if folder == root:
                raise GradingError(f"{root}: the folder cannot be read: {error.strerror}") from None
            continue
        for entry in entries:
            if not entry.is_symlink() and os.path.realpath(entry.path) in ignored:
                continue
            is_folder = entry.is_dir(follow_symlinks=False)
            parts = (*Path(entry.path).relative_to(root).parts, *[""] * is_folder)
            pending += [entry.path] * is_folder
            yield _File(parts, entry.path, partial(_open_regular, entry.path))


def _members(path: str, zips: ExitStack) -> Iterator[_File]:
    try:
        archive = zips.enter_context(zipfile.ZipFile(path))
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        raise GradingError(f"{path}: the zip cannot be read: {error}") from None
    for member in archive.infolist():
        *folders, name = re.split(r"[/\\]", member.filename)
        parts = (*(folder for folder in folders if folder.strip(".")), name)
        if any(parts):
            yield _File(parts, f"{path}/{member.filename}", partial(archive.open, member))


def _visible(files: Iterable[_File]) -> list[_File]:
    def is_hidden(name: str) -> bool:
        is_work = name.endswith(SUFFIX) and not name.startswith("._")
        return (name.startswith(".") and not is_work) or name in ("__MACOSX", "Thumbs.db")

    kept = (file for file in files if not any(map(is_hidden, file.parts)))
    return sorted(kept, key=lambda file: file.parts)


def _class_of(files: list[_File], path: str) -> list[Handin]:
    """A folder around the whole class is looked through."""
    files = _visible(files)
    while len(tops := {file.parts[0] for file in files}) == 1:
        top, inner = tops.pop(), [replace(file, parts=file.parts[1:]) for file in files]
        is_students = _MOODLE.fullmatch(top) or _GRADESCOPE.fullmatch(top)
        inner = [file for file in inner if any(file.parts)]
        if is_students or sum(bool(file.parts[-1]) for file in inner) < 2:
            break
        files, path = inner, f"{path}/{top}"
    metadata = [file for file in files if file.parts == (_METADATA,)]
    handins = _by_student([file for file in files if file not in metadata], path)
    return _with_submitters(handins, metadata[0], path) if metadata else handins


def _by_student(files: Sequence[_File], path: str) -> list[Handin]:
    handins: dict[object, Handin] = {}
    for place, file in enumerate(files):
        top, is_loose = file.parts[0], len(file.parts) == 1
        key: object
        if found := _MOODLE.fullmatch(top) or (is_loose and _CANVAS.fullmatch(top)):
            is_late = bool(found.groupdict().get("late"))
            student = Student(found["id"], found["name"] or found["id"], is_late)
            key = student.id, student.name
        else:
            name = PurePosixPath(top).stem if is_loose else top
            student, key = Student(name, name), place if is_loose else top
        where = file.path if is_loose else f"{path.rstrip('/')}/{top}"
        handins.setdefault(key, Handin(student, where)).files.append(file)
    return list(handins.values())


def _with_submitters(handins: list[Handin], metadata: _File, path: str) -> list[Handin]:
    """Each member of a group gets its submission, and so does one whose folder is missing."""
    try:
        with io.TextIOWrapper(metadata.open(), encoding="utf-8-sig", errors="replace") as stream:
            people = _submitters(line.rstrip() for line in stream)
    except Exception as error:  # as in `Handin.read`
        raise GradingError(f"{metadata.path}: it cannot be read: {error}") from None
    present = {handin.student.id for handin in handins}
    absent = [Handin(Student(key, key), f"{path}/{key}") for key in people if key not in present]
    named = []
    for handin in (*handins, *absent):
        for person in people.get(handin.student.id) or [{}]:
            known_as = person.get("sid") or person.get("email") or handin.student.id
            named.append(replace(handin, student=Student(known_as, person.get("name") or known_as)))
    return named


def _submitters(lines: Iterable[str]) -> dict[str, list[dict[str, str]]]:
    """The file is YAML, mostly of results. What students wrote is nested deeper than this."""
    people: dict[str, list[dict[str, str]]] = {}
    group: list[dict[str, str]] = []
    is_listing = False
    for line in lines:
        if line.endswith(":") and _GRADESCOPE.fullmatch(line[:-1]):
            group, is_listing = people.setdefault(line[:-1], []), False
        elif line.startswith("  :"):
            is_listing = line == "  :submitters:"
        elif is_listing and (found := _SUBMITTER.fullmatch(line)):
            group += [{}] if found[1] == "-" or not group else []
            is_quoted = len(found[3]) > 1 and found[3][0] == found[3][-1] in "'\""
            group[-1][found[2]] = found[3][1:-1].replace("''", "'") if is_quoted else found[3]
    return people


def _told_apart(handins: list[Handin]) -> list[Handin]:
    """Those who share an id are known by their paths, and numbered if those are the same."""
    shared = Counter(handin.student.id for handin in handins)
    taken: set[str] = set()
    distinct: list[Handin] = []
    for handin in handins:
        known_as = handin.student.id if shared[handin.student.id] == 1 else handin.path
        while known_as in taken:
            known_as = f"{known_as} ({len(distinct) + 1})"
        taken.add(known_as)
        distinct.append(replace(handin, student=replace(handin.student, id=known_as)))
    return distinct

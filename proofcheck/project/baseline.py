"""Findings that a team has accepted for now, so that only new ones fail a run.

An entry holds no line number. It accepts one finding with its path, verdict, name and text.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from hashlib import sha256
from pathlib import Path

from proofcheck.project.storage import ProjectError, read_text, write_atomically
from proofcheck.results.steps import FileReport, Report, Step
from proofcheck.results.verdict import Verdict

VERSION = 1
_Place = tuple[str, int, int, tuple[int, int] | None]  # a path, line, column and notebook cell


@dataclass(frozen=True, order=True)
class Entry:
    path: str  # relative to the baseline's folder
    verdict: str
    name: str
    text: str
    # Digests of the neighbouring steps. They only choose among findings that are otherwise alike.
    before: str
    after: str

    @property
    def identity(self) -> tuple[str, ...]:
        return self.path, self.verdict, self.name, "".join(self.text.split())

    def likeness(self, other: "Entry") -> int:
        return (self.before == other.before) + (self.after == other.after)


@dataclass(frozen=True)
class Baseline:
    path: Path
    entries: tuple[Entry, ...] = ()

    @staticmethod
    def read(path: Path) -> "Baseline":
        if not os.path.exists(path):
            raise ProjectError(f"{path}: there is no such baseline: --update-baseline makes one")
        try:
            document = json.loads(read_text(path))
        except (ValueError, RecursionError) as error:
            raise _damaged(path, f"it is not valid JSON ({error})") from None
        return Baseline(path, tuple(_entries(path, document)))

    def write(self) -> None:
        document = {"version": VERSION, "findings": list(map(asdict, sorted(self.entries)))}
        text = json.dumps(document, indent=2) + "\n"
        try:
            write_atomically(self.path.resolve(), text.encode(), durable=True)
        except OSError as error:
            raise ProjectError(f"{self.path}: it cannot be written: {error.strerror}") from None

    def applied_to(self, report: Report) -> Report:
        """With the accepted findings marked as `baselined`."""
        accepted = self._matches(report)

        def marked(file: FileReport, step: Step) -> Step:
            is_accepted = (self._place(file, step), step.verdict.value) in accepted
            return replace(step, baselined=True) if is_accepted else step

        files = (replace(f, steps=tuple(marked(f, s) for s in f.steps)) for f in report.files)
        return replace(report, files=tuple(files))

    def unused(self, report: Report) -> int:
        """How many entries for the files checked accept nothing any more."""
        checked = self._checked(report)
        return sum(entry.path in checked for entry in self.entries) - len(self._matches(report))

    def updated(self, report: Report, strict: bool) -> "Baseline":
        """Accepts every fault. Entries stay for files that exist but were not checked."""
        checked, accepted = self._checked(report), self._matches(report)
        kept = [
            entry
            for entry in self.entries
            if entry.path not in checked and os.path.exists(self.path.parent / entry.path)
        ]
        faults = self._findings(report, strict)
        # What a strict run accepted outlasts an update by a lenient one.
        found = self._findings(report, strict=True)
        current = [entry for key, entry in found.items() if key in faults or key in accepted]
        return Baseline(self.path, (*kept, *current))

    def _matches(self, report: Report) -> set[tuple[_Place, str]]:
        """Each entry takes one finding: of those like it, the one with the same neighbours."""
        entries = defaultdict(list)
        for entry in self.entries:
            entries[entry.identity].append(entry)
        findings = self._findings(report, strict=True)
        matches = set()
        for likeness in (2, 1, 0):
            for key, finding in findings.items():
                alike = entries[finding.identity]
                match = next((e for e in alike if e.likeness(finding) == likeness), None)
                if match and key not in matches:
                    alike.remove(match)
                    matches.add(key)
        return matches

    def _findings(self, report: Report, strict: bool) -> dict[tuple[_Place, str], Entry]:
        """By place, so that a file which two documents take in counts once."""
        findings = {}
        for file in report.files:
            faults = set(map(id, file.faults(strict)))
            texts = ["", *(step.text for step in file.steps), ""]
            for step, before, after in zip(file.steps, texts, texts[2:], strict=False):
                if id(step) in faults:
                    place, verdict = self._place(file, step), step.verdict.value
                    text = " ".join((step.text or step.finding.message).split())
                    findings[place, verdict] = Entry(
                        place[0], verdict, step.name or "", text, _digest(before), _digest(after)
                    )
        return findings

    def _checked(self, report: Report) -> set[str]:
        return {
            self._relative(path)
            for file in report.files
            for path in (file.path, *dict(file.other_sources))
        }

    def _place(self, file: FileReport, step: Step) -> _Place:
        return self._relative(file.path_of(step)), step.line, step.column, step.cell

    def _relative(self, path: str) -> str:
        return os.path.relpath(path, self.path.parent)


def _digest(text: str) -> str:
    return sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:8]


def _entries(path: Path, document: object) -> Iterator[Entry]:
    if not isinstance(document, dict) or type(document.get("version")) is not int:
        raise _damaged(path, "it has no `version` number")
    if document["version"] > VERSION:
        raise ProjectError(
            f"{path}: the baseline has version {document['version']}, and this proofcheck "
            f"reads only version {VERSION}: upgrade proofcheck"
        )
    if document["version"] < VERSION:
        raise _damaged(path, f"there is no version {document['version']}")
    if not isinstance(document.get("findings"), list):
        raise _damaged(path, "it has no list of `findings`")
    names = [field.name for field in fields(Entry)]
    for number, item in enumerate(document["findings"], start=1):
        if missing := _missing(item, names):
            raise _damaged(path, f"finding {number} has no string `{missing[0]}`")
        if item["verdict"] not in list(Verdict):
            raise _damaged(path, f"finding {number} has the unknown verdict {item['verdict']!r}")
        yield Entry(*(item[name] for name in names))


def _missing(item: object, names: Sequence[str]) -> list[str]:
    return [n for n in names if not (isinstance(item, dict) and isinstance(item.get(n), str))]


def _damaged(path: Path, cause: str) -> ProjectError:
    return ProjectError(
        f"{path}: the baseline is damaged: {cause}. "
        "Restore it, or delete it and run with --update-baseline"
    )

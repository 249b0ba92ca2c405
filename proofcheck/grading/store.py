"""Marks kept on disk, so that a second run grades only what is new, and memory stays flat."""

import json
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from proofcheck.grading.grader import Grader, Marked
from proofcheck.project.fingerprints import checker_digest, digest_of
from proofcheck.project.storage import write_atomically
from proofcheck.results.decoding import decoded


class Store:
    def __init__(self, folder: Path, grader: Grader) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        policy, sources = grader.policy, [script.source for script in grader.assignment.scripts()]
        self._conditions = digest_of(
            checker_digest(), sources, policy.rules_per_step, policy.partial_credit
        )

    def key(self, content: bytes, suffix: str) -> str:
        """It changes with the submission, the assignment, the policy, and proofcheck itself."""
        return digest_of(self._conditions, suffix, sha256(content).hexdigest())

    def load(self, key: str) -> Marked | None:
        """None if it is missing or damaged."""
        try:
            marked: Marked = decoded(Marked, json.loads((self._folder / key).read_bytes()))
        except (OSError, ValueError, TypeError, LookupError, RecursionError):
            return None
        return marked

    def save(self, key: str, marked: Marked) -> None:
        write_atomically(self._folder / key, json.dumps(asdict(marked)).encode())

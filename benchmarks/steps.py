"""Time each step of some proof files, in one process and with no cache.

Usage: python benchmarks/steps.py FOLDER...
"""

import statistics
import sys
import time
from pathlib import Path

from proofcheck.checking.runner import FileChecker
from proofcheck.language.reader import read_file

SLOWEST_SHOWN = 5


def main(folders: list[str]) -> None:
    started = time.perf_counter()
    times: list[tuple[float, str]] = []
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.proof")):
        checker = FileChecker(read_file(str(path)))
        before = time.perf_counter()
        for index in range(len(checker)):
            # The check of a hypothesis is charged to the step that follows it.
            if step := checker.step(index):
                now = time.perf_counter()
                times.append((now - before, f"{path.name}:{step.line} {step.verdict.value}"))
                before = now
    median = statistics.median(seconds for seconds, _ in times)
    total = time.perf_counter() - started
    print(f"{len(times)} steps: median {1000 * median:.1f} ms, {total:.1f} s in all")
    for seconds, place in sorted(times, reverse=True)[:SLOWEST_SHOWN]:
        print(f"{1000 * seconds:8.0f} ms  {place}")


if __name__ == "__main__":
    main(sys.argv[1:])

"""Set the checker against a brute-force oracle, on generated claims.

Each fault, each doubt and the slowest claims are written as proof files, with the evidence in
comments. The exit status is 1 if the checker was at fault.

Usage: python benchmarks/soundness.py --claims 20000 --seed 1 --jobs 2
"""

import argparse
import heapq
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

# Ahead of this file, which has the package's name.
sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from soundness.harness import DOUBTS, FAULTS, Result, examine

VERDICTS = ("proved", "verified", "refuted", "unjustified", "unknown", "error")
SLOWEST_KEPT = 20
REPORT_EVERY = 500


class Tally:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.claims = 0
        self.seconds: dict[str, float] = defaultdict(float)
        self.verdicts: dict[str, Counter[str]] = defaultdict(Counter)
        self.checks: Counter[str] = Counter()
        self.remarks: Counter[str] = Counter()
        self.slowest: list[tuple[float, Path]] = []

    def add(self, index: int, result: Result) -> None:
        self.claims += 1
        for row in (result.case.family, f"edit: {result.case.edit}", "all"):
            self.verdicts[row].update(result.verdicts)
            self.seconds[row] += result.seconds
        self.checks += result.checks
        for remark, evidence in result.remarks:
            self.remarks[remark] += 1
            self._write(remark, index, result, evidence)
        if len(self.slowest) < SLOWEST_KEPT or result.seconds > self.slowest[0][0]:
            path = self._write(
                "slowest", index, result, f"{result.seconds:.2f} s {result.verdicts}"
            )
            heapq.heappush(self.slowest, (result.seconds, path))
        if len(self.slowest) > SLOWEST_KEPT:
            heapq.heappop(self.slowest)[1].unlink()

    def _write(self, kind: str, index: int, result: Result, evidence: str) -> Path:
        path = self.folder / kind.replace(" ", "-") / f"{index}.proof"
        path.parent.mkdir(parents=True, exist_ok=True)
        comments = "".join(f"# {line}\n" for line in evidence.splitlines())
        path.write_text(result.text + comments, encoding="utf-8")
        return path

    def __str__(self) -> str:
        lines = [f"{'steps':18}" + "".join(f"{verdict:>12}" for verdict in (*VERDICTS, "seconds"))]
        for row in sorted(self.verdicts, key=lambda row: (row == "all", ":" in row, row)):
            counts = "".join(f"{self.verdicts[row][verdict]:12}" for verdict in VERDICTS)
            lines.append(f"{row:18}{counts}{self.seconds[row]:12.0f}")
        lines += ["", *(f"{count:7} {check}" for check, count in sorted(self.checks.items()))]
        for title, kinds in (("Faults", FAULTS), ("Doubts", DOUBTS)):
            lines += ["", title, *(f"{self.remarks[kind]:7} {kind}" for kind in kinds)]
        lines += ["", f"{self.claims} claims"]
        return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claims", type=int, default=20_000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first claim")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--output", type=Path, default=Path("build/soundness"))
    options = parser.parse_args()
    tally, start = Tally(options.output / f"seed-{options.seed}"), time.monotonic()
    indices = range(options.first, options.first + options.claims)
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(examine, options.seed), indices, chunksize=10)
        for index, result in zip(indices, results, strict=True):
            tally.add(index, result)
            if tally.claims % REPORT_EVERY == 0 or index == indices[-1]:
                (tally.folder / "summary.txt").write_text(str(tally), encoding="utf-8")
                print(f"{tally.claims} claims, {time.monotonic() - start:.0f} s", file=sys.stderr)
    print(f"{tally}The files are in {tally.folder}")
    return int(any(tally.remarks[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())

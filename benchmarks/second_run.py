"""How long a second run over unchanged files takes, beside the first.

    python benchmarks/second_run.py FOLDER

It uses a cache of its own, and exits with 1 if the second run takes over a tenth of the first.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET = 0.1


def timed(folder: str, cache: str) -> tuple[float, float, str]:
    """Seconds on the clock, seconds of processor time, and the report."""
    command = [sys.executable, "-m", "proofcheck", "check", "--cache", "--format=json", folder]
    environment = os.environ | {"PROOFCHECK_CACHE_DIR": cache}
    started, used = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"proofcheck could not run: {done.stderr}")
    return time.perf_counter() - started, sum(os.times()[2:4]) - used, done.stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("--repeats", type=int, default=5, help="of the second run (default: 5)")
    options = parser.parse_args()
    load = os.getloadavg()[0]
    with tempfile.TemporaryDirectory() as cache:
        first, first_processor, report = timed(options.folder, cache)
        cached = len(list(Path(cache).iterdir()))
        later = [timed(options.folder, cache) for _ in range(options.repeats)]
    clocks, processors, reports = zip(*later, strict=True)
    files = json.loads(report)["files"]
    ratio = statistics.median(clocks) / first
    print(f"{len(files)} files, {sum(len(f['steps']) for f in files)} steps, {cached} files cached")
    print(f"first run: {first:.2f} s ({first_processor:.2f} s of processor time)")
    print(
        f"later runs: median {statistics.median(clocks):.2f} s, slowest {max(clocks):.2f} s "
        f"({statistics.median(processors):.2f} s of processor time)"
    )
    print(f"ratio: {ratio:.3f}; the reports {'agree' if set(reports) == {report} else 'DIFFER'}")
    print(f"{os.cpu_count()} cores; load {load:.1f} before and {os.getloadavg()[0]:.1f} after")
    return int(ratio > TARGET or set(reports) != {report})


if __name__ == "__main__":
    sys.exit(main())

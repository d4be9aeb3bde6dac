"""Peak memory of a fresh process that compiles a solution, and of one that loads it and scores a shuffled file.

Run `python -m benchmarks.scoring_memory [ROWS]` on Linux. It exits with status 1 if scoring takes 1.5 GB or more.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.scoring import make_columns, make_ids, write_csv, write_solution

LIMIT_GB = 1.5
COMPILE = "Solution.from_file('solution.csv', 'auc').save('compiled')"
SCORE = "Solution.load('compiled').score('submission.csv')"
# VmHWM starts afresh in a new program, where ru_maxrss would inherit this process's peak.
PROGRAM = """
import os, time
from scoring import Solution
os.chdir({folder!r})
start = time.perf_counter()
{statement}
print(time.perf_counter() - start, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])
"""


def run(statement: str, folder: str) -> tuple[float, float]:
    """Seconds, and peak resident gigabytes with mapped files included."""
    program = PROGRAM.format(statement=statement, folder=folder)
    seconds, kibibytes = map(float, subprocess.check_output([sys.executable, "-c", program]).split())
    return seconds, kibibytes * 1024 / 1e9


def main(rows: int) -> int:
    peaks = []
    for kind in "integer", "text":
        with tempfile.TemporaryDirectory() as folder:
            random = np.random.default_rng(0)
            ids = make_ids(kind, rows, random)
            truth, predicted = make_columns("auc", rows, random)
            write_solution(Path(folder, "solution.csv"), ids, truth, random)
            write_csv(Path(folder, "submission.csv"), {"id": ids, **predicted}, random.permutation(rows))
            for step, statement in ("compile", COMPILE), ("score", SCORE):
                seconds, peak = run(statement, folder)
                print(f"{rows:,} {kind} ids, {step}: {seconds:.1f} s, {peak:.2f} GB", flush=True)
            peaks.append(peak)
    return 0 if max(peaks) < LIMIT_GB else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000))

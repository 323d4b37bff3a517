"""Time and memory of locate on generated runs of up to 10,000 tests and 200,000 lines."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from bench.common import faultgrid, machine, markdown
from bench.common.errors import BenchError
from bench.common.tsv import parse_tsv

LINES = 200_000
SHARE = 0.05
FAULTS = [11_111, 77_777, 155_555]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--methods", default="auto,flitsr-multi", help="set apart by commas")
    faultgrid.add_binary_argument(parser)


def write_run(path: Path, tests: int) -> None:
    """Cells are covered at random, so nothing merges. Each fault fails 5% of the tests."""
    random = np.random.default_rng(1)
    rows = [
        np.flatnonzero(random.random(LINES, np.float32) < SHARE).astype(np.int32)
        for _ in range(tests)
    ]
    cells = np.array([f"{line:6} 1 " for line in range(LINES)], "S9")
    with path.open("wb") as file:
        file.write(b"#tests\n")
        for number, row in enumerate(rows):
            hit = [b"Error" + b"ABC"[i : i + 1] for i, line in enumerate(FAULTS) if line in row]
            file.write(b"t%d %s\n" % (number, b"FAILED " + hit[0] if hit else b"PASSED"))
        file.write(b"\n#uuts\n")
        file.writelines(b"m%d.c:f%d:%d\n" % (i // 1000, i // 20, i + 1) for i in range(LINES))
        file.write(b"\n#matrix\n")
        file.writelines(cells[row].tobytes() + b"\n" for row in rows)


def run(options: argparse.Namespace) -> str:
    rows = []
    for tests in (1000, 10_000):
        with tempfile.TemporaryDirectory() as name:
            path = Path(name) / "run.tcm"
            write_run(path, tests)
            for method in options.methods.split(","):
                command = ["locate", str(path), "--method", method, "--format", "tsv", "--top", "3"]
                output, cost = faultgrid.measure(options.faultgrid, command, 1)
                if sorted(int(row["line"]) - 1 for row in parse_tsv(output)) != FAULTS:
                    raise BenchError(f"{method} did not put the three faults first")
                figures = (cost.cpu_seconds, cost.wall_seconds, cost.peak_bytes / 1e6)
                rows.append([f"{tests:,}", method, *map(markdown.figure, figures)])
    return markdown.section(
        f"{LINES:,} lines at {SHARE:.0%} coverage, from a TCM file",
        markdown.table(["Tests", "Method", "CPU s", "Wall s", "Peak MB"], rows),
        machine.describe(),
    )

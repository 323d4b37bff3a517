"""Time locate beside the flitsr package."""

import argparse
import re
import sys
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

from bench.common import faultgrid, machine, markdown
from bench.common.errors import BenchError

# Our method, and the form of FLITSR that it is set against.
MATCHES = [("flitsr", "flitsr"), ("flitsr-multi", "multi"), ("auto", "flitsr"), ("auto", "multi")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="tar archives of folders program/case/")
    parser.add_argument("--every", type=int, default=10, help="take one case in so many (10)")
    faultgrid.add_binary_argument(parser)


def unpack_sample(archives: list[Path], every: int, target: Path) -> list[Path]:
    """Every n-th case by name, counted through all the archives."""
    seen = 0
    for path in archives:
        with tarfile.open(path) as archive:
            files = [(PurePosixPath(one.name).parent, one) for one in archive if one.isfile()]
            cases = sorted({case for case, _ in files})
            sample = set(cases[-seen % every :: every])
            archive.extractall(
                target, [one for case, one in files if case in sample], filter="data"
            )
            seen += len(cases)
    return sorted(path.parent for path in target.rglob("matrix.txt"))


def give_packages(case: Path) -> None:
    """flitsr refuses a location without Java's `package$`, so C files get one, for both tools."""
    for path in (case / "spectra.csv", case / "faults.csv"):
        path.write_text(re.sub(r"(\w+\.c#)", r"c$\1", path.read_text()))


def time_peer(form: str, cases: list[Path]) -> tuple[float, float]:
    """flitsr takes one case at a time. Returns its cost with one start only, and with all."""
    flitsr = Path(sys.executable).with_name("flitsr")
    start = min(faultgrid.measure_peer([[flitsr, "--help"]]).cpu_seconds for _ in range(3))
    cost = faultgrid.measure_peer(
        [[flitsr, case, f"--{form}", "-o", case / form] for case in cases]
    )
    for case in cases:
        if "Faulty grouping" not in (case / form).read_text():
            raise BenchError(f"flitsr gave no ranking for {case.name}")
    return cost.cpu_seconds - (len(cases) - 1) * start, cost.cpu_seconds


def run(options: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as name:
        cases = unpack_sample(sorted(options.folder.glob("*.tar.*")), options.every, Path(name))
        if not cases:
            raise BenchError(f"{options.folder} has no archive of cases")
        for case in cases:
            give_packages(case)
        theirs = {form: time_peer(form, cases) for form in ("flitsr", "multi")}
        rows = []
        for method, form in MATCHES:
            study = ["study", "locate", name, "--method", method, "--built-in", "--threads", "1"]
            singly = [
                ["locate", str(case), "--method", method, "--format", "tsv"] for case in cases
            ]
            ours = [
                faultgrid.measure(options.faultgrid, study, 1)[1].cpu_seconds,
                faultgrid.measure_all(options.faultgrid, singly, 1)[1].cpu_seconds,
            ]
            pairs = zip(theirs[form], ours, strict=True)
            figures = [x for peer, cpu in pairs for x in (peer, cpu, peer / cpu)]
            rows.append([method, form, *map(markdown.figure, figures)])
    header = ["Ours", "Its form", "At once: flitsr", "ours", "ratio"]
    header += ["A command a case: flitsr", "ours", "ratio"]
    return markdown.section(
        f"CPU seconds on {len(cases)} cases, reading included",
        markdown.table(header, rows),
        machine.describe(),
    )

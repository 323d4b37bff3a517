"""Time locate beside the flitsr package."""

import argparse
import sys
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

from bench.common import faultgrid, machine, markdown
from bench.common.errors import BenchError

# Our method, and the form of FLITSR that it is set against.
MATCHES = [("flitsr", "plain"), ("flitsr-multi", "multi"), ("auto", "plain"), ("auto", "multi")]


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
            archive.extractall(target, [one for case, one in files if case in sample], filter="data")
            seen += len(cases)
    return sorted(path.parent for path in target.rglob("matrix.txt"))


def run(options: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as name:
        cases = unpack_sample(sorted(options.folder.glob("*.tar.*")), options.every, Path(name))
        if not cases:
            raise BenchError(f"{options.folder} has no archive of cases")
        peer = [sys.executable, Path(__file__).with_name("flitsr_peer.py")]
        theirs = {
            form: faultgrid.measure_peer([[*peer, form, *cases]]).cpu_seconds
            for form in ("plain", "multi")
        }
        rows = []
        for method, form in MATCHES:
            study = ["study", "locate", name, "--method", method, "--built-in", "--threads", "1"]
            singly = [["locate", case, "--method", method, "--format", "tsv"] for case in cases]
            ours = [
                faultgrid.measure(options.faultgrid, study, 1)[1].cpu_seconds,
                faultgrid.measure_all(options.faultgrid, singly, 1)[1].cpu_seconds,
            ]
            figures = [theirs[form], *(x for cpu in ours for x in (cpu, theirs[form] / cpu))]
            rows.append([method, form, *map(markdown.figure, figures)])
    header = ["Ours", "Its form", "flitsr", "One study", "Ratio", "A command a case", "Ratio"]
    return markdown.section(
        f"CPU seconds on {len(cases)} cases, reading included",
        markdown.table(header, rows),
        machine.describe(),
    )

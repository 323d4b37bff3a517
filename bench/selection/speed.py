"""Times encoding, BPR and suggestions beside sentence-transformers, fastembed and implicit."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from bench.common import faultgrid, machine
from bench.selection.generated import BUGS, Writer

PARTS = ["agreement", "encoding", "catalog"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    faultgrid.add_binary_argument(parser)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--texts", type=int, default=1000, help="to encode (default: 1000)")
    parser.add_argument(
        "--distinct",
        type=int,
        default=BUGS,
        help="how many of the catalog's bugs have a text of their own; fewer shorten the set-up",
    )
    parser.add_argument(
        "--store", type=Path, help="keeps the catalog's embeddings, which are not timed, for reuse"
    )


def run(options: argparse.Namespace) -> str:
    # These need gRPC, which the other benchmarks do not install.
    from bench.selection import catalog, encoding

    binary = options.faultgrid.absolute()
    model = subprocess.check_output([binary, "model", "fetch"], text=True).strip()
    writer = Writer(Path(model) / "tokenizer.json")
    report = [f"Measured on {machine.describe()}."]
    if "agreement" in options.parts:
        report.append(encoding.agreement(binary, writer))
    if "encoding" in options.parts:
        report.append(encoding.speed(binary, writer, options.texts))
    if "catalog" in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            store = options.store or Path(folder)
            report.append(catalog.speed(binary, store, writer, options.distinct))
    return "\n\n".join(report)

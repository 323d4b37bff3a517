"""The options that the benchmarks on defect tables share."""

import argparse
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from bench.common.errors import BenchError
from bench.common.faultgrid import add_binary_argument
from bench.grid.corpus import Table, read_manifest


def add_common_arguments(parser: argparse.ArgumentParser, learners: Sequence[str]) -> None:
    add_table_arguments(parser)
    add_selection(parser, "--learners", learners)


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    data = os.environ.get("FAULTGRID_DATA")
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path(data, "defects") if data else None,
        help="tables with a MANIFEST.tsv (default: $FAULTGRID_DATA/defects)",
    )
    add_binary_argument(parser)
    parser.add_argument("--tables", type=lambda text: text.split(","), help="only these, by name")


def add_selection(parser: argparse.ArgumentParser, option: str, known: Sequence[str]) -> None:
    parser.add_argument(
        option, type=_some_of(known), default=known, help=f"some of {','.join(known)}"
    )


def chosen_tables(options: argparse.Namespace) -> list[Table]:
    if options.folder is None:
        raise BenchError("name the folder of the tables, or set FAULTGRID_DATA")
    tables = read_manifest(options.folder)
    if options.tables is None:
        return tables
    if unknown := set(options.tables) - {table.name for table in tables}:
        raise BenchError(f"the manifest in {options.folder} lacks {', '.join(sorted(unknown))}")
    return [table for table in tables if table.name in options.tables]


def _some_of(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = text.split(",")
        if not set(names) <= set(known):
            raise argparse.ArgumentTypeError(f"choose from {','.join(known)}")
        return [name for name in known if name in names]

    return parse

"""faultgrid's side of the benchmark."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.common import faultgrid
from bench.common.errors import BenchError
from bench.common.tsv import parse_tsv
from bench.grid.cells import Cell, total_seconds
from bench.grid.contenders import META_FEATURES
from bench.grid.corpus import Table, copy_tables


@dataclass(frozen=True)
class Run:
    cells: list[Cell]
    cost: faultgrid.Cost

    def __post_init__(self) -> None:
        if self.cost.cpu_seconds < total_seconds(self.cells):
            raise BenchError("the workers' CPU time is missing from that of the whole command")


def cross_validate(
    binary: Path, tables: Sequence[Table], learners: Sequence[str], threads: int = 1
) -> Run:
    options = ["--learners", ",".join(learners), "--folds", "dealt", "--no-meta-features"]
    return _scores(binary, tables, options, threads)


def default_grid(binary: Path, tables: Sequence[Table], threads: int) -> Run:
    return _scores(binary, tables, [], threads)


def meta_features(binary: Path, tables: Sequence[Table]) -> Run:
    """A grid needs a learner, so the whole command's cost includes the cheapest."""
    output, cost = _grid(binary, tables, ["--learners", "nb", "--format", "json"], threads=1)
    cells = [
        Cell(table["name"], META_FEATURES, cpu_seconds=table["meta_features_cpu_seconds"])
        for table in json.loads(output)["tables"]
    ]
    return Run(cells, cost)


def _scores(binary: Path, tables: Sequence[Table], options: Sequence[str], threads: int) -> Run:
    output, cost = _grid(binary, tables, [*options, "--format", "tsv"], threads)
    cells = [Cell.from_row(row) for row in parse_tsv(output)]
    if {cell.table for cell in cells} != {table.name for table in tables}:
        raise BenchError("faultgrid grid did not score the tables that it was given")
    return Run(cells, cost)


def _grid(
    binary: Path, tables: Sequence[Table], options: Sequence[str], threads: int
) -> tuple[str, faultgrid.Cost]:
    with tempfile.TemporaryDirectory() as folder:
        copy_tables(tables, Path(folder))
        return faultgrid.measure(binary, ["grid", folder, *options], threads)

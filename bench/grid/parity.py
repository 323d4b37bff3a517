"""Compare faultgrid's scores on dealt folds with WEKA's."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from bench.common.errors import BenchError
from bench.common.machine import cores
from bench.common.markdown import section, table
from bench.common.paths import CACHE
from bench.common.tsv import read_tsv
from bench.grid import ours
from bench.grid.cells import Cell
from bench.grid.contenders import WEKA_LEARNERS
from bench.grid.options import add_common_arguments, chosen_tables

TOLERANCE = 0.01
# Their scores on one table depend on the random numbers, so only their means can agree.
RANDOM_LEARNERS = ("rf", "mlp")


@dataclass(frozen=True)
class Difference:
    """faultgrid's scores less the reference's."""

    table: str
    auc: float
    balance: float

    @property
    def close(self) -> bool:
        return abs(self.auc) <= TOLERANCE and abs(self.balance) <= TOLERANCE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_common_arguments(parser, WEKA_LEARNERS)
    parser.add_argument(
        "--reference",
        type=Path,
        default=CACHE / "grid.tsv",
        metavar="FILE",
        help="a TSV of table, learner, auc and balance (default: WEKA's in the last `grid` run)",
    )


def run(options: argparse.Namespace) -> str:
    reference = _read_reference(options.reference)
    chosen = chosen_tables(options)
    differences: dict[str, list[Difference]] = {}
    for learner in options.learners:
        if tables := [t for t in chosen if (t.name, learner) in reference]:
            cells = ours.cross_validate(options.faultgrid, tables, [learner], cores()).cells
            differences[learner] = [_subtract(c, reference[c.table, learner]) for c in cells]
    if not differences:
        raise BenchError(f"{options.reference} has no score for these tables and learners")
    return section(
        "Parity with WEKA",
        f"A table agrees if both AUC and Balance are within {TOLERANCE}. Differences are "
        f"faultgrid's score less WEKA's. {' and '.join(f'`{name}`' for name in RANDOM_LEARNERS)} "
        "are random, so only their means can agree.",
        _summary(differences),
        _tables_that_are_off(differences),
    )


def _read_reference(path: Path) -> dict[tuple[str, str], Cell]:
    if not path.exists():
        raise BenchError(f"{path} is missing: run the `grid` benchmark, or give --reference")
    rows = read_tsv(path, ["table", "learner", "auc", "balance"])
    cells = [Cell.from_row(row) for row in rows if row.get("peer", "weka") == "weka"]
    return {(cell.table, cell.learner): cell for cell in cells}


def _subtract(cell: Cell, reference: Cell) -> Difference:
    return Difference(cell.table, cell.auc - reference.auc, cell.balance - reference.balance)


def _summary(differences: Mapping[str, Sequence[Difference]]) -> str:
    header = ["Learner", "Tables", "Agree", "Mean AUC difference", "Mean Balance difference"]
    rows = [
        [
            f"`{learner}`",
            len(found),
            f"{sum(d.close for d in found)} ({fmean(d.close for d in found):.1%})",
            f"{fmean(d.auc for d in found):+z.4f}",
            f"{fmean(d.balance for d in found):+z.4f}",
        ]
        for learner, found in differences.items()
    ]
    return table(header, rows)


def _tables_that_are_off(differences: Mapping[str, Sequence[Difference]]) -> str:
    rows = [
        [f"`{learner}`", d.table, f"{d.auc:+z.4f}", f"{d.balance:+z.4f}"]
        for learner, found in differences.items()
        for d in found
        if not d.close and learner not in RANDOM_LEARNERS
    ]
    header = ["Learner", "Table that is off", "AUC difference", "Balance difference"]
    return table(header, rows) if rows else ""

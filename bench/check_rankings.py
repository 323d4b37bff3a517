"""Compare the built-in meta-base's rankings of the learners with published ones."""

import argparse
import csv
import statistics
from pathlib import Path

from bench.common import faultgrid, markdown
from bench.common.tsv import read_tsv
from bench.grid.contenders import LEARNERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ranks", type=Path, help="columns: name, measure, and one per learner")
    faultgrid.add_binary_argument(parser)


def run(options: argparse.Namespace) -> str:
    shown, _ = faultgrid.measure(
        options.faultgrid, ["metabase", "show", "builtin", "--format", "csv"], threads=1
    )
    cells = {(cell["table"], cell["learner"]): cell for cell in csv.DictReader(shown.splitlines())}
    published = read_tsv(options.ranks, ["name", "measure", *LEARNERS])
    rows = []
    for measure in ("auc", "balance"):
        lines = [line for line in published if line["measure"] == measure]
        theirs = [[float(line[learner]) for learner in LEARNERS] for line in lines]
        ours = [
            [float(cells[line["name"], learner][f"{measure}_rank"]) for learner in LEARNERS]
            for line in lines
        ]
        # Pearson's correlation of ranks is Spearman's.
        spearman = statistics.mean(map(_correlation, ours, theirs))
        rows.append([measure, "ours", f"{spearman:.3f}", *_mean_ranks(ours)])
        rows.append([measure, "published", "", *_mean_ranks(theirs)])
    return markdown.table(["Measure", "Mean ranks", "Spearman", *LEARNERS], rows)


def _correlation(a: list[float], b: list[float]) -> float:
    return statistics.correlation(a, b) if len(set(a)) > 1 and len(set(b)) > 1 else 0


def _mean_ranks(tables: list[list[float]]) -> list[str]:
    return [f"{statistics.mean(ranks):.2f}" for ranks in zip(*tables, strict=True)]

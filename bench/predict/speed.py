"""Time `predict` and `recommend` beside scikit-learn, and compare their AUC with FLAML's."""

import argparse
import importlib.metadata
import json
import re
import tempfile
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from bench.common import faultgrid, machine, markdown
from bench.common.markdown import figure
from bench.grid import corpus
from bench.grid.cells import auc
from bench.grid.options import add_table_arguments, chosen_tables
from bench.grid.peers.pymfe_features import time_extraction
from bench.predict import peers
from bench.predict.peers import Problem

# Tables of families that no choice in `auto` was made on, and their rows to learn from.
CASES = {"PC3": 1000, "PC4": 1000, "prop-2": 20_000}
HUGE_ROWS = 200_000
FLAML_TIME_FACTOR = 10
# It holds all distances at once. So it describes only the first rows of a larger table.
MOST_ROWS_FOR_PYMFE = 3000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)


def run(options: argparse.Namespace) -> str:
    warnings.simplefilter("ignore")
    tables = [table for table in chosen_tables(options) if table.name in CASES]
    problems = {table.name: _split(corpus.load(table), CASES[table.name]) for table in tables}
    speeds, scores = [], []
    with tempfile.TemporaryDirectory() as scratch:
        ours = _Ours(options.faultgrid, Path(scratch))
        for name, problem in problems.items():
            case = [name, f"{len(problem.labels):,}"]
            risks, cost = ours.predict(problem)
            seconds, blended = peers.cpu_seconds(partial(peers.predict, problem))
            speeds.append(["`predict`", *case, *_speed_cells(seconds, cost)])
            searched = peers.flaml(problem, FLAML_TIME_FACTOR * cost.wall_seconds, machine.cores())
            aucs = (auc(one, problem.test_labels) for one in (risks, searched, blended))
            scores.append([*case, f"{len(risks):,}", *(f"{one:.3f}" for one in aucs)])
            speeds.append(["`recommend`", *case, *_speed_cells(*_time_race(ours, problem))])
        huge = _enlarged(list(problems.values())[-1])
        costs = {"predict": ours.predict(huge)[1], "recommend": ours.recommend(huge)[1]}
    return _report(sorted(speeds, key=lambda row: row[0]), scores, costs)


class _Ours:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self._binary = binary
        self._train, self._test = scratch / "train.csv", scratch / "test.csv"

    def predict(self, problem: Problem) -> tuple[corpus.Floats, faultgrid.Cost]:
        _write(self._test, problem.test, problem.test_labels)
        answer, cost = self._run(problem, "predict", "--on", self._test)
        modules = sorted(json.loads(answer)["modules"], key=lambda module: module["row"])
        return np.array([module["risk"] for module in modules]), cost

    def recommend(self, problem: Problem) -> tuple[str, faultgrid.Cost]:
        return self._run(problem, "recommend")

    def meta_base(self) -> tuple[corpus.Floats, list[corpus.Floats]]:
        """The built-in tables' meta-features, and their learners' scores under each measure."""
        arguments = ["metabase", "show", "builtin", "--format", "arff"]
        head, _, body = faultgrid.measure(self._binary, arguments, 1)[0].partition("@data")
        names = re.findall(r"@attribute (\S+)", head)
        cells = np.array([line.split(",") for line in body.split()])

        def columns(pattern: str) -> corpus.Floats:
            return cells[:, [bool(re.search(pattern, name)) for name in names]].astype(float)

        features = columns("^(?!table|family|auc_|balance_)")
        return features, [columns("^auc_(?!rank)"), columns("^balance_(?!rank)")]

    def _run(self, problem: Problem, command: str, *more: str | Path) -> tuple[str, faultgrid.Cost]:
        _write(self._train, problem.train, problem.labels)
        arguments = [command, self._train, *more, "--format", "json"]
        return faultgrid.measure(self._binary, arguments, machine.cores())


def _time_race(ours: _Ours, problem: Problem) -> tuple[float, faultgrid.Cost]:
    answer, cost = ours.recommend(problem)
    race = json.loads(answer)["race"]
    seconds, _ = peers.cpu_seconds(lambda: peers.race(problem, **race))
    seconds += peers.cpu_seconds(partial(peers.meta_learn, *ours.meta_base()))[0]
    labels = problem.labels[:MOST_ROWS_FOR_PYMFE]
    data = corpus.Data(problem.train[: len(labels)], labels, folds=np.zeros_like(labels))
    seconds += peers.cpu_seconds(partial(time_extraction, data))[0]
    return seconds, cost


def _split(data: corpus.Data, rows: int) -> Problem:
    """Learns from `rows` random rows. Equal rows stay together, so memorising earns nothing."""
    _, pattern = np.unique(data.metrics, axis=0, return_inverse=True)
    draw = np.random.default_rng(1)
    order = np.argsort(draw.permutation(pattern.max() + 1)[pattern], kind="stable")
    train, rest = draw.permutation(order[:rows]), order[rows:]
    test = rest[pattern[rest] != pattern[order[rows - 1]]]
    return Problem(data.metrics[train], data.labels[train], data.metrics[test], data.labels[test])


def _enlarged(problem: Problem) -> Problem:
    """Noise makes every row distinct, which is the costliest case."""
    draw = np.random.default_rng(1)
    rows = draw.integers(len(problem.labels), size=HUGE_ROWS)
    metrics = problem.train[rows] * draw.lognormal(0, 0.2, (HUGE_ROWS, problem.train.shape[1]))
    return Problem(metrics, problem.labels[rows], metrics[::-1], problem.labels[rows][::-1])


def _write(path: Path, metrics: corpus.Floats, labels: corpus.Integers) -> None:
    header = ",".join([*(f"m{j}" for j in range(metrics.shape[1])), "bugs"])
    np.savetxt(path, np.column_stack([metrics, labels]), "%.9g", ",", header=header, comments="")


def _speed_cells(peer_seconds: float, cost: faultgrid.Cost) -> list[str]:
    ratio = peer_seconds / cost.cpu_seconds
    return [*map(figure, (peer_seconds, cost.cpu_seconds, cost.wall_seconds)), f"{figure(ratio)}x"]


def _report(
    speeds: Sequence[Sequence[str]],
    scores: Sequence[Sequence[str]],
    costs: dict[str, faultgrid.Cost],
) -> str:
    versions = (f"{name} {importlib.metadata.version(name)}" for name in ("scikit-learn", "FLAML"))
    speed_header = ["Command", "Table", "Rows", "scikit-learn CPU s", "CPU s", "Wall s", "Ratio"]
    score_header = ["Table", "Rows", "Rows ranked", "`auto`", "FLAML", "scikit-learn"]
    huge = [
        [f"`{command}`", figure(cost.wall_seconds), f"{cost.peak_bytes / 1e6:.0f}"]
        for command, cost in costs.items()
    ]
    return "\n\n".join(
        [
            "; ".join([machine.describe(), *versions]),
            markdown.section("Speed", markdown.table(speed_header, speeds)),
            markdown.section("AUC", markdown.table(score_header, scores)),
            markdown.section(
                f"{HUGE_ROWS:,} rows", markdown.table(["Command", "Wall s", "Peak MB"], huge)
            ),
        ]
    )

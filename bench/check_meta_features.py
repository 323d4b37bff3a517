"""Compare faultgrid's meta-features with other implementations, where definitions coincide."""

import argparse
import csv
import math
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from bench.common import faultgrid
from bench.common.machine import cores
from bench.common.markdown import section, table
from bench.grid.corpus import Floats, Integers, Table, copy_tables, load
from bench.grid.options import add_table_arguments, chosen_tables

# pymfe holds all distances between rows at once.
MOST_ROWS = 2000
SVM_COST = 0.05
RELATIVE_TOLERANCE = 1e-4
# For the results of an iterative solver, and of fits to nearly collinear metrics.
ABSOLUTE_TOLERANCES = {"l1": 2e-3, "l2": 2e-3, "multiple_correlation": 2e-3}

# A meta-feature's name, who computed it, and its value in faultgrid's terms.
Reference = tuple[str, str, float]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument(
        "--metabase", type=Path, metavar="FILE", help="check this exported metabase.csv instead"
    )


def run(options: argparse.Namespace) -> str:
    tables = [t for t in chosen_tables(options) if t.rows <= MOST_ROWS]
    text = options.metabase.read_text() if options.metabase else _export(options.faultgrid, tables)
    ours = {row["table"]: row for row in csv.DictReader(text.splitlines())}

    agreement: dict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
    for chosen in tables:
        data = load(chosen)
        if np.isnan(data.metrics).any():
            continue
        for name, peer, theirs in _references(data.metrics, data.labels):
            agreement[name, peer][chosen.name] = math.isclose(
                float(ours[chosen.name][name]),
                theirs,
                rel_tol=RELATIVE_TOLERANCE,
                abs_tol=ABSOLUTE_TOLERANCES.get(name, 0),
            )
    rows = [
        [f"`{name}`", peer, len(agrees), ", ".join(t for t in agrees if not agrees[t]) or "none"]
        for (name, peer), agrees in agreement.items()
    ]
    return section(
        "Meta-features against other implementations",
        f"Complete tables of up to {MOST_ROWS:,} rows, on which the definitions coincide.",
        table(["Meta-feature", "Reference", "Tables", "Tables that differ"], rows),
    )


def _export(binary: Path, tables: Sequence[Table]) -> str:
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as export:
        copy_tables(tables, Path(corpus))
        faultgrid.measure(binary, ["grid", corpus, "--learners", "nb", "--export", export], cores())
        return Path(export, "metabase.csv").read_text()


def _references(metrics: Floats, labels: Integers) -> Iterator[Reference]:
    varying = metrics[:, np.ptp(metrics, axis=0) > 0]
    scaled = (varying - varying.min(axis=0)) / np.ptp(varying, axis=0)
    yield from _from_pymfe(metrics, scaled, labels)
    yield from _from_svm(scaled, labels)
    yield from _from_formulas(scaled, labels)


def _from_pymfe(metrics: Floats, scaled: Floats, labels: Integers) -> Iterator[Reference]:
    # The peers are slow to import, and every benchmark's command line loads this module.
    from pymfe.complexity import MFEComplexity as Complexity
    from pymfe.general import MFEGeneral as General
    from pymfe.statistical import MFEStatistical as Statistical

    yield "binary_attributes", "pymfe", General.ft_nr_bin(metrics)
    yield "skewness", "pymfe", Statistical.ft_skewness(scaled, method=1).mean()
    yield "kurtosis", "pymfe", Statistical.ft_kurtosis(scaled, method=1).mean()
    # pymfe counts a gap between the classes as no overlap.
    a, b = scaled[labels == 0], scaled[labels == 1]
    if (np.minimum(a.max(0), b.max(0)) >= np.maximum(a.min(0), b.min(0))).all():
        yield "f2", "pymfe", Complexity.ft_f2(scaled, labels)[0]
    yield "f3", "1 - pymfe", 1 - Complexity.ft_f3(scaled, labels)[0]
    yield "f4", "1 - pymfe", 1 - Complexity.ft_f4(scaled, labels)[0]
    # Its spanning tree has no edge between equal rows.
    if len(np.unique(scaled, axis=0)) == len(scaled):
        yield "n1", "pymfe", Complexity.ft_n1(scaled, labels, metric="minkowski")
        yield "n3", "pymfe", Complexity.ft_n3(scaled, labels, metric="minkowski").mean()
    yield "t2", "1 / pymfe", 1 / Complexity.ft_t2(metrics)


def _from_svm(scaled: Floats, labels: Integers) -> Iterator[Reference]:
    from sklearn.svm import SVC

    svm = SVC(kernel="linear", C=SVM_COST, tol=1e-6).fit(scaled, labels)
    # Without a row on the margin, a range of intercepts is equally good.
    if np.isclose(np.abs(svm.dual_coef_), SVM_COST).all():
        return
    outputs = svm.decision_function(scaled)
    yield "l1", "scikit-learn", np.abs(outputs - (2 * labels - 1)).mean()
    yield "l2", "scikit-learn", ((outputs > 0) != labels).mean()


def _from_formulas(scaled: Floats, labels: Integers) -> Iterator[Reference]:
    """The measures that pymfe lacks or defines otherwise, written out in full."""
    rows, p = scaled.shape
    a, b = scaled[labels == 0], scaled[labels == 1]
    gap, spread = a.mean(0) - b.mean(0), a.var(0) + b.var(0)
    yield "f1", "NumPy", (gap[spread > 1e-20] ** 2 / spread[spread > 1e-20]).max()
    within = (len(a) * np.cov(a.T) + len(b) * np.cov(b.T)) / rows
    yield "f1v", "NumPy", gap @ np.linalg.pinv(within, rcond=1e-12) @ gap

    centred = scaled - scaled.mean(0)
    correlations = []
    for j, target in enumerate(centred.T):
        others = np.delete(centred, j, axis=1)
        fit = others @ np.linalg.lstsq(others, target)[0]
        correlations.append(np.linalg.norm(fit) / np.linalg.norm(target))
    yield "multiple_correlation", "NumPy", float(np.mean(correlations))

    if all(np.linalg.cond(np.cov(c.T)) < 1e7 for c in (a, b)):
        pooled = sum((len(c) - 1) * np.cov(c.T) for c in (a, b)) / (rows - 2)
        log_det = np.linalg.slogdet(pooled)[1]
        m = sum((len(c) - 1) * (log_det - np.linalg.slogdet(np.cov(c.T))[1]) for c in (a, b))
        smallness = 1 / (len(a) - 1) + 1 / (len(b) - 1) - 1 / (rows - 2)
        m *= 1 - (2 * p**2 + 3 * p - 1) / (6 * (p + 1)) * smallness
        yield "sd_ratio", "NumPy", np.exp(m / (p * (rows - 2)))

    to_allies = to_enemies = 0.0
    for row, label in zip(scaled, labels, strict=True):
        distances = np.linalg.norm(scaled - row, axis=1)
        to_allies += np.partition(distances[labels == label], 1)[1]
        to_enemies += distances[labels != label].min()
    yield "n2", "NumPy", to_allies / to_enemies

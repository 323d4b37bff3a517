"""The defect tables of a folder, read as its MANIFEST.tsv says."""

import csv
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.common.errors import BenchError
from bench.common.tsv import read_tsv, write_tsv

FOLDS = 10
MANIFEST = "MANIFEST.tsv"

Floats = NDArray[np.floating]
Integers = NDArray[np.int64]


@dataclass(frozen=True, order=True)
class Table:
    """A line of the manifest. Tables sort by size."""

    rows: int
    name: str
    path: Path = field(compare=False)
    entry: dict[str, str] = field(compare=False)


@dataclass(frozen=True)
class Data:
    """A table's numbers. A missing metric is NaN, and label 1 is defective."""

    metrics: Floats
    labels: Integers
    folds: Integers


def read_manifest(folder: Path) -> list[Table]:
    """Returns the folder's tables from the smallest up."""
    entries = read_tsv(folder / MANIFEST, ["name", "file", "rows", "label_column", "positive_rule"])
    return sorted(Table(int(e["rows"]), e["name"], folder / e["file"], e) for e in entries)


def copy_tables(tables: Sequence[Table], folder: Path) -> None:
    """Makes `folder` a corpus of these tables alone."""
    for table in tables:
        shutil.copyfile(table.path, folder / table.path.name)
    write_tsv(folder / MANIFEST, [table.entry | {"file": table.path.name} for table in tables])


def load(table: Table) -> Data:
    header, rows = _read_cells(table.path)
    if len(rows) != table.rows:
        raise BenchError(f"{table.path} has {len(rows)} rows, but its manifest says {table.rows}")
    label = header.index(table.entry["label_column"])
    ignored = table.entry.get("ignore_columns", "").split(",")
    columns = [j for j, name in enumerate(header) if j != label and name not in ignored]
    rule = table.entry["positive_rule"]
    defective = [float(row[label]) > 0 if rule == ">0" else row[label] == rule for row in rows]
    metrics = [[np.nan if row[j] == "?" else float(row[j]) for j in columns] for row in rows]
    labels = np.array(defective, dtype=np.int64)
    return Data(np.array(metrics), labels, _deal_folds(labels))


def pack(data: Data, path: Path) -> None:
    """Writes big-endian doubles: the number of metrics, then each row's metrics, label and fold."""
    rows = np.column_stack([data.metrics, data.labels, data.folds])
    np.append(data.metrics.shape[1], rows).astype(">f8").tofile(path)


def unpack(path: Path) -> Data:
    numbers = np.fromfile(path, dtype=">f8").astype(np.float64)
    rows = numbers[1:].reshape(-1, int(numbers[0]) + 2)
    return Data(rows[:, :-2].copy(), rows[:, -2].astype(np.int64), rows[:, -1].astype(np.int64))


def _deal_folds(labels: Integers) -> Integers:
    """The rule of `--folds dealt`: defective rows in file order, then clean ones, dealt in turn."""
    folds = np.empty_like(labels)
    folds[np.argsort(-labels, kind="stable")] = np.arange(len(labels)) % FOLDS
    return folds


def _read_cells(path: Path) -> tuple[list[str], list[list[str]]]:
    lines = [line for raw in path.read_text("latin-1").split("\n") if (line := raw.strip())]
    if path.suffix != ".arff":
        header, *rows = csv.reader(lines)
        return header, rows
    header = [line.split()[1].strip("'") for line in lines if line.lower().startswith("@attribute")]
    rows = [[cell.strip() for cell in line.split(",")] for line in lines if line[0] not in "@%"]
    return header, rows

"""The outcome of one learner on one table."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from bench.grid.corpus import Floats, Integers


@dataclass(frozen=True)
class Cell:
    table: str
    learner: str
    auc: float = math.nan
    balance: float = math.nan
    cpu_seconds: float = math.nan

    @classmethod
    def from_row(cls, row: Mapping[str, str]) -> Self:
        numbers = (float(row.get(name) or "nan") for name in ("auc", "balance", "cpu_seconds"))
        return cls(row["table"], row["learner"], *numbers)


def total_seconds(cells: Iterable[Cell]) -> float:
    return sum(cell.cpu_seconds for cell in cells)


def auc(risks: Floats, labels: Integers) -> float:
    """The share of (defective, clean) pairs in the right order, with ties counting half."""
    clean, defective = np.sort(risks[labels == 0]), risks[labels == 1]
    below = np.searchsorted(clean, defective, "left") + np.searchsorted(clean, defective, "right")
    return float(below.mean() / 2 / len(clean))


def balance(risks: Floats, labels: Integers) -> float:
    flagged = risks > 0.5
    false_alarms, recall = flagged[labels == 0].mean(), flagged[labels == 1].mean()
    return 1 - math.hypot(false_alarms, 1 - recall) / math.sqrt(2)

"""A peer and faultgrid, on the same tables."""

import math
from dataclasses import dataclass

from bench.grid.cells import Cell, total_seconds
from bench.grid.ours import Run


@dataclass(frozen=True)
class Match:
    theirs: list[Cell]
    ours: Run

    def __post_init__(self) -> None:
        assert _keys(self.theirs) == _keys(self.ours.cells)

    @property
    def tables(self) -> int:
        return len({cell.table for cell in self.theirs})

    @property
    def ratio(self) -> float:
        """How many times faster our learners are."""
        ours = total_seconds(self.ours.cells)
        return total_seconds(self.theirs) / ours if ours > 0 else math.inf

    @property
    def whole_command_ratio(self) -> float:
        """The same, if faultgrid alone is charged for starting, reading and storing."""
        return total_seconds(self.theirs) / self.ours.cost.cpu_seconds


def _keys(cells: list[Cell]) -> list[tuple[str, str]]:
    return sorted((cell.table, cell.learner) for cell in cells)

"""Takes the measurements one at a time, and keeps every one in the raw TSV."""

import dataclasses
import sys
from collections.abc import Sequence
from pathlib import Path

from bench.common.machine import cores
from bench.common.tsv import write_tsv
from bench.grid import ours, theirs
from bench.grid.cells import Cell
from bench.grid.contenders import PEERS, WEKA_LEARNERS, Contender
from bench.grid.corpus import Table
from bench.grid.match import Match


class Referee:
    def __init__(self, binary: Path, raw_file: Path, scratch: Path) -> None:
        self._binary = binary
        self._raw_file = raw_file
        self._scratch = scratch
        self._raw_rows: list[dict[str, object]] = []
        self._our_runs: dict[tuple[tuple[str, ...], tuple[Table, ...]], ours.Run] = {}
        raw_file.parent.mkdir(parents=True, exist_ok=True)

    def learner(self, contender: Contender, tables: Sequence[Table]) -> Match:
        our_run = self._our_run([contender.learner], tables)
        _announce(f"{contender.learner}, {PEERS[contender.peer]} ({contender.settings})", tables)
        cells = theirs.cross_validate(contender, tables, self._scratch)
        self._record(contender.peer, contender.model, cells)
        return Match(cells, our_run)

    def seven_learners(self, weka_cells: Sequence[Cell], tables: Sequence[Table]) -> Match:
        names = {table.name for table in tables}
        cells = [cell for cell in weka_cells if cell.table in names]
        return Match(cells, self._our_run(WEKA_LEARNERS, tables))

    def meta_features(self, tables: Sequence[Table], cap: theirs.Cap) -> Match | None:
        """None if pymfe finishes no table."""
        _announce("meta-features, pymfe", tables)
        cells = theirs.meta_features(tables, cap, self._scratch)
        if not cells:
            return None
        self._record("pymfe", "MFE", cells)
        finished = tables[: len(cells)]
        _announce("meta-features, faultgrid", finished)
        run = ours.meta_features(self._binary, finished)
        self._record_ours("meta-features", run)
        return Match(cells, run)

    def default_grid(self, tables: Sequence[Table]) -> ours.Run:
        _announce("the default grid, faultgrid", tables)
        run = ours.default_grid(self._binary, tables, cores())
        self._record_ours("default grid", run)
        return run

    def _our_run(self, learners: Sequence[str], tables: Sequence[Table]) -> ours.Run:
        key = tuple(learners), tuple(tables)
        if key not in self._our_runs:
            _announce(f"{','.join(learners)}, faultgrid", tables)
            self._our_runs[key] = run = ours.cross_validate(self._binary, tables, learners)
            self._record_ours(f"{','.join(learners)} on {len(tables)}", run)
        return self._our_runs[key]

    def _record_ours(self, name: str, run: ours.Run) -> None:
        whole = Cell("*", "whole command", cpu_seconds=run.cost.cpu_seconds)
        self._record("faultgrid", name, [*run.cells, whole])

    def _record(self, peer: str, run: str, cells: Sequence[Cell]) -> None:
        self._raw_rows += [{"peer": peer, "run": run} | dataclasses.asdict(cell) for cell in cells]
        write_tsv(self._raw_file, self._raw_rows)


def _announce(what: str, tables: Sequence[Table]) -> None:
    print(f"{what}: {len(tables)} of the tables", file=sys.stderr)

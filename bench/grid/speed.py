"""Time the learners, the meta-features and the whole grid beside their peers."""

import argparse
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from bench.common import faultgrid
from bench.common.paths import CACHE
from bench.grid import report, theirs
from bench.grid.contenders import (
    CONTENDERS,
    LEARNERS,
    PEERS,
    SMALL_TABLE,
    WEKA_LEARNERS,
    Reach,
    tables_by_reach,
)
from bench.grid.corpus import Table
from bench.grid.options import add_common_arguments, add_selection, chosen_tables
from bench.grid.referee import Referee

PARTS = ("learners", "meta-features", "whole-grid")
DEFAULT_CAP = theirs.Cap(cpu_seconds=30, gibibytes=3)
FULL_CAP = theirs.Cap(cpu_seconds=600, gibibytes=16)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_common_arguments(parser, LEARNERS)
    add_selection(parser, "--peers", list(PEERS))
    add_selection(parser, "--parts", PARTS)
    parser.add_argument("--full", action="store_true", help="all tables instead of the sample")
    parser.add_argument(
        "--raw",
        type=Path,
        default=CACHE / "grid.tsv",
        metavar="FILE",
        help="where every measurement goes (default: .cache/bench/grid.tsv)",
    )


def run(options: argparse.Namespace) -> str:
    tables = chosen_tables(options)
    reach = tables_by_reach(tables, sampled=not (options.full or options.tables))
    peers = {peer: version for peer in options.peers if (version := theirs.version(peer))}
    versions = {
        "faultgrid": faultgrid.version(options.faultgrid),
        **{PEERS[peer]: version for peer, version in peers.items()},
        "Python": theirs.python_version(),
    }
    sections = [report.setting(versions, reach)]

    with tempfile.TemporaryDirectory() as scratch:
        referee = Referee(options.faultgrid, options.raw, Path(scratch))
        if "learners" in options.parts:
            sections += _learner_sections(referee, options.learners, list(peers), reach)
        if "meta-features" in options.parts and "pymfe" in peers:
            cap = FULL_CAP if options.full else DEFAULT_CAP
            if match := referee.meta_features(tables, cap):
                sections.append(report.meta_features(match, tables, cap))
        if "whole-grid" in options.parts:
            sections.append(report.default_grid(referee.default_grid(tables)))
    print(f"Every measurement is in {options.raw}", file=sys.stderr)
    return "\n\n".join(sections)


def _learner_sections(
    referee: Referee,
    learners: Sequence[str],
    peers: Sequence[str],
    reach: Mapping[Reach, Sequence[Table]],
) -> list[str]:
    matches = {
        contender: referee.learner(contender, reach[contender.reach])
        for contender in CONTENDERS
        if contender.learner in learners and contender.peer in peers and reach[contender.reach]
    }
    if not matches:
        return []
    sections = [report.fastest_peers(matches), report.every_peer(matches)]

    weka = [cell for c, match in matches.items() if c.peer == "weka" for cell in match.theirs]
    if {cell.learner for cell in weka} == set(WEKA_LEARNERS):
        sample = reach[Reach.SAMPLE]
        small = [table for table in sample if table.name == SMALL_TABLE]
        table_sets = [sample, small] if small and small != sample else [sample]
        sections.insert(0, report.seven([referee.seven_learners(weka, t) for t in table_sets]))
    return sections

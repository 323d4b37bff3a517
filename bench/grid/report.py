"""The speed benchmark's sections, in Markdown."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from bench.common import machine
from bench.common.markdown import figure, section, table
from bench.grid.cells import total_seconds
from bench.grid.contenders import PEERS, SAMPLE_STEP, SMALL_TABLE, Contender, Reach
from bench.grid.corpus import Table
from bench.grid.match import Match
from bench.grid.ours import Run
from bench.grid.theirs import Cap

TIMES = ("Tables", "Peer (s)", "faultgrid (s)", "Ratio", "Whole command (s)", "Its ratio")


def setting(versions: Mapping[str, str], reach: Mapping[Reach, Sequence[Table]]) -> str:
    tables, sample = reach[Reach.ALL], reach[Reach.SAMPLE]
    sampling = (
        f"Slow peers get a sample of {len(sample)}: one in {SAMPLE_STEP} by number of rows, from "
        f"the smallest up, and {SMALL_TABLE}. They are "
        f"{', '.join(f'{t.name} ({t.rows:,})' for t in sample)}."
    )
    return section(
        "Setting",
        f"{machine.describe()}. {', '.join(f'{name} {v}' for name, v in versions.items())}.",
        "Times are CPU seconds of ten-fold cross-validation on dealt folds, measured once, one "
        "process at a time, with one thread. They cover scaling, training and predicting, and not "
        "starting or reading files. A ratio is the peer's time over faultgrid's on the same "
        'tables. "Whole command" charges faultgrid, but not the peer, for everything: client, '
        "coordinator and worker, from starting and reading to storing.",
        f"There are {len(tables)} tables, of {tables[0].rows:,} to {tables[-1].rows:,} rows."
        + (f" {sampling}" if len(sample) < len(tables) else ""),
    )


def seven(matches: Sequence[Match]) -> str:
    return section("The seven learners together, against WEKA", table(TIMES, map(_times, matches)))


def fastest_peers(matches: Mapping[Contender, Match]) -> str:
    rows = []
    for learner in dict.fromkeys(contender.learner for contender in matches):
        rivals = [c for c in matches if c.learner == learner and c.matched]
        if rivals:
            fastest = min(rivals, key=lambda contender: matches[contender].ratio)
            rows.append([f"`{learner}`", _name(fastest), *_times(matches[fastest])])
    return section(
        "Each learner, against its fastest peer",
        "The fastest peer is the matched one with the lowest ratio.",
        table(["Learner", "Peer", *TIMES], rows),
    )


def every_peer(matches: Mapping[Contender, Match]) -> str:
    rows = [
        [
            f"`{contender.learner}`",
            _name(contender),
            *_times(match)[:4],
            f"{fmean(cell.auc for cell in match.theirs):.3f}",
            f"{fmean(cell.auc for cell in match.ours.cells):.3f}",
        ]
        for contender, match in matches.items()
    ]
    return section(
        "Every peer",
        "The mean AUCs show how well the work matched. An unmatched peer runs its usual "
        "configuration, which is another algorithm than ours.",
        table(["Learner", "Peer", *TIMES[:4], "Peer's AUC", "faultgrid's AUC"], rows),
    )


def meta_features(match: Match, tables: Sequence[Table], cap: Cap) -> str:
    text = "faultgrid computes its 22, and pymfe the 21 of them that it has, by its definitions."
    if unfinished := tables[match.tables :]:
        text += (
            f" pymfe went over {cap.cpu_seconds} s or {cap.gibibytes} GiB on {unfinished[0].name} "
            f"({unfinished[0].rows:,} rows), so only the smaller tables count."
        )
    return section("Meta-features, against pymfe", text, table(TIMES, [_times(match)]))


def default_grid(run: Run) -> str:
    ideal = run.cost.cpu_seconds / machine.cores()
    figures = {
        "Cells": len(run.cells),
        "CPU (s)": figure(run.cost.cpu_seconds),
        "CPU / cores (s)": figure(ideal),
        "Wall (s)": figure(run.cost.wall_seconds),
        "Wall over CPU / cores": f"{run.cost.wall_seconds / ideal - 1:+.1%}",
        "Peak memory (MB)": figure(run.cost.peak_bytes / 1e6),
    }
    return section(
        "The whole default grid",
        f"All learners and the meta-features, on grouped folds and {machine.cores()} cores. Memory "
        "is the sum of the resident sets of all processes, sampled ten times a second.",
        table(list(figures), [list(figures.values())]),
    )


def _name(contender: Contender) -> str:
    name = f"{PEERS[contender.peer]}: {contender.settings}"
    return name if contender.matched else f"{name} (unmatched)"


def _times(match: Match) -> list[object]:
    """The cells under TIMES."""
    return [
        match.theirs[0].table if match.tables == 1 else match.tables,
        figure(total_seconds(match.theirs)),
        figure(total_seconds(match.ours.cells)),
        figure(match.ratio),
        figure(match.ours.cost.cpu_seconds),
        figure(match.whole_command_ratio),
    ]

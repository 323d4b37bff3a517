"""Starts the peers, one process at a time, and scores what they predict."""

import functools
import importlib.metadata
import platform
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.common.errors import BenchError
from bench.common.machine import single_threaded_environment
from bench.grid import corpus
from bench.grid.cells import Cell, auc, balance
from bench.grid.contenders import META_FEATURES, PEERS, Contender
from bench.grid.corpus import Table
from bench.grid.peers import weka


@dataclass(frozen=True)
class Cap:
    """The most that pymfe may spend on one table."""

    cpu_seconds: int
    gibibytes: int


def version(peer: str) -> str | None:
    """None if the peer is not installed: scikit-learn-intelex is for x86-64 only."""
    if peer == "weka":
        return weka.version()
    try:
        return importlib.metadata.version(PEERS[peer])
    except importlib.metadata.PackageNotFoundError:
        return None


def python_version() -> str:
    kernels = {line.strip() for line in _output_lines(_python("blas_kernels"))}
    return (
        f"{platform.python_version()} with NumPy {np.__version__} "
        f"(OpenBLAS kernel: {', '.join(sorted(kernels))})"
    )


def cross_validate(contender: Contender, tables: Sequence[Table], scratch: Path) -> list[Cell]:
    if contender.peer == "weka":
        command = weka.command(contender.model)
    else:
        command = _python("cross_validate", f"{contender.peer}_models", contender.model)
    paths = [_packed(table, scratch) for table in tables]
    cells = []
    for table, path, line in zip(tables, paths, _output_lines(command, paths), strict=True):
        numbers = np.array(line.split(), dtype=np.float64)
        risks, labels = numbers[1:], corpus.unpack(path).labels
        scores = auc(risks, labels), balance(risks, labels)
        cells.append(Cell(table.name, contender.learner, *scores, float(numbers[0])))
    return cells


def meta_features(tables: Sequence[Table], cap: Cap, scratch: Path) -> list[Cell]:
    """A cell for each table before the first that takes pymfe over the cap."""
    command = _python("pymfe_features", str(cap.cpu_seconds), str(cap.gibibytes))
    lines = _output_lines(command, [_packed(table, scratch) for table in tables])
    return [
        Cell(table.name, META_FEATURES, cpu_seconds=float(line))
        for table, line in zip(tables, lines, strict=False)
    ]


@functools.cache
def _packed(table: Table, scratch: Path) -> Path:
    path = scratch / table.path.name
    corpus.pack(corpus.load(table), path)
    return path


def _python(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-m", f"bench.grid.peers.{module}", *arguments]


def _output_lines(command: Sequence[str], paths: Sequence[Path] = ()) -> list[str]:
    environment = single_threaded_environment()
    peer = subprocess.run([*command, *paths], env=environment, capture_output=True, text=True)
    if peer.returncode != 0:
        raise BenchError(f"{' '.join(command)} ended with status {peer.returncode}:\n{peer.stderr}")
    return peer.stdout.splitlines()

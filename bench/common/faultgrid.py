"""Runs a faultgrid command on a fresh store, and counts the cost of all its processes."""

import argparse
import contextlib
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench.common.errors import BenchError
from bench.common.paths import ROOT

START_SECONDS = 30
MEMORY_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Cost:
    """Of the client, the coordinator and the workers together."""

    cpu_seconds: float
    # From the coordinator's start to the answer.
    wall_seconds: float
    # The highest sum of resident sets that was seen. Shared pages count once for each process.
    peak_bytes: int


def add_binary_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--faultgrid",
        type=Path,
        default=ROOT / "build" / "faultgrid",
        metavar="FILE",
        help="the binary to measure (default: build/faultgrid)",
    )


def version(binary: Path) -> str:
    return subprocess.check_output([binary.absolute(), "--version"], text=True).split()[-1]


def measure(binary: Path, arguments: Sequence[str | Path], threads: int) -> tuple[str, Cost]:
    """Returns the command's standard output and its cost."""
    return measure_all(binary, [arguments], threads)


def measure_all(
    binary: Path, commands: Sequence[Sequence[str | Path]], threads: int
) -> tuple[str, Cost]:
    """Runs them in turn on one coordinator. Returns the last one's output, and the cost of all."""
    binary = binary.absolute()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cpu_before, start = _cpu_of_ended_children(), time.monotonic()
        with _serving(binary, folder, threads):
            peak_bytes = 0
            for arguments in commands:
                client = _start(binary, arguments, folder)
                peak_bytes = max(peak_bytes, _wait_for_peak_memory(client))
                if client.returncode != 0:
                    raise _failure(arguments[0], folder)
            wall_seconds = time.monotonic() - start
        cost = Cost(_cpu_of_ended_children() - cpu_before, wall_seconds, peak_bytes)
        return (folder / f"{arguments[0]}.out").read_text(), cost


def measure_peer(commands: Sequence[Sequence[str | Path]], allowed: Sequence[int] = (0,)) -> Cost:
    """Runs another tool's commands in turn. Its memory is not measured."""
    cpu_before, start = _cpu_of_ended_children(), time.monotonic()
    for command in commands:
        ended = subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
        if ended.returncode not in allowed:
            raise BenchError(f"{command[0]} ended with status {ended.returncode}")
    return Cost(_cpu_of_ended_children() - cpu_before, time.monotonic() - start, 0)


@contextlib.contextmanager
def _serving(binary: Path, folder: Path, threads: int) -> Iterator[None]:
    """The coordinator is our child, so that its CPU time and its workers' is added to ours."""
    with _start(binary, ["serve", "--threads", str(threads)], folder) as server:
        try:
            deadline = time.monotonic() + START_SECONDS
            while "serving" not in (folder / "serve.err").read_text().lower():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise _failure("serve", folder)
                time.sleep(0.005)
            yield
        finally:
            # Not `stop`, which would add a process that users do not pay for.
            server.terminate()


def _start(binary: Path, arguments: Sequence[str | Path], folder: Path) -> subprocess.Popen[bytes]:
    # With an access file, the command would go to a cluster instead.
    environment = {name: value for name, value in os.environ.items() if name != "FAULTGRID_ACCESS"}
    environment["FAULTGRID_STORE"] = str(folder / "store")
    command = [binary, *arguments]
    with (
        (folder / f"{arguments[0]}.out").open("w") as out,
        (folder / f"{arguments[0]}.err").open("w") as err,
    ):
        return subprocess.Popen(command, stdout=out, stderr=err, env=environment)


def _failure(command: str | Path, folder: Path) -> BenchError:
    return BenchError(f"faultgrid {command} failed:\n{(folder / f'{command}.err').read_text()}")


def _wait_for_peak_memory(client: subprocess.Popen[bytes]) -> int:
    peak = 0
    while client.returncode is None:
        resident = 0
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                resident += process.memory_info().rss
        peak = max(peak, resident)
        with contextlib.suppress(subprocess.TimeoutExpired):
            client.wait(MEMORY_POLL_SECONDS)
    return peak


def _cpu_of_ended_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

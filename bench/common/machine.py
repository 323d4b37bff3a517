"""The machine that a benchmark runs on."""

import os
import platform
import re
from pathlib import Path

import psutil


def cores() -> int:
    return len(os.sched_getaffinity(0))


def describe() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {cores()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}"
    )


def single_threaded_environment() -> dict[str, str]:
    """For a peer: one thread, and OpenBLAS free to choose its best kernel for this processor."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    return kept | {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

"""The cost of `locate -- COMMAND` beside the coverage tool's own recording of each test."""

import argparse
import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.common import faultgrid, machine, markdown

Command = list[str | Path]

# Runs a test in the folder $1 with its counters under $2, and has gcov read them.
UNDER_GCOV = """
cd "$1"; counters=$2; shift 2
GCOV_PREFIX=$counters "$@"
shopt -s globstar
files=("$counters"/**/*.gcda)
notes=("${files[@]#$counters}")
for i in "${!files[@]}"; do
  [[ -L ${files[i]%da}no ]] || ln -s "${notes[i]%da}no" "${files[i]%da}no"
done
gcov --json-format --stdout "${files[@]}" && rm "${files[@]}"
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, help="the folder of its sources")
    parser.add_argument("--build", type=Path, help="its CMake build with --coverage (use pytest)")
    parser.add_argument("--repeats", type=int, default=5, help="the median counts (5)")
    faultgrid.add_binary_argument(parser)


def under_gcov(build: Path, scratch: Path) -> list[Command]:
    listing = subprocess.check_output(["ctest", "--test-dir", build, "--show-only=json-v1"])
    commands: list[Command] = []
    for test in json.loads(listing)["tests"]:
        folder = {one["name"]: one["value"] for one in test["properties"]}["WORKING_DIRECTORY"]
        commands.append(["bash", "-c", UNDER_GCOV, "-", folder, scratch, *test["command"]])
    return commands


def run(options: argparse.Namespace) -> str:
    binary, build = options.faultgrid.absolute(), options.build and options.build.absolute()
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(options.project):
        tests: Command = (
            ["ctest", "--test-dir", build] if build else [sys.executable, "-m", "pytest"]
        )
        recording = ["env", f"COVERAGE_FILE={name}/coverage", "COVERAGE_CORE=ctrace", *tests]
        recording += ["--cov=.", "--cov-context=test", "--cov-report=", "--tb=short"]
        peer = under_gcov(build, Path(name)) if build else [recording]
        theirs, ours = [], []
        for _ in range(options.repeats):
            theirs.append(faultgrid.measure_peer(peer, allowed=(0, 1)))
            ours.append(faultgrid.measure(binary, ["locate", "--source", ".", "--", *tests], 1)[1])
    rows = []
    for cost in ("cpu_seconds", "wall_seconds"):
        tool, locate = (
            statistics.median(getattr(one, cost) for one in all) for all in (theirs, ours)
        )
        rows.append([cost, *map(markdown.figure, (tool, locate, locate / tool))])
    return markdown.section(
        f"Collection on {options.project.resolve().name}; locate also ranks",
        markdown.table(["Cost", "gcov" if build else "pytest-cov", "locate", "Ratio"], rows),
        machine.describe(),
    )

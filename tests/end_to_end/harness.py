"""Runs faultgrid as a user would, and writes tables for it."""

import csv
import io
import json
import os
import random
import resource
import subprocess
import time
from pathlib import Path

DEFAULT_BINARY = Path(__file__).parents[2] / "build" / "faultgrid"
BINARY = Path(os.environ.get("FAULTGRID_BINARY", DEFAULT_BINARY)).resolve()


class Faultgrid:
    def __init__(self, folder):
        self.folder = folder
        self.store = folder / "store"
        self._environment = {k: v for k, v in os.environ.items() if k != "FAULTGRID_ACCESS"}
        self._environment["FAULTGRID_STORE"] = str(self.store)
        self._started = []

    def start(self, *arguments, binary=BINARY, **options):
        """Starts a command, which is ended with the test."""
        defaults = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [binary, *map(str, arguments)], env=self._environment, text=True, **defaults | options
        )
        self._started.append(process)
        return process

    def __call__(self, *arguments, status=0, **options):
        """Runs a command and checks its exit status."""
        return finish(self.start(*arguments, **options), status)

    def rows(self, *arguments, status=0, **options):
        """The command's TSV output, as a dict per row."""
        return tsv_rows(self(*arguments, "--format", "tsv", status=status, **options).stdout)

    def json(self, *arguments, status=0, **options):
        return json.loads(self(*arguments, "--format", "json", status=status, **options).stdout)

    def serve(self, *arguments):
        """Starts `serve` and waits until it has written its access file."""
        process = self.start("serve", *arguments)
        assert any("--access" in line for line in process.stderr)
        return process

    def close(self):
        for process in self._started:
            process.terminate()
            process.communicate()
        for run_folder in self.folder.glob("**/run"):
            finish(self.start("stop", "--store", run_folder.parent), status=None)


def finish(process, status=0):
    """Waits for a started command, and checks its exit status unless that is None."""
    stdout, stderr = process.communicate(timeout=300)
    assert status in (None, process.returncode), f"exit status {process.returncode}: {stderr}"
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def cap_memory():
    """As `preexec_fn`, gives a command and each process that it starts 1 GB."""
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def tsv_rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def wait_for(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def make_rows(count=60, seed=1):
    """Modules whose chance of a bug grows with their size and churn."""
    draw = random.Random(seed)
    rows = []
    for number in range(count):
        loc, churn, fan_in = (round(draw.lognormvariate(mean, 1)) + 1 for mean in (5, 3, 2))
        risk = 1 / (1 + 8000 / (loc * churn))
        metrics = {"loc": loc, "churn": churn, "fan_in": fan_in}
        rows.append({"module": f"src/m{number}.c", **metrics, "bugs": int(draw.random() < risk)})
    return rows


def write_csv(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path

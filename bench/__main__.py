"""The command line. Each benchmark is a module with `add_arguments` and `run`."""

import argparse
import subprocess
import sys

from bench import check_meta_features, check_rankings
from bench.common.errors import BenchError
from bench.grid import parity, speed
from bench.locate import collection, scale
from bench.locate import speed as locate_speed
from bench.predict import speed as predict_speed
from bench.selection import speed as selection_speed

BENCHMARKS = {
    "grid": speed,
    "parity": parity,
    "meta-features": check_meta_features,
    "rankings": check_rankings,
    "predict": predict_speed,
    "tests": selection_speed,
    "locate": locate_speed,
    "locate-scale": scale,
    "locate-collection": collection,
}


def main(words: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description="Runs `grid` unless told.")
    commands = parser.add_subparsers(dest="benchmark")
    for name, module in BENCHMARKS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__))
    if not words or words[0] not in [*BENCHMARKS, "-h", "--help"]:
        words = ["grid", *words]
    options = parser.parse_args(words)
    try:
        print(BENCHMARKS[options.benchmark].run(options))
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])

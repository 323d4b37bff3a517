"""Times a Python peer: cross_validate MODULE FUNCTION PACKED_TABLE..."""

import importlib
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from bench.grid.corpus import FOLDS, Data, Floats, Integers, unpack

# Trains on metrics and labels, and returns the risks of the test rows.
Model = Callable[[Floats, Integers, Floats], Floats]


def run_fold(model: Model, data: Data, fold: int) -> tuple[float, Floats]:
    held_out = data.folds == fold
    arguments = data.metrics[~held_out], data.labels[~held_out], data.metrics[held_out]
    start = time.process_time()
    risks = model(*arguments)
    return time.process_time() - start, risks


def main(module: str, function: str, *paths: str) -> None:
    model: Model = getattr(importlib.import_module(f"{__package__}.{module}"), function)
    warnings.simplefilter("ignore")
    run_fold(model, unpack(Path(paths[0])), 0)  # Lazy imports and first calls are not timed.
    for path in paths:
        data = unpack(Path(path))
        risks = np.empty(len(data.labels))
        total = 0.0
        for fold in range(FOLDS):
            seconds, risks[data.folds == fold] = run_fold(model, data, fold)
            total += seconds
        print(total, *risks, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

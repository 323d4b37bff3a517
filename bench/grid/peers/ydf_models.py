"""Yggdrasil Decision Forests, whose splits maximise information gain."""

from functools import partial
from typing import Any

import numpy as np
import ydf

from bench.grid.corpus import Floats, Integers
from bench.grid.peers.matching import TREES, attributes_per_node

ydf.verbose(0)


def _columns(metrics: Floats) -> dict[str, Any]:
    columns = np.ascontiguousarray(metrics.T, dtype=np.float32)
    return {f"m{j}": column for j, column in enumerate(columns)}


def _risks(learner: Any, train: Floats, labels: Integers, test: Floats) -> Floats:
    model = learner.train(_columns(train) | {"label": labels})
    risks = np.asarray(model.predict(_columns(test), num_threads=1))
    return risks if model.label_classes()[1] == "1" else 1 - risks


def _rf(train: Floats, labels: Integers, test: Floats, sorting: str) -> Floats:
    forest = ydf.RandomForestLearner(
        label="label",
        num_trees=TREES,
        num_candidate_attributes=attributes_per_node(train),
        max_depth=-1,
        min_examples=1,
        winner_take_all=False,
        compute_oob_performances=False,
        sorting_strategy=sorting,
        num_threads=1,
    )
    return _risks(forest, train, labels, test)


def _c45(train: Floats, labels: Integers, test: Floats, sorting: str) -> Floats:
    tree = ydf.CartLearner(
        label="label", max_depth=-1, min_examples=2, sorting_strategy=sorting, num_threads=1
    )
    return _risks(tree, train, labels, test)


rf_presorted = partial(_rf, sorting="PRESORT")
rf_in_node = partial(_rf, sorting="IN_NODE")
c45_presorted = partial(_c45, sorting="PRESORT")
c45_in_node = partial(_c45, sorting="IN_NODE")

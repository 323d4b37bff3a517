"""scikit-learn-intelex, in 32-bit floats and with only the settings that it accelerates.

Its forest splits by Gini: asked for entropy, it hands the work back to scikit-learn.
"""

from functools import partial

import numpy as np
from sklearnex.ensemble import RandomForestClassifier
from sklearnex.neighbors import KNeighborsClassifier
from sklearnex.svm import SVC

from bench.grid.corpus import Floats, Integers
from bench.grid.peers.matching import TREES, attributes_per_node, impute, scale
from bench.grid.peers.sklearn_models import risks, verdicts


def rf_binned(train: Floats, labels: Integers, test: Floats, bins: int = 256) -> Floats:
    forest = RandomForestClassifier(
        TREES, max_features=attributes_per_node(train), max_bins=bins, n_jobs=1, random_state=1
    )
    return risks(forest, labels, *impute(train.astype(np.float32), test.astype(np.float32)))


def rf_exact(train: Floats, labels: Integers, test: Floats) -> Floats:
    return rf_binned(train, labels, test, bins=len(train))


def _knn(train: Floats, labels: Integers, test: Floats, algorithm: str) -> Floats:
    knn = KNeighborsClassifier(1, algorithm=algorithm, n_jobs=1)
    return risks(knn, labels, *scale(train, test, np.float32))


knn_brute = partial(_knn, algorithm="brute")
knn_kd_tree = partial(_knn, algorithm="kd_tree")


def svm(train: Floats, labels: Integers, test: Floats) -> Floats:
    machine = SVC(kernel="linear", C=1, tol=1e-3, n_jobs=1)
    return verdicts(machine, labels, *scale(train, test, np.float32))

"""scikit-learn, set as close to WEKA's defaults as it goes."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import set_config
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from bench.grid.corpus import Floats, Integers
from bench.grid.peers.matching import TREES, attributes_per_node, impute, scale

EPOCHS = 500

set_config(assume_finite=True, skip_parameter_validation=True)


def risks(estimator: Any, labels: Integers, train: Floats, test: Floats) -> Floats:
    return np.asarray(estimator.fit(train, labels).predict_proba(test)[:, 1])


def verdicts(estimator: Any, labels: Integers, train: Floats, test: Floats) -> Floats:
    """Risks of 0 or 1, as WEKA's SMO gives."""
    return np.asarray(estimator.fit(train, labels).predict(test), dtype=np.float64)


def nb(train: Floats, labels: Integers, test: Floats) -> Floats:
    return risks(GaussianNB(), labels, *impute(train, test))


def rf(train: Floats, labels: Integers, test: Floats) -> Floats:
    forest = RandomForestClassifier(
        TREES, criterion="entropy", max_features=attributes_per_node(train), random_state=1
    )
    return risks(forest, labels, np.asfortranarray(train, dtype=np.float32), test)


def c45(train: Floats, labels: Integers, test: Floats) -> Floats:
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=1)
    return risks(tree, labels, np.asfortranarray(train, dtype=np.float32), test)


def ab(train: Floats, labels: Integers, test: Floats) -> Floats:
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
    booster = AdaBoostClassifier(stump, n_estimators=10, random_state=1)
    train, test = impute(train, test)
    return risks(booster, labels, np.asfortranarray(train, dtype=np.float32), test)


def _knn(train: Floats, labels: Integers, test: Floats, algorithm: str) -> Floats:
    return risks(KNeighborsClassifier(1, algorithm=algorithm), labels, *scale(train, test))


knn_brute = partial(_knn, algorithm="brute")
knn_kd_tree = partial(_knn, algorithm="kd_tree")


def svm_libsvm(train: Floats, labels: Integers, test: Floats) -> Floats:
    return verdicts(SVC(kernel="linear", C=1, tol=1e-3), labels, *scale(train, test))


def svm_liblinear(train: Floats, labels: Integers, test: Floats) -> Floats:
    svm = LinearSVC(loss="hinge", C=1, tol=1e-3, random_state=1)
    return verdicts(svm, labels, *scale(train, test))


def _mlp(train: Floats, labels: Integers, test: Floats, **training: object) -> Floats:
    hidden = (train.shape[1] + 2) // 2
    net = MLPClassifier([hidden], "logistic", max_iter=EPOCHS, random_state=1, **training)
    train, test = scale(train, test, np.float32)
    return risks(net, labels, 2 * train - 1, 2 * test - 1)


mlp_mini_batch = _mlp
mlp_per_row = partial(
    _mlp,
    solver="sgd",
    batch_size=1,
    learning_rate_init=0.3,
    momentum=0.2,
    nesterovs_momentum=False,
    alpha=0,
    n_iter_no_change=EPOCHS,
)

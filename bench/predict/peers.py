"""The work of `predict` and `recommend`, done with scikit-learn and with FLAML."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import xgboost
from flaml import AutoML
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, QuantileTransformer
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from bench.grid.corpus import FOLDS, Floats, Integers


@dataclass(frozen=True)
class Problem:
    """Rows to learn from, and other rows to rank."""

    train: Floats
    labels: Integers
    test: Floats
    test_labels: Integers


def cpu_seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    """On one thread, which is where these libraries waste least."""
    with threadpool_limits(1):
        start = time.process_time()
        result = work()
        return time.process_time() - start, result


def _blend(train: Floats, labels: Integers, test: Floats) -> Floats:
    scores = QuantileTransformer(n_quantiles=256, output_distribution="normal").fit(train)
    train, test = scores.transform(train), scores.transform(test)

    def risks(model: Any) -> Floats:
        return np.asarray(model.fit(train, labels).predict_proba(test)[:, 1])

    forest = risks(ExtraTreesClassifier(100, min_samples_split=3, random_state=1))
    boosted = risks(HistGradientBoostingClassifier(learning_rate=0.05, max_depth=5, random_state=1))
    return forest / 2 + (boosted + risks(LogisticRegression(C=0.05))) / 4


def predict(problem: Problem) -> Floats:
    """Cross-validates a blend like ours, trains it on all rows, and ranks. It gives no reasons."""
    for train, test in StratifiedKFold(FOLDS).split(problem.train, problem.labels):
        _blend(problem.train[train], problem.labels[train], problem.train[test])
    return _blend(problem.train, problem.labels, problem.test)


def _runner(name: str, columns: int) -> Any:
    """The nearest estimator to a learner such as `rf:trees=50`, in its fastest form."""
    kind, _, setting = name.partition(":")
    effort = int(setting.partition("=")[2] or 0)
    tree = partial(DecisionTreeClassifier, criterion="entropy")
    scaled = partial(make_pipeline, MinMaxScaler())
    return {
        "nb": GaussianNB(),
        "rf": RandomForestClassifier(effort or 100, max_features=columns.bit_length()),
        "c45": tree(min_samples_leaf=2),
        "knn": scaled(KNeighborsClassifier(1)),
        "svm": scaled(LinearSVC(loss="hinge", tol=1e-3)),
        "mlp": scaled(MLPClassifier([columns // 2 + 1], "logistic", max_iter=effort or 500)),
        "ab": AdaBoostClassifier(tree(max_depth=1), n_estimators=10),
        "xgb": xgboost.XGBClassifier(n_estimators=effort or 100, n_jobs=1),
    }[kind]


def race(problem: Problem, rows: int, folds: int, trials: Sequence[Mapping[str, Any]]) -> None:
    """Runs the cross-validations that our race ran."""
    metrics, labels = problem.train[:rows], problem.labels[:rows]
    for trial in trials:
        for seed in range(trial["repeats"]):
            splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
            model = _runner(trial["ran_as"], metrics.shape[1])
            for train, test in splitter.split(metrics, labels):
                model.fit(metrics[train], labels[train]).predict(metrics[test])


def meta_learn(features: Floats, measures: Sequence[Floats]) -> None:
    """Trains the meta-learners on a meta-base: `auto`'s and `art`'s forests, `rf` and `ens8`."""
    for scores in measures:
        for targets in (scores, scores.argsort().argsort()):
            forest = RandomForestRegressor(100, min_samples_leaf=5, max_features="log2")
            forest.fit(features, targets).predict(features[:1])
        _, winners = np.unique(scores.argmax(axis=1), return_inverse=True)
        for name in ("rf", "nb", "rf", "c45", "knn", "svm", "mlp", "ab", "xgb"):
            _runner(name, features.shape[1]).fit(features, winners).predict(features[:1])


def flaml(problem: Problem, seconds: float, cores: int) -> Floats:
    automl = AutoML(task="classification", metric="roc_auc", n_jobs=cores, seed=1, verbose=0)
    automl.fit(problem.train, problem.labels, time_budget=seconds)
    return np.asarray(automl.predict_proba(problem.test)[:, 1])

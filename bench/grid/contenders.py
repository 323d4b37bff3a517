"""Every configuration of a peer that is measured, and the tables that it gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from bench.grid.corpus import Table

WEKA_LEARNERS = ("nb", "rf", "c45", "knn", "svm", "mlp", "ab")
LEARNERS = (*WEKA_LEARNERS, "xgb")
# Stands where a learner's name would.
META_FEATURES = "meta-features"

# A peer's name in options and raw results, and the name that its makers give it.
PEERS = {
    "weka": "WEKA",
    "sklearn": "scikit-learn",
    "intelex": "scikit-learn-intelex",
    "ydf": "YDF",
    "xgboost": "XGBoost",
    "pymfe": "pymfe",
}

SAMPLE_STEP = 12
SMALL_TABLE = "PC1"
TINY_ROWS = 20


class Reach(Enum):
    """The tables that a contender can afford."""

    ALL = auto()
    SAMPLE = auto()
    TINY = auto()


@dataclass(frozen=True)
class Contender:
    learner: str
    peer: str
    # A class under weka.classifiers, or a function in peers/<peer>_models.py.
    model: str
    reach: Reach
    settings: str
    # If not, it does other work than ours, and is shown for reference only.
    matched: bool = True


ALL, SAMPLE, TINY = Reach

CONTENDERS = (
    Contender("nb", "weka", "bayes.NaiveBayes", ALL, "NaiveBayes"),
    Contender("nb", "sklearn", "nb", ALL, "GaussianNB"),
    Contender("rf", "weka", "trees.RandomForest", SAMPLE, "RandomForest"),
    Contender("rf", "sklearn", "rf", SAMPLE, "entropy"),
    Contender("rf", "intelex", "rf_exact", ALL, "Gini, exact splits"),
    Contender("rf", "intelex", "rf_binned", SAMPLE, "Gini, 256 bins", matched=False),
    Contender("rf", "ydf", "rf_presorted", SAMPLE, "presorted"),
    Contender("rf", "ydf", "rf_in_node", SAMPLE, "sorting in each node"),
    Contender("c45", "weka", "trees.J48", ALL, "J48"),
    Contender("c45", "sklearn", "c45", ALL, "entropy, unpruned"),
    Contender("c45", "ydf", "c45_presorted", ALL, "CART, presorted"),
    Contender("c45", "ydf", "c45_in_node", ALL, "CART, sorting in each node"),
    Contender("knn", "weka", "lazy.IBk", SAMPLE, "IBk"),
    Contender("knn", "sklearn", "knn_brute", ALL, "brute force"),
    Contender("knn", "sklearn", "knn_kd_tree", ALL, "k-d tree"),
    Contender("knn", "intelex", "knn_brute", ALL, "brute force, 32-bit"),
    Contender("knn", "intelex", "knn_kd_tree", ALL, "k-d tree, 32-bit"),
    Contender("svm", "weka", "functions.SMO", SAMPLE, "SMO"),
    Contender("svm", "sklearn", "svm_libsvm", SAMPLE, "SVC, linear"),
    Contender("svm", "sklearn", "svm_liblinear", ALL, "LinearSVC, hinge, at most 1,000 passes"),
    Contender("svm", "intelex", "svm", SAMPLE, "SVC, linear, 32-bit"),
    Contender("mlp", "weka", "functions.MultilayerPerceptron", SAMPLE, "MultilayerPerceptron"),
    Contender("mlp", "sklearn", "mlp_per_row", TINY, "SGD per row, 500 epochs"),
    Contender(
        "mlp", "sklearn", "mlp_mini_batch", SAMPLE, "Adam, mini-batches, stops early", matched=False
    ),
    Contender("ab", "weka", "meta.AdaBoostM1", ALL, "AdaBoostM1"),
    Contender("ab", "sklearn", "ab", ALL, "10 entropy stumps"),
    Contender("xgb", "xgboost", "xgb", SAMPLE, "100 rounds"),
)


def tables_by_reach(tables: Sequence[Table], sampled: bool) -> dict[Reach, list[Table]]:
    """`tables` go from the smallest up."""
    step = SAMPLE_STEP if sampled else 1
    return {
        ALL: list(tables),
        SAMPLE: [t for i, t in enumerate(tables) if i % step == 0 or t.name == SMALL_TABLE],
        TINY: [table for table in tables if table.rows <= TINY_ROWS],
    }

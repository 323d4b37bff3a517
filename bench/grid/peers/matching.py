"""What WEKA's learners do by themselves, for peers that must be told.

It is plain NumPy, because scikit-learn's transformers would cost more than a small table's fit.
"""

import numpy as np

from bench.grid.corpus import Floats

TREES = 100


def attributes_per_node(train: Floats) -> int:
    """⌊log2 p⌋ + 1."""
    return int(train.shape[1]).bit_length()


def impute(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    """Fills gaps with the training means."""
    if not (np.isnan(train).any() or np.isnan(test).any()):
        return train, test
    means = np.nan_to_num(np.nanmean(train, axis=0))
    return np.where(np.isnan(train), means, train), np.where(np.isnan(test), means, test)


def scale(train: Floats, test: Floats, dtype: type = np.float64) -> tuple[Floats, Floats]:
    """Fills gaps, and maps the training range to [0, 1]."""
    train, test = impute(train, test)
    low = train.min(axis=0)
    width = train.max(axis=0) - low
    factor = np.divide(1, width, out=np.zeros_like(width), where=width > 0)
    return (
        ((train - low) * factor).astype(dtype, copy=False),
        ((test - low) * factor).astype(dtype, copy=False),
    )

"""XGBoost's own Python package, through its native interface."""

import numpy as np
import xgboost

from bench.grid.corpus import Floats, Integers


def xgb(train: Floats, labels: Integers, test: Floats) -> Floats:
    parameters = {"objective": "binary:logistic", "nthread": 1}
    rows = xgboost.DMatrix(train, labels, nthread=1)
    booster = xgboost.train(parameters, rows, num_boost_round=100)
    return np.asarray(booster.inplace_predict(test))

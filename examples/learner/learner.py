"""Learns the grape of a wine from its nearest neighbours. Tables are dicts of columns."""

from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler

Table = dict[str, list[float]]


def chances(scaler: Any, train: Table, test: Table) -> Any:
    features = [name for name in train if name != "grape"]
    known, unknown = (np.transpose([table[name] for name in features]) for table in (train, test))
    model = make_pipeline(scaler, KNeighborsClassifier(weights="distance"))
    return model.fit(known, train["grape"]).predict_proba(unknown)


def predict(train: Table, test: Table) -> Any:
    """For each row of `test`, the chance of each grape."""
    return chances(MinMaxScaler(), train, test)


def predict_faulty(train: Table, test: Table) -> Any:
    """Divides a feature by its greatest value, not by its range."""
    return chances(MaxAbsScaler(), train, test)

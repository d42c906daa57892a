"""The truth behind the metrics that engines only estimate. It is not timed."""

import math
from glob import glob

import numpy as np
import pyarrow.parquet as pq

from bench.rivals import orders
from bench.rivals.orders import Row


def sketched_metrics(files: str) -> Row:
    """Exact distinct counts, and for each quantile the values at either end of its rank error."""
    paths = glob(files)
    truth: Row = {}
    for column in orders.DISTINCT:
        values = pq.read_table(paths, columns=[column])[column].drop_null()
        truth[f"distinct_{column}"] = len(values.unique())
    for name, (column, quantile) in orders.QUANTILES.items():
        ordered = np.sort(pq.read_table(paths, columns=[column])[column].drop_null().to_numpy())
        last = len(ordered) - 1
        truth[name] = [
            ordered[math.floor((quantile - orders.RANK_ERROR) * last)],
            ordered[math.ceil((quantile + orders.RANK_ERROR) * last)],
        ]
    return truth


if __name__ == "__main__":
    orders.answer({"orders": sketched_metrics, "orders-footers": lambda _: {}})

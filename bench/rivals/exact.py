"""The truth behind the metrics that engines only estimate. It is not timed."""

import math
from collections.abc import Iterable, Mapping
from glob import glob

import numpy as np
import pyarrow.parquet as pq

from bench.rivals import flights, orders
from bench.rivals.orders import Row


def sketched_metrics(
    files: str, distinct: Iterable[str], quantiles: Mapping[str, tuple[str, float]]
) -> Row:
    """Exact distinct counts, and for each quantile the values at either end of its rank error."""
    paths = glob(files)
    truth: Row = {}
    for column in distinct:
        values = pq.read_table(paths, columns=[column])[column].drop_null()
        truth[f"distinct_{column}"] = len(values.unique())
    for name, (column, quantile) in quantiles.items():
        ordered = np.sort(pq.read_table(paths, columns=[column])[column].drop_null().to_numpy())
        last = len(ordered) - 1
        truth[name] = [
            ordered[math.floor((quantile - orders.RANK_ERROR) * last)],
            ordered[math.ceil((quantile + orders.RANK_ERROR) * last)],
        ]
    return truth


def of_orders(files: str) -> Row:
    return sketched_metrics(files, orders.DISTINCT, orders.QUANTILES)


def of_flights(files: str) -> Row:
    return sketched_metrics(files, flights.DISTINCT, flights.QUANTILES)


def of_profile(files: str) -> Row:
    medians = {f"median_{column}": (column, 0.5) for column in orders.PROFILED_MEDIANS}
    return sketched_metrics(files, pq.read_schema(glob(files)[0]).names, medians)


if __name__ == "__main__":
    orders.answer(
        {
            "orders": of_orders,
            "flights": of_flights,
            "orders-footers": lambda _: {},
            "profile": of_profile,
        }
    )

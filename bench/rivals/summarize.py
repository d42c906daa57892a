"""DuckDB's SUMMARIZE of every column, with its default of all cores."""

from datetime import datetime

import duckdb

from bench.rivals import orders
from bench.rivals.orders import Row
from bench.rivals.with_duckdb import SETTINGS, quoted


def summary(files: str) -> Row:
    """What it shares with a profile, under the names of `contenders.parse_profile`."""
    answers: Row = {}
    rows = duckdb.execute(f"SUMMARIZE FROM {quoted(files)}").fetchall()
    for name, kind, low, high, distinct, mean, deviation, *quartiles, count, nulls in rows:
        answers |= {"rows": count, f"null_percent_{name}": nulls, f"distinct_{name}": distinct}
        if kind in ("DATE", "TIMESTAMP"):
            answers[f"minimum_{name}"] = datetime.fromisoformat(low).isoformat()
            answers[f"maximum_{name}"] = datetime.fromisoformat(high).isoformat()
        elif deviation is not None:
            answers |= {f"minimum_{name}": float(low), f"maximum_{name}": float(high)}
            answers[f"mean_{name}"] = float(mean)
            answers[f"sample_deviation_{name}"] = float(deviation)
        if name in orders.PROFILED_MEDIANS:
            answers[f"median_{name}"] = float(quartiles[1])
    return answers


if __name__ == "__main__":
    duckdb.execute(SETTINGS)
    orders.answer({"profile": summary})

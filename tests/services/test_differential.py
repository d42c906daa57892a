"""Random tables and rules get the same results from the local engine and from each server.

FIRELINE_SEEDS=N tries that many tables in place of two.
"""

import datetime as dt
import math
import os
import random
from decimal import Decimal

import pyarrow as pa
import pytest
from parity import ParityWorkspace

pytestmark = pytest.mark.budget(7200)

NAMES = ["plain", "two words", "select", "é", "a-b", "1st", "it's", "x%y"]
NUMBERS = {
    pa.int32(): [0, 1, -1, 7, 2**31 - 1, -(2**31)],
    pa.int64(): [0, 2, -3, 2**53 + 1, 2**63 - 1, -(2**63)],
    pa.float64(): [0.0, -0.0, 1.5, -2.25, 1e100, 5e-324, math.nan, math.inf, -math.inf],
    pa.decimal128(12, 2): [Decimal(n) for n in ("0.00", "0.10", "-7.25", "9999999999.99")],
}
TEXTS = ["", " ", "a", "A", "ab\n", "007", "1.5", "Żółw", "😀", "it's", "a\\b", "%"]
DAYS = [dt.date(1970, 1, 1), dt.date(1969, 12, 31), dt.date(2024, 2, 29), dt.date(9999, 12, 31)]
TIMES = [
    dt.datetime.combine(day, at, dt.UTC) for day in DAYS for at in (dt.time(), dt.time(23, 59))
]
KINDS = NUMBERS | {
    pa.string(): TEXTS,
    pa.date32(): DAYS,
    pa.timestamp("us", "UTC"): TIMES,
    pa.bool_(): [True, False],
}


def random_table(draw):
    rows = draw.choice([1, 40, 300])
    columns = {}
    for name, (kind, values) in zip(draw.sample(NAMES, len(KINDS)), KINDS.items(), strict=True):
        pool = draw.sample([None, None, *values], draw.randint(1, len(values)))
        columns[name] = pa.array(draw.choices(pool, k=rows), kind)
    return pa.table(columns)


def random_predicate(draw, numbers):
    left, right = (f"`{name}`" for name in draw.sample(numbers, 2))
    sign = draw.choice(["<", "<=", "=", "<>", "<=>"])
    return draw.choice([f"{left} {sign} {right}", f"NOT ({left} {sign} 1) OR {right} IS NULL"])


def random_rule(draw, table):
    numbers = [field.name for field in table.schema if field.type in NUMBERS]
    field = draw.choice(list(table.schema))
    rules = [dict.fromkeys([key]) for key in ("not_null", "unique", "count_distinct", "entropy")]
    if field.type in NUMBERS:
        rules += [{"between": sorted(draw.sample([-3, 0, 1.5, 7, 2**53], 2))}, {"in": [0, 1.5, 2]}]
        rules += [{"minimum": {"min": 0}}, {"maximum": {"max": 7}}, {"zeros_count": {"max": 9}}]
        rules += [{"sum": {"min": 0}}, {"mean": {"max": 7}}]
    elif field.type == pa.bool_():
        rules += [{"in": [True]}]
    elif field.type == pa.string():
        rules += [{"matches": draw.choice(["^a", "b$", r"^\d+$", "(?i)A|ż", "^.$"])}]
        rules += [{"length": [1, 2]}, {"not_in": draw.sample(TEXTS, 3)}, {"max_length": {"max": 2}}]
    else:
        rules += [{"between": ["1970-01-01", "2030-01-01"]}, {"maximum": None}]
    rule = draw.choice(rules) | {"column": field.name}
    if draw.random() < 0.2:
        rule = {"satisfies": random_predicate(draw, numbers)}
    if draw.random() < 0.3:
        rule["where"] = random_predicate(draw, numbers)
    if draw.random() < 0.1:
        rule["by"] = draw.choice(table.column_names)
    return rule


@pytest.mark.parametrize("seed", range(int(os.environ.get("FIRELINE_SEEDS", 2))))
def test_a_random_suite_on_a_random_table(tmp_path, server, seed):
    draw = random.Random(seed)
    table = random_table(draw)
    ws = ParityWorkspace(tmp_path, server, set())
    run = ws.check(ws.parquet(table), {"table": [random_rule(draw, table) for _ in range(20)]})
    assert "error" not in run.statuses

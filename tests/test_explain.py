"""`--explain` finds where failures concentrate, and claims nothing where they do not."""

import numpy as np
import pyarrow as pa
import pytest

SUITE = {"columns": {"value": ["not_null"]}}
START = np.datetime64("2031-06-01T00:00:00", "us")
DAY = np.timedelta64(1, "D")


def draw(rng, labels, rows):
    weights = 1 / np.arange(1, len(labels) + 1)
    return rng.choice(labels, rows, p=weights / weights.sum())


def columns_of(rng):
    rows = int(rng.choice([3000, 8000, 20000]))
    seen = np.sort(START + rng.integers(0, 60 * 86_400, rows) * np.timedelta64(1, "s"))
    return {
        "id": np.arange(rows),
        "source": draw(rng, ["web", "app-v1", "store", "phone", "app-v2", "o'brien"], rows),
        "country": draw(rng, ["US", "DE", "FR", "JP", "BR", "IN", "SE", "MX"], rows),
        "store id": rng.integers(0, 40, rows),
        "user": np.char.add("u", rng.integers(0, 2000, rows).astype(str)),
        "gift": rng.random(rows) < 0.2,
        "amount": np.round(rng.lognormal(4, 1, rows), 2),
        "coupon": np.where(rng.random(rows) < 0.1, None, "c"),
        "seen": seen,
        "file": np.arange(rows) * 7 % 8,
    }


def planted(rng, kind, data):
    """The rows of a slice, and the columns that name it."""

    def one_of(column):
        return data[column] == rng.choice(np.unique(data[column]))

    first = START + rng.integers(0, 55) * DAY
    hour = first + rng.integers(0, 24) * np.timedelta64(1, "h")
    return [
        lambda: (one_of("source"), {"source"}),
        lambda: (one_of("store id"), {"store id"}),
        lambda: (data["gift"], {"gift"}),
        lambda: (data["coupon"] != "c", {"coupon"}),
        lambda: ((data["seen"] >= first) & (data["seen"] < first + 3 * DAY), {"seen"}),
        lambda: ((data["seen"] >= hour) & (data["seen"] < hour + 2 * DAY), {"seen"}),
        lambda: (data["amount"] >= 200, {"amount"}),
        lambda: (one_of("file"), {"_file"}),
        lambda: (one_of("source") & (data["country"] == "US"), {"source", "country"}),
        lambda: (data["gift"] & (data["seen"] >= START + 45 * DAY), {"gift", "seen"}),
    ][kind]()


def write(ws, data, fails):
    """Gives the source's name. The rows are spread over eight files."""
    files = data["file"]
    table = pa.table(data).drop("file").append_column("value", pa.array(data["id"], mask=fails))
    for file in range(8):
        ws.parquet(table.filter(files == file), f"data/{file}.parquet")
    return "data"


def table_with_slice(seed):
    rng = np.random.default_rng(seed)
    data = columns_of(rng)
    inside, columns = planted(rng, seed % 10, data)
    rate = np.where(inside, rng.uniform(0.3, 0.9), rng.uniform(0, 0.01))
    return data, rng.random(len(inside)) < rate, inside, columns


def is_the_slice(ws, found, data, inside, columns):
    """Whether it names those columns, and nearly the same rows."""
    if set(found["columns"]) != columns:
        return False
    if columns == {"_file"}:
        return found["condition"] == f"_file = 'data/{data['file'][inside][0]}.parquet'"
    ws.parquet(pa.table(data | {"inside": inside}), "truth.parquet")
    suite = {"table": [{"size": {}, "where": "inside"}]}
    both = ws.check("truth.parquet", suite, "--where", found["condition"])
    assert both.report["rows"] == found["rows"]
    return both.values[0] >= 0.9 * max(inside.sum(), found["rows"])


def test_a_planted_slice_comes_first(ws):
    missed = []
    for seed in range(50):
        data, fails, inside, columns = table_with_slice(seed)
        slices = ws.check(write(ws, data, fails), SUITE, "--explain").result["slices"]
        if not slices or not is_the_slice(ws, slices[0], data, inside, columns):
            missed.append((seed, columns, slices))
    print(f"{50 - len(missed)} of 50 were found; missed: {missed}")
    assert len(missed) <= 5


def test_failures_at_random_have_no_slice(ws):
    claimed = []
    for seed in range(1000, 1050):
        rng = np.random.default_rng(seed)
        data = columns_of(rng)
        fails = rng.random(len(data["id"])) < rng.choice([0.003, 0.02, 0.1, 0.5])
        result = ws.check(write(ws, data, fails), SUITE, "--explain").result
        claimed += result["slices"][:1]
    print(f"{len(claimed)} of 50 had a slice: {claimed}")
    assert len(claimed) <= 2


def apps():
    """47 of 50 failures are among the 60 rows of `app-v2`."""
    source = ["app-v2"] * 60 + ["web", "store"] * 470
    value = [None if n < 47 or n >= 997 else 1 for n in range(1000)]
    order = np.random.default_rng(1).permutation(1000)
    return pa.table({"source": source, "value": value}).take(order)


def test_a_slice_is_told_with_its_share_and_lift(ws):
    source = ws.parquet(apps())
    result = ws.check(source, SUITE, "--explain", "--store", "runs.db").result
    assert result["slices"] == [
        {
            "condition": "source = 'app-v2'",
            "columns": ["source"],
            "rows": 60,
            "failing_rows": 47,
            "share": 0.94,
            "row_share": 0.06,
            "lift": pytest.approx(0.94 / 0.06),
        }
    ]
    told = "94% of the failures are in `source = 'app-v2'`, which is 6% of the rows (lift 15.7)"
    assert result["explanation"] == told
    assert "which is 6% of the rows" in ws.check(source, SUITE, "--explain", format="table").out
    assert ws.run("history", "show", 1, "--store", "runs.db", "--format", "json").result == result


def test_it_says_so_when_nothing_stands_out(ws):
    source = ws.parquet({"k": [1, 2] * 50, "value": [None, None, 1, 1] * 25, "none": [None] * 100})
    suite = {"columns": {"value": ["not_null"], "k": ["not_null"], "none": ["not_null"]}}
    spread, passed, every_row = ws.check(source, suite, "--explain").results
    assert (spread["slices"], every_row["slices"], "slices" in passed) == ([], [], False)
    assert "No slice stands out" in ws.check(source, suite, "--explain", format="table").out


def test_neither_the_rules_column_nor_its_filter_is_an_explanation(ws):
    source = ws.parquet({"zone": ["EU"] * 100 + ["US"] * 900, "n": [-1, 1] * 500})
    suite = {"columns": {"n": [{"between": [0, None], "where": "zone = 'EU'"}]}}
    assert ws.check(source, suite, "--explain").result["slices"] == []


def keyed_rows():
    """Keys repeat in batch 7, and shops are unknown in regions 2 and 5."""
    rng = np.random.default_rng(3)
    batch, region = rng.integers(0, 20, 2000), rng.integers(0, 12, 2000)
    return pa.table(
        {
            "key": np.where(batch == 7, -rng.integers(1, 20, 2000), np.arange(2000)),
            "shop": np.where(np.isin(region, [2, 5]), "z", "a"),
            "meta": [{"batch": number} for number in batch],
            "region": np.char.add("r", region.astype(str)),
        }
    )


KEYED_SUITE = {
    "columns": {
        "key": ["unique"],
        "shop": [{"references": {"source": "shops.csv", "column": "code"}}],
    }
}


def test_repeated_and_unknown_keys_are_explained(ws):
    ws.write("shops.csv", "code\na\n")
    results = ws.check(ws.parquet(keyed_rows()), KEYED_SUITE, "--explain").results
    conditions = [result["slices"][0]["condition"] for result in results]
    assert conditions == ["meta.batch = 7", "region IN ('r2', 'r5')"]


def test_a_text_files_days_make_a_range(ws):
    lines = [f"{day:02}.06.2031,{'' if 10 <= day < 20 else 1}\n" for day in range(1, 31)] * 20
    ws.write("a.csv", "day,value\n" + "".join(lines))
    (found,) = ws.check("a.csv", SUITE, "--explain").result["slices"]
    assert found["condition"] == "day >= DATE '2031-06-10' AND day < DATE '2031-06-20'"


def test_slices_would_show_cells(ws):
    run = ws.check(ws.parquet(apps()), SUITE, "--explain", "--examples", 0)
    assert (run.code, run.error) == (2, "--explain shows cells, which --examples 0 forbids")


def test_an_hour_of_every_day_is_a_slice(ws):
    seen = START + np.arange(5000) * np.timedelta64(7, "m")
    at_three = seen.astype("datetime64[h]").astype(int) % 24 == 3
    source = ws.parquet({"seen": seen, "value": pa.array(np.arange(5000), mask=at_three)})
    assert ws.check(source, SUITE, "--explain").result["slices"][0]["condition"] == "hour(seen) = 3"


@pytest.mark.parametrize("seed", range(5))
def test_copies_of_a_few_rows_are_no_pattern(ws, seed):
    rng = np.random.default_rng(seed)
    table = pa.table(columns_of(rng))
    copies = np.repeat(rng.integers(0, table.num_rows, 3), 10)
    source = ws.parquet(table.take(np.concatenate([np.arange(table.num_rows), copies])))
    assert ws.check(source, {"columns": {"id": ["unique"]}}, "--explain").result["slices"] == []


def test_one_default_key_in_many_rows_is_a_pattern(ws):
    data = columns_of(np.random.default_rng(1))
    data["id"] = np.where(data["source"] == "app-v2", 0, data["id"] + 1)
    result = ws.check(ws.parquet(data), {"columns": {"id": ["unique"]}}, "--explain").result
    assert result["slices"][0]["condition"] == "source = 'app-v2'"


def test_a_slice_is_a_filter_whatever_its_value_holds(ws):
    source = ws.parquet({"s": ["it's ${x}\\"] * 20 + ["b"] * 80, "value": [None] * 20 + [1] * 80})
    (found,) = ws.check(source, SUITE, "--explain").result["slices"]
    assert ws.check(source, SUITE, "--where", found["condition"]).report["rows"] == 20

"""`fireline convert`: the new suite must judge the same data as the old one does."""

import json
import random
from pathlib import Path

import pytest
import test_dqdl as dqdl
import test_odcs as odcs
from harness import ROOT
from test_deequ_suites import SIZE, detection, every_analyzer
from tsumugi_wire import check, constraint, encode

OUTCOME = ("status", "severity", "value", "checked_rows", "failing_rows", "hint", "groups")


def verdicts(run, fields=OUTCOME):
    """In an order of their own, since a tidy suite has another."""
    return sorted(json.dumps([result.get(field) for field in fields]) for result in run.results)


def convert(ws, suite, *flags):
    """Leaves the suite in `old` and its conversion in `new.yaml`, which must convert to itself."""
    if not isinstance(suite, Path):
        suite = ws.write("old", suite if isinstance(suite, str | bytes) else json.dumps(suite))
    run = ws.run("convert", suite, *flags)
    assert run.code == 0, run.err
    again = ws.run("convert", ws.write("new.yaml", run.out))
    assert again.out == run.out
    assert "Not carried over" not in again.err
    return run


def check_both(ws, source, *flags):
    return [
        ws.run("check", source, "--suite", suite, "--format", "json", *flags)
        for suite in ("old", "new.yaml")
    ]


def assert_same_verdicts(ws, source, *flags, fields=OUTCOME):
    old, new = check_both(ws, source, *flags)
    assert verdicts(new, fields) == verdicts(old, fields)
    assert new.code == old.code
    return new


def test_the_layout(ws):
    rules = """Rules = [
        IsComplete "id", IsUnique "id", RowCount > 0, IsComplete "ship to", IsComplete "a*",
        ColumnValues "qty" between 0 and 9, IsComplete "qty" where "id > 1", Mean "qty" in [1, 2],
        DetectAnomalies "RowCount"
    ]"""
    run = convert(ws, rules)
    (loss,) = run.err.splitlines()
    assert loss.startswith('Not carried over: the rule DetectAnomalies "RowCount": ')
    assert run.out == (
        f"""# Not carried over:
# - {loss.removeprefix("Not carried over: ")}
name: old

table:
  - size: {{above: 0}}

each:
  - columns: [id, 'ship to']
    rules:
      - not_null

columns:
  id:
    - unique

  'a*':
    - not_null

  qty:
    - between: {{above: 0, below: 9}}
      nulls: fail
    - not_null: true
      where: 'id > 1'
    - any_of:
        - mean: {{equals: 1}}
        - mean: {{equals: 2}}
"""
    )


def test_every_dqdl_rule(ws):
    cases = dqdl.METRIC_RULES + dqdl.ROW_RULES + dqdl.JOINED_RULES + dqdl.SOURCE_RULES
    analyzers = 'Analyzers = [RowCount, ColumnLength "shop", AllStatistics "qty"]'
    assert not convert(ws, dqdl.ruleset(case[0] for case in cases) + analyzers).err
    ledger = ws.parquet(dqdl.LEDGER, "books.parquet")
    assert_same_verdicts(ws, ws.parquet(dqdl.ORDERS), "--reference", f"ledger={ledger}", *dqdl.NOW)


def test_every_rule_of_a_contract(ws):
    suite = odcs.contract({"name": "other"}, odcs.orders(*(case[0] for case in odcs.EVERY_CASE)))
    assert not convert(ws, suite, "--object", "orders").err
    data = ws.parquet(odcs.ORDERS, "orders.parquet")
    assert_same_verdicts(ws, data, fields=(*OUTCOME, "name"))


def test_every_deequ_analyzer_and_what_deequ_alone_has(ws):
    signs = [
        constraint(SIZE, sign, 4, name=sign, hint="a: b") for sign in ("GT", "GET", "EQ", "LT")
    ]
    empty_match = constraint({"pattern_match": {"column": "s", "pattern": "b*"}}, "LET", 0.25)
    suite = {
        "checks": [check(*signs, description="sizes"), check(empty_match, level="Warning")],
        "required_analyzers": list(every_analyzer()),
        "result_key": {"dataset_date": 1},
        "compute_row_level_results": True,
    }
    run = convert(ws, encode(suite))
    for loss, words in zip(run.err.splitlines(), ["'sizes'", "--at", "--row-results"], strict=True):
        assert words in loss
    data = ws.parquet({"n": [1, 2, 3, 6], "m": [2, 4, 6, 12], "s": ["a", "bb", None, "a"]})
    assert_same_verdicts(ws, data, fields=(*OUTCOME, "name"))
    old, new = (sorted(map(str, run.report["metrics"])) for run in check_both(ws, data))
    assert new == old


OWN_RULES = r"""
read: {nulls: ['-', NULL], types: {fee: 'decimal(6,2)'}, delimiter: ';'}
allow_empty: true
x-shared: &present [not_null]
table:
  - size
  - duplicate_row_count: {}
    severity: warning
  - unique: [id, code]
  - satisfies: "code != 'it''s' AND id > 0"
    name: "a \"name\": $${x}"
  - correlation: {first_column: id, second_column: fee, not_equals: [0, .nan]}
  - schema: {columns: {id: bigint, fee: any decimal, code: null}, extra: forbid, ordered: true}
  - schema: {columns: [id, gone]}
  - column_names_match: '^[a-z]+$'
  - references: {source: other.csv, columns: [id, code], to: [k, v]}
  - dataset_match: {source: other.csv, keys: {id: k}, columns: {code: v}, extra: allow}
  - row_count_match: {source: other.csv, read: {header: true}, min: 1}
  - schema_match: {source: other.csv}
  - aggregate_match: {of: {sum: id}, to: {mean: k, source: other.csv}, above: 2}
  - row_schema:
      columns:
        id: {type: int, nullable: false, min: 2, max: 3}
        code: {min_length: 1, max_length: 2, matches: {builtin: ssn}}
        day: {type: date, mask: yyyy-MM-dd}
        fee: decimal(3,2)
  - custom_sql:
      sql: |
        SELECT count(*)

          FROM primary WHERE code != ' # '
      min: 1
  - any_of:
      - {references: {source: other.csv, column: k}, column: id}
      - all_of: [{size: {max: 1}, name: small}, {mean: {}, column: fee, by: code}]
each:
  - {type: numeric, except: id, rules: [{between: [0, null], name: positive}]}
  - {columns: ['c*'], rules: [{references: {source: other.csv, column: v}, nulls: match}]}
  - rules: *present
columns:
  id:
    - not_between: {above: 1, max: 3}
      mostly: {min: 0.5, below: 1}
    - type: smallint
    - type: {not_cast: tinyint}
    - approx_quantiles: [0.5, 1]
    - column_exists: {equals: 1}
  ID:
    - column_exists: {equals: 1}
    - type: smallint
  code:
    - in: [007, 'NO', NULL, null, '', '- x', 1e3]
    - not_in: [null, ~]
    - between: ['1', '8']
    - between: [1, 8]
    - between: [null, 'Infinity']
    - length: {below: 3}
      nulls: pass
    - matches: '^[$${x}]|\d'
      mostly: 0.25
      by: [day, id]
      hint: "two\nlines"
    - data_type: {type: Integral, max: 0.5}
    - column_exists: {equals: 1}
  day:
    - type: {date: yyyy-MM-dd}
    - freshness: {max: 1d 12h 0.5s}
    - freshness
    - maximum: {max: 2031-06-09 12:00:00}
"""


def test_every_rule_of_our_own(ws):
    data = ws.write(
        "data.csv",
        "id;code;fee;day\n1;007;1.50;2031-06-01\n2;NO;-;2031-06-09\n3;10;12.25;-\n300;-;-1;-\n",
    )
    ws.write("other.csv", "k,v\n1,007\n2,x\n")
    assert "Not carried over" not in convert(ws, OWN_RULES).err
    run = assert_same_verdicts(ws, data, *dqdl.NOW, fields=(*OUTCOME, "name", "message"))
    assert "error" not in run.statuses


OWN_ANOMALIES = """table:
  - size: {anomaly: online_normal}
  - size: {anomaly: {online_normal: {upper_deviation_factor: 1, ignore_anomalies: false}}}
  - size: {anomaly: {batch_normal: {}, window: 3d, min_history: 2, tags: {env: prod}}}
  - size: {anomaly: {batch_normal: {}, since: 2031-06-02, until: 2031-06-04, min_history: 2}}
  - size: {anomaly: {batch_normal: {}, since: 2031-06-02T12:00:01Z, same: weekday_or_weekend}}
  - size: {anomaly: {holt_winters: {series_periodicity: 2, every: 24h}}}
  - size: {anomaly: {relative_rate_of_change: {max_rate_increase: 1.5, order: 2}}, min: 3}
"""
DEEQU_ANOMALIES = {
    "anomaly_detections": [
        detection({"simple_thresholds_strategy": {"upper_bound": 4.0}}),
        detection(
            {"absolute_change_strategy": {"max_rate_decrease": -1.0, "max_rate_increase": 1.0}}
        ),
        detection({"online_normal_strategy": {"upper_deviation_factor": 1.0}}),
        detection(
            {
                "batch_normal_strategy": {
                    "lower_deviation_factor": 3.0,
                    "upper_deviation_factor": 3.0,
                }
            },
            config={"level": "Error", "with_tag_values": {"env": "prod"}, "before_date": 2**63 - 1},
        ),
    ]
}


@pytest.mark.parametrize("suite", [OWN_ANOMALIES, DEEQU_ANOMALIES], ids=["own", "deequ"])
def test_anomalies_are_judged_by_the_history_of_the_old_suite(ws, suite):
    convert(ws, suite)
    for day, rows in enumerate([3, 4, 3, 5, 4, 3, 9], start=2):
        data = ws.parquet({"n": range(rows)})
        flags = ("--store", "runs.db", "--tag", "env=prod", "--at", f"2031-06-0{day}T12:00:00Z")
        if rows < 9:
            ws.run("check", data, "--suite", "old", *flags)
    run = assert_same_verdicts(ws, data, *flags, fields=(*OUTCOME, "name", "expected", "message"))
    assert "fail" in run.statuses


WITH_PARAMETERS = r"""
table:
  - size: {min: ${n}}
  - custom_sql:
      {sql: "SELECT count(*) FROM primary WHERE id > ${n}-${low} AND '${word}!' != 'a!'", min: 1}
columns:
  id:
    - between: [${low}, -1]
      mostly: ${share}
      where: id != ${n}
      name: from ${low}
  shop:
    - matches: ${pattern}
    - matches: '^${word}$|^$${n}'
    - in: [${word}, x]
  seen:
    - freshness: {max: ${age}}
    - freshness: {max: '${n}h'}
"""
VALUES = {"n": 2, "low": -2, "share": 0.5, "pattern": "^.b", "word": "a.", "age": "3h"}
PARAMETERS = [word for name, value in VALUES.items() for word in ("--param", f"{name}={value}")]


def test_parameters_stay_parameters(ws):
    run = convert(ws, WITH_PARAMETERS)
    assert run.out.count("${") == WITH_PARAMETERS.count("${")
    flags = (*PARAMETERS, *dqdl.NOW)
    assert_same_verdicts(ws, ws.parquet(dqdl.ORDERS), *flags, fields=(*OUTCOME, "name"))


def test_parameters_that_are_given_are_filled_in(ws):
    convert(ws, WITH_PARAMETERS, *PARAMETERS)
    data = ws.parquet(dqdl.ORDERS)
    old = ws.check(data, WITH_PARAMETERS, *PARAMETERS, *dqdl.NOW)
    new = ws.run("check", data, "--suite", "new.yaml", "--format", "json", *dqdl.NOW)
    assert verdicts(new) == verdicts(old)


def test_parameters_of_dqdl(ws):
    convert(ws, 'Rules = [RowCount >= ${n}, ColumnValues "shop" != ${word}]')
    assert_same_verdicts(ws, ws.parquet(dqdl.ORDERS), "--param", "n=6", "--param", "word=ab")


@pytest.mark.parametrize(
    ("suite", "value"),
    [
        ("table: [{size: {}, severity: '${k}'}]", "warning"),
        ("Rules = [RowCount > ${k} * 2]", "1"),
        ("Rules = [RowCount > ${k} * 10]", "1"),
        ("Rules = [RowCount > ${k} + 0.5]", "1"),
        ('Rules = [ColumnValues "shop" matches "${k}"]', "a."),
    ],
)
def test_a_parameter_that_cannot_be_kept_needs_a_value(ws, suite, value):
    run = ws.run("convert", ws.write("old", suite))
    assert (run.code, run.out) == (2, "")
    assert "${k}" in run.err
    assert "--param" in run.err
    assert "${" not in convert(ws, suite, "--param", f"k={value}").out


def test_paths_follow_the_new_file_and_includes_are_taken_in(ws):
    ws.write("suites/shared/codes.csv", "id\n1\n")
    ws.write("suites/shared/base.yaml", "columns: {id: [references: {source: codes.csv}]}")
    fixed = ws.write("fixed.csv", "id\n2\n")
    old = ws.write(
        "suites/a.yaml",
        f"# Owned by sales\ninclude: shared/base.yaml\n"
        f"table: [row_count_match: {{source: {fixed}}}] # why",
    )
    (ws.folder / "out/deep").mkdir(parents=True)
    run = ws.run("convert", old, "--output", "out/deep/b.yaml")
    assert (run.code, run.out) == (0, "")
    assert run.err == "Not carried over: the comments below the top of the file\n"
    text = (ws.folder / "out/deep/b.yaml").read_text()
    assert text.startswith("# Owned by sales\n")
    assert "'../../suites/shared/codes.csv'" in text
    assert f"'{fixed}'" in text
    data = ws.write("data.csv", "id\n1\n5\n")
    assert ws.run("check", data, "--suite", "out/deep/b.yaml", "--format", "json").values == [
        2,
        0.5,
    ]

    run = ws.run("convert", "suites/a.yaml")
    assert "'shared/codes.csv'" in run.out
    assert "beside suites/a.yaml" in run.err


def test_the_example(ws):
    ws.run("convert", ROOT / "examples/flights.yaml", "-o", "new.yaml")
    old, new = (
        ws.run("check", ROOT / "examples/flights.csv", "--suite", suite, "--format", "json")
        for suite in (ROOT / "examples/flights.yaml", "new.yaml")
    )
    assert verdicts(new, (*OUTCOME, "name")) == verdicts(old, (*OUTCOME, "name"))


@pytest.mark.parametrize(
    ("suite", "output", "cause"),
    [
        ("table: [siez]", "new.yaml", "line 1: unknown rule"),
        ('Rules = [DetectAnomalies "RowCount"]', "new.yaml", "no rule that can be carried over"),
        ("table: [size]", "old", "would overwrite the input"),
        ("include: new.yaml", "new.yaml", "would overwrite the input"),
    ],
)
def test_a_failure_leaves_the_files_alone(ws, suite, output, cause):
    kept = ws.write("new.yaml", "table: [size]")
    old = ws.write("old", suite)
    run = ws.run("convert", old, "--output", output)
    assert run.code == 2
    assert cause in run.err
    assert (old.read_text(), kept.read_text()) == (suite, "table: [size]")


def test_a_rule_that_our_format_refuses_is_listed(ws):
    run = convert(ws, 'Rules = [RowCount > 0, ColumnValues "n" between 5 and 1]')
    assert "the low end 5 is above the high end 1" in run.err
    assert "columns:" not in run.out


NAMES = [
    "a",
    "A",
    "ab",
    "a*",
    "a?",
    "[a]",
    "a\\b",
    "x.y",
    "null",
    "7",
    "no",
    "k: v",
    "it's",
    "é #",
    "<<",
]
WORDS = [
    "",
    " ",
    "1",
    "01",
    "1.0",
    "1e3",
    "null",
    "NULL",
    "~",
    "true",
    "-",
    "a, b",
    "'",
    '"',
    "\\",
    "\n",
    "$",
    "NaN",
    "]",
]


def random_rule(rng, depth=0):
    words = rng.sample(WORDS, 3)
    rule = rng.choice(
        [
            {"not_null": True},
            {"unique": True},
            {rng.choice(["in", "not_in"]): [*words, rng.randint(0, 2)]},
            {
                rng.choice(["between", "not_between"]): {
                    rng.choice(["min", "above"]): rng.choice([1, *words])
                }
            },
            {"length": [rng.randint(0, 1), rng.choice([2, None])]},
            {"matches": rng.choice(["^\\d", "['\"]", "\\s", ", "])},
            {"count_distinct": {rng.choice(["min", "max", "not_equals"]): rng.randint(4, 9)}},
            {"column_exists": {"equals": 1}},
        ]
    )
    if depth < 2 and rng.random() < 0.15:
        rule = {rng.choice(["any_of", "all_of"]): [random_rule(rng, depth + 1) for _ in range(2)]}
    elif "column_exists" not in rule:
        extras = {"where": "ab != ', '", "by": rng.choice(NAMES)}
        rule |= {key: value for key, value in extras.items() if rng.random() < 0.2}
    extras = {"name": "n" + words[0], "hint": words[1]} | ({} if depth else {"severity": "warning"})
    return rule | {key: value for key, value in extras.items() if rng.random() < 0.2}


@pytest.mark.parametrize("seed", range(12))
def test_random_suites_keep_their_verdicts(ws, seed):
    rng = random.Random(seed)
    pool = [random_rule(rng) for _ in range(8)]
    suite = {"columns": {name: rng.choices(pool, k=4) for name in rng.sample(NAMES, 10)}}
    run = convert(ws, suite)
    assert not run.err
    assert "each:" in run.out
    present = [name for name in NAMES if name == "ab" or rng.random() < 0.8]
    data = ws.parquet({name: ["x", *rng.choices([None, *WORDS], k=11)] for name in present})
    assert_same_verdicts(
        ws, data, fields=("rule", "status", "severity", "value", "failing_rows", "hint")
    )


@pytest.mark.parametrize(
    ("bound", "share"), [("2024-01-31T15:00:00+02:00", 0.5), ("'2024-01-31T15:00:00Z'", 1)]
)
def test_a_time_keeps_its_quotes_or_its_lack_of_them(ws, bound, share):
    source = ws.parquet({"t": ["2024-01-31 23:00:00", "2024-01-31 01:00:00"]})
    suite = ws.write("s.yaml", f"columns:\n  t: [between: [null, {bound}]]\n")
    assert ws.check(source, ws.run("convert", suite).out).values == [share]

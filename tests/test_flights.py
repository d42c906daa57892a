"""The real flights table, against Spark 4.1.2's answers."""

import pytest
from harness import ROOT

KNOWN_ANSWERS = r"""
table:
  - size
  - correlation: [dep_delay, arr_delay]
  - size:
    where: tailnum rlike '^N[0-9A-Z]{4,5}$'
  - unique: [year, month, day, carrier, flight]
columns:
  dep_time: [completeness, {not_in: [2400]}]
  tailnum: [completeness]
  dep_delay: [minimum, maximum]
  arr_delay: [mean]
  distance: [sum, standard_deviation]
  dest: [count_distinct]
"""


def assert_known_answers(run):
    assert run.values == pytest.approx(
        [336776, 0.9148027588556918, 334260, 0.9998574720288856]
        + [0.9754881583010666, 1 - 29 / 328521, 0.99254103617835, -43, 1301]
        + [6.89537675731489, 350217607, 733.2319447164472, 105],
        rel=1e-12,
    )
    assert [run.results[i]["failing_rows"] for i in (3, 5)] == [48, 29]


def test_known_answers_with_no_flags(ws, cases):
    assert_known_answers(ws.check(cases / "data/flights.csv.gz", KNOWN_ANSWERS))


def test_one_thread_and_eight_give_the_same_bytes(ws, cases):
    args = ("check", cases / "data/flights.csv.gz", "--suite", ROOT / "examples/flights.yaml")
    one, eight = (ws.run(*args, "--format", "json", "--threads", n).out for n in (1, 8))
    assert '"rows": 336776' in one
    assert one == eight


def test_the_readme_example_warns_of_true_defects(ws):
    examples = ROOT / "examples"
    run = ws.run("check", examples / "flights.csv", "--suite", examples / "flights.yaml")
    assert (run.code, run.err) == (0, "")
    assert "2400" in run.out
    assert "carrier = 'WN', flight = 2269" in run.out
    assert "'SJU'" in run.out
    assert run.out.endswith("3 warnings\n")

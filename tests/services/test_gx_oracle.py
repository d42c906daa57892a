"""Real Great Expectations on flights, as the oracle of our results and as their reader."""

import pyarrow.csv as pacsv
import pyarrow.parquet as pq
import pytest
from flight_expectations import ON_OLD_PANDAS, ON_PANDAS, ON_SPARK, ON_SQLITE
from gx_cases import alike
from gx_oracle import ask_gx
from harness import Workspace

from tools.servers.installed import gx018_python, gx1_python

# Which rows come first is up to the engine, and a query is in its own language.
ENGINES_OWN = ("partial_unexpected_", "unexpected_index_")


@pytest.fixture(scope="module")
def tables(cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("flights")
    options = pacsv.ConvertOptions(null_values=["NA"], strings_can_be_null=True)
    flights = pacsv.read_csv(cases / "data/flights.csv.gz", convert_options=options)
    days = zip(flights["month"].to_pylist(), flights["day"].to_pylist(), strict=True)
    flights = flights.append_column("date", [[f"{month}/{day}/2013" for month, day in days]])
    delays = flights["dep_delay"].to_pylist()
    flights = flights.append_column("json", [[f'{{"delay": {delay}}}' for delay in delays]])
    pq.write_table(flights, folder / "flights.parquet")
    pq.write_table(pacsv.read_csv(cases / "data/airlines.csv"), folder / "airlines.parquet")
    return {name: folder / f"{name}.parquet" for name in ("flights", "airlines")}


def suite_of(expectations, legacy):
    type_key = "expectation_type" if legacy else "type"
    entries = [
        {type_key: kind, "kwargs": kwargs, "meta": {"number": number}}
        for number, (kind, kwargs) in enumerate(expectations)
    ]
    if legacy:
        head = {"expectation_suite_name": "flights", "evaluation_parameters": {"floor": 150_000}}
        return head | {"expectations": entries}
    return {"name": "flights", "expectations": entries}


def differences(ours, theirs):
    numbered = {r["expectation_config"]["meta"]["number"]: r for r in theirs["results"]}
    for number, mine in enumerate(ours["results"]):
        kind = (
            mine["expectation_config"].get("type") or mine["expectation_config"]["expectation_type"]
        )
        wanted = numbered[number]["result"] | {"success": numbered[number]["success"]}
        got = mine["result"] | {"success": mine["success"]}
        for key, value in wanted.items():
            is_whole = key.endswith("counts") and wanted.get("unexpected_count", 99) <= 20
            if (is_whole or not key.startswith(ENGINES_OWN)) and not alike(got.get(key), value):
                yield f"{number}, {kind}: {key} is {got.get(key)}, not {value}"
        if any(failure(result) for result in (mine, numbered[number])):
            yield f"{number}, {kind}: {failure(mine)}, {failure(numbered[number])}"


def failure(result):
    """Great Expectations nests this under the metric that raised."""
    info = result["exception_info"]
    return info.get("exception_message") if "raised_exception" in info else info


@pytest.mark.parametrize(
    ("python", "backends"),
    [
        (gx018_python, {"spark": ON_SPARK, "old_pandas": ON_OLD_PANDAS}),
        (gx1_python, {"pandas": ON_PANDAS, "sqlite": ON_SQLITE}),
    ],
    ids=["0.18", "1.x"],
)
def test_gx_agrees_with_our_results_and_loads_them(python, backends, tables, tmp_path):
    suites = {
        name: suite_of(each, legacy=python is gx018_python) for name, each in backends.items()
    }
    flags = ("--result-format", "SUMMARY", "--reference", f"airlines={tables['airlines']}")
    ours = {
        name: Workspace(tmp_path).check(tables["flights"], suite, *flags, format="gx").report
        for name, suite in suites.items()
    }
    answer = ask_gx(python(), suites=suites, tables=tables, ours=ours)
    faults = [line for name in ours for line in differences(ours[name], answer["theirs"][name])]
    assert not faults, "\n".join(faults)
    for name, result in ours.items():
        for version in (answer["theirs"][name], answer["loaded"][name]):
            assert (result["success"], result["statistics"]) == (False, version["statistics"])
        loaded = answer["loaded"][name]["results"]
        assert [each["result"] for each in loaded] == [each["result"] for each in result["results"]]

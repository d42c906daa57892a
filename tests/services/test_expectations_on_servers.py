"""Great Expectations' own test definitions on Spark and Trino."""

from concurrent.futures import ThreadPoolExecutor

from gx_cases import case_groups, fault_of
from harness import Workspace

# As in docs/expectations.md.
REFUSED = {"column_values_to_match_json_schema": "cannot evaluate"}
UNORDERED = dict.fromkeys(
    ["column_values_to_be_increasing", "column_values_to_be_decreasing"], "rows have no order"
)


def test_every_case_passes_or_is_a_documented_refusal(server, cases, tmp_path):
    groups = list(case_groups(cases / "cases"))
    tables = [server.load(f"gx_{index}", group.table) for index, group in enumerate(groups)]

    def run(group, table):
        return list(group.results(Workspace(tmp_path / table), table, "--engine", server.url))

    with ThreadPoolExecutor(3) as pool:
        results = [pair for pairs in pool.map(run, groups, tables) for pair in pairs]
    faults = {case["id"]: fault for case, entry in results if (fault := fault_of(case, entry))}
    refused = REFUSED | (UNORDERED if server.name == "trino" else {})
    assert {id.split("/")[0] for id in faults} == set(refused), faults
    assert all(refused[id.split("/")[0]] in fault for id, fault in faults.items()), faults

"""What `fireline serve` makes of saved results, and that it loses none."""

import http.client
import itertools
import json
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from serving import (
    COUNTING,
    ORDERS,
    SAVE,
    TOKEN,
    WITH_TOKEN,
    Answer,
    Served,
    counted,
    expectation,
    suite_of,
)


@pytest.fixture
def served(tmp_path):
    with Served(tmp_path, token=TOKEN) as started:
        yield started


def history(ws, *args):
    return ws.run("history", *args, "--store", "served.db", "--format", "json").report


def stored_rows(ws):
    return sorted(run["rows"] for run in history(ws)["runs"])


def run_our_agent(ws, served, source, now):
    return ws.run(
        *["agent", "--url", f"{served.url}/api/v1/spark", "--source", source, "--spool", "spool"],
        *["--catalog", "lake", "--schema", "sales", "--table", "orders", "--now", now],
        env=WITH_TOKEN | {"SPARK_REMOTE": ""},
    )


def test_a_parameter_on_the_clock_goes_by_the_runs_time(ws, served):
    source = ws.write("a.csv", "day\n2011-06-08\n")
    bound = {"$PARAMETER": "now() - timedelta(days=days)"}
    fresh = expectation("column_max_to_be_between", column="day", min_value=bound)
    served.register(suite_of(fresh, evaluation_parameters={"days": 3}), dataset="orders")
    agent = run_our_agent(ws, served, source, now="2011-06-10")
    (run,) = history(ws)["runs"]
    (result,) = history(ws, "show", run["id"])["results"]
    assert (agent.code, "2011-06-07" in result["name"]) == (0, True)


def test_our_agent_saves_the_run_that_check_would(ws, served):
    ws.parquet({"id": [1, 2, 2, None, 5], "city": ["Oslo", "Bern", None, "Oslo", "oslo"]})
    in_oslo = {"row_condition": 'col("city")=="Oslo"', "condition_parser": "great_expectations"}
    suite = suite_of(
        expectation("column_values_to_not_be_null", column="id", mostly=0.8),
        expectation("column_values_to_be_unique", column="id") | {"severity": "warning"},
        expectation("column_values_to_match_regex", column="city", regex="^[A-Z]"),
        expectation("column_mean_to_be_between", column="id", max_value={"$PARAMETER": "top"}),
        expectation("column_max_to_be_between", column="id", min_value=1, **in_oslo),
        expectation("table_row_count_to_equal", value=5),
        expectation("column_to_exist", column="gone"),
        expectation("column_sum_to_be_between", column="gone", min_value=1),
        evaluation_parameters={"top": 2},
    )
    served.register(suite, dataset="orders")
    served.register(
        [{"assertion_info": {"custom_sql": {"SELECT": "*", "WHERE": "id = 2"}}}], name="s"
    )
    stored = ["--store", served.url, "--dataset", "orders", "--at", "2031-06-09"]
    checked = ws.check("data.parquet", suite, *stored, env=WITH_TOKEN).report
    agent = run_our_agent(ws, served, "data.parquet", now="2031-06-10")
    assert agent.report["orders_1"]["successful_expectations"] == 3
    assert not list(ws.folder.glob("spool/**/*.spool"))

    runs = {run["suite"]: run for run in history(ws, "--since", "2031-06-10")["runs"]}
    assert runs["daily"]["tags"] == {"execution": "MANUAL", "suite": "daily"}
    assert runs["daily"]["at"] == "2031-06-10T00:00:00Z"
    saved = history(ws, "show", runs["daily"]["id"])
    assert (saved["source"], saved["engine"], saved["rows"]) == ("lake.sales.orders", "agent", 5)
    assert [(result["status"], result.get("value")) for result in saved["results"]] == [
        *[("pass", 0.8), ("fail", 0.5), ("fail", 0.75), ("fail", 2.5), ("pass", 1), ("pass", 5)],
        *[("fail", None), ("error", None)],
    ]
    for key in ["id", "name", "rule", "column", "where", "severity", "status", "failing_rows"]:
        assert [r.get(key) for r in saved["results"]] == [r.get(key) for r in checked["results"]]
    series = history(ws, "metric")["metrics"]
    assert [len(metric["points"]) for metric in series] == [2] * len(checked["metrics"])
    (custom,) = history(ws, "show", runs["s"]["id"])["results"]
    assert (custom["name"], custom["value"]) == ("no row from SELECT * WHERE id = 2", 2)


def test_result_routes_answer_as_history_does(ws, served):
    suite = served.register(COUNTING)
    for day in (1, 2, 3):
        body = counted(suite, day * 10) | {"execution_type": "SCHEDULED" if day % 2 else "MANUAL"}
        served.call("POST", SAVE, body, {"Fireline-Run-Time": f"2031-06-0{day}T12:00:00Z"})
    assert served.get("/api/v1/datasets")["datasets"] == ["lake.sales.orders"]
    for query, flags, rows in [
        ("", [], [10, 20, 30]),
        ("last=1", ["--last", 1], [30]),
        ("tag=execution=SCHEDULED", ["--tag", "execution=SCHEDULED"], [10, 30]),
        ("since=2031-06-02&until=2031-06-02", ["--since=2031-06-02", "--until=2031-06-02"], [20]),
    ]:
        listed = served.get(f"/api/v1/runs?{query}")
        assert [run["rows"] for run in listed["runs"]] == rows
        assert listed == history(ws, "list", *flags)
    assert served.get("/api/v1/runs/2") == history(ws, "show", 2)
    series = served.get("/api/v1/series?dataset=lake.sales.orders&name=size")
    assert [point["value"] for point in series["metrics"][0]["points"]] == [10, 20, 30]
    assert series == history(ws, "metric", "size")


def test_results_outlive_a_change_of_their_suite(served):
    suite = served.register(suite_of(*COUNTING["expectations"], expectation("column_to_exist")))
    body = counted(suite, 7)
    event = body["results"][0]["run_event"]
    event["expectation_config"] = COUNTING["expectations"][0]
    served.call("POST", SAVE, body)
    served.send("DELETE", f"{ORDERS}/suites/daily")
    served.call("POST", SAVE, body)
    before, after = (served.get(f"/api/v1/runs/{run}") for run in (1, 2))
    assert before["notes"] == ["the agent sent no result for 1 expectation of the suite"]
    assert after == before | {"notes": []}


def test_a_repeated_save_is_stored_once(ws, served):
    suite = served.register(COUNTING)
    at = {"Fireline-Run-Time": "2031-06-10T12:00:00Z"}

    def save(rows, key, **layout):
        body = json.dumps(counted(suite, rows), **layout)
        return served.send("POST", SAVE, body, at | {"Idempotency-Key": key})

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: save(1, "a", indent=n, sort_keys=n % 2), range(8)))
    assert sorted((each.status, *each.json["data"].values()) for each in answers) == [
        *[(200, 1, True)] * 7,
        (201, 1, False),
    ]
    assert save(2, "a").refuses(422, "came with other results, those of run 1")
    # Neither the same time nor the same results make a repeat.
    assert [save(1, key).status for key in ("b", None, None)] == [201] * 3
    assert stored_rows(ws) == [1] * 4


def test_32_clients_that_save_100_results_each_lose_none(ws, served):
    suite = served.register(COUNTING)

    def client(number):
        with closing(served.connect()) as connection:
            for rows in range(number * 100, number * 100 + 100):
                connection.request("POST", SAVE, json.dumps(counted(suite, rows)), served.headers)
                answer = Answer.of(connection.getresponse())
                assert answer.status == 201, answer.text

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(client, range(32)))
    assert stored_rows(ws) == list(range(3200))


def test_a_kill_loses_nothing_that_was_acknowledged(ws):
    numbers, sent, acknowledged = itertools.count(), [], []

    def save(served, rows):
        return served.call("POST", SAVE, counted(suite, rows), {"Idempotency-Key": str(rows)})

    def client(served, enough, goal):
        try:
            for rows in numbers:
                sent.append(rows)
                save(served, rows)
                acknowledged.append(rows)
                if len(acknowledged) >= goal:
                    enough.set()
        except (OSError, http.client.HTTPException):
            pass
        finally:
            enough.set()

    for goal in (30, 70, 110):
        with Served(ws.folder) as served, ThreadPoolExecutor(8) as pool:
            suite, enough = served.register(COUNTING), threading.Event()
            clients = [pool.submit(client, served, enough, goal) for _ in range(8)]
            enough.wait()
            served.process.kill()
            served.process.wait()
            assert [each.result() for each in clients] == [None] * 8
        assert len(acknowledged) >= goal
        assert set(stored_rows(ws)) >= set(acknowledged)

    # Those without an answer may or may not be there, and are sent again.
    with Served(ws.folder) as served:
        for rows in set(sent) - set(acknowledged):
            save(served, rows)
        assert save(served, acknowledged[0])["data"]["repeated"]
    assert stored_rows(ws) == sorted(sent)
    assert {run["passed"] for run in history(ws)["runs"]} == {1}
    with closing(sqlite3.connect(ws.folder / "served.db")) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_save_that_the_store_fails_is_not_acknowledged(ws, served):
    suite = served.register(COUNTING)
    with closing(sqlite3.connect(ws.folder / "served.db")) as store:
        store.execute(
            "CREATE TRIGGER fault BEFORE INSERT ON metrics WHEN new.number = 13 "
            "BEGIN SELECT raise(ROLLBACK, 'no room'); END"
        )

    def save(rows):
        return served.send("POST", SAVE, counted(suite, rows))

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(save, range(32)))
    assert answers[13].refuses(500, "no room")
    assert stored_rows(ws) == [rows for rows, each in enumerate(answers) if each.status == 201]
    assert save(1).status == 201


def test_sigterm_lets_a_request_finish(ws, served):
    body = json.dumps(counted(served.register(COUNTING), 7)).encode()
    head = f"POST {SAVE} HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\r\nExpect: 100-continue\r\n"
    with (
        socket.create_connection(("127.0.0.1", served.port)) as busy,
        closing(served.connect()) as idle,
    ):
        busy.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode())
        assert busy.recv(12, socket.MSG_PEEK | socket.MSG_WAITALL) == b"HTTP/1.1 100"
        idle.request("GET", "/healthz")
        idle.getresponse().read()
        served.process.terminate()
        assert idle.sock.recv(1) == b""
        busy.sendall(body)
        with http.client.HTTPResponse(busy) as response:
            response.begin()
            assert response.status == 201
    assert served.process.wait() == 0
    assert stored_rows(ws) == [7]

"""`--memory`, and sharing one row group between threads. NumPy gives the answers."""

import numpy as np
import pytest
from test_limits import capped

ROWS = 1_200_000
SUITE = {
    "columns": {
        "id": ["unique", "count_distinct"],
        "code": ["unique"],
        "x": [{"exact_quantile": 0.3}, "interquartile_range"],
    }
}


@pytest.fixture(scope="module")
def columns():
    draw = np.random.default_rng(1)
    ids = draw.integers(0, 5 * ROWS, ROWS)
    return {"id": ids, "code": ids.astype(str), "x": draw.normal(size=ROWS).round(3)}


@pytest.mark.parametrize("row_group", [100_000, ROWS])
def test_spilled_answers_are_exact_and_leave_no_file(ws, columns, row_group):
    source = ws.parquet(columns, row_group_size=row_group)
    (spill := ws.folder / "spill").mkdir()
    counts = np.unique(columns["id"], return_counts=True)[1]
    low, wanted, high = np.quantile(columns["x"], [0.25, 0.3, 0.75])
    unique = (counts == 1).sum() / ROWS
    runs = [
        ws.check(source, SUITE, *flags, env={"TMPDIR": str(spill)})
        for flags in (["--memory", "1MB"], ["--threads", 1], ["--threads", 4])
    ]
    for run in runs:
        assert run.values == pytest.approx([unique, len(counts), unique, wanted, high - low])
        assert all((columns["id"] == n).sum() > 1 for n in run.results[0]["examples"])
    assert runs[1].out == runs[2].out
    assert list(spill.iterdir()) == []


def test_no_room_to_spill_is_named(ws, columns, monkeypatch):
    source = ws.parquet(columns)
    missing = ws.check(source, SUITE, "--memory", "1MB", env={"TMPDIR": "gone"})
    assert (missing.code, missing.error[:36]) == (2, "cannot spill to gone: No such file o")
    (spill := ws.folder / "spill").mkdir()
    monkeypatch.setenv("TMPDIR", str(spill))
    full = capped(ws, source, SUITE, "--memory", "1MB", disk=1 << 20)
    assert (full.code, "File too large" in full.error, list(spill.iterdir())) == (2, True, [])

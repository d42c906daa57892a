import random
import struct

import pyarrow as pa
import pytest
from columnar import (
    NULLS,
    assert_formulas_hold,
    assert_nested_read,
    assert_rare_types_read,
    assert_true_of_every_row,
    assert_unreadable,
    formula_table,
    nested_table,
    rare_table,
)

WRITERS = {"file": pa.ipc.new_file, "stream": pa.ipc.new_stream}
any_format = pytest.mark.parametrize("form", WRITERS)


def write(ws, table, form="file", batch_rows=None, name="data.arrow", **options):
    sink = pa.BufferOutputStream()
    with WRITERS[form](sink, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=batch_rows)
    return ws.write(name, sink.getvalue().to_pybytes())


@any_format
@pytest.mark.parametrize(("codec", "batch_rows"), [(None, None), ("lz4", 13), ("zstd", 4097)])
def test_record_batches_of_any_size_and_codec(ws, form, codec, batch_rows):
    assert_formulas_hold(ws, write(ws, formula_table(), form, batch_rows, compression=codec))


@pytest.mark.parametrize("nulls", NULLS)
def test_dictionary_columns(ws, nulls):
    table = formula_table(nulls)
    coded = pa.table([column.dictionary_encode() for column in table.columns], table.column_names)
    assert_formulas_hold(ws, write(ws, coded, batch_rows=5000), nulls)


def test_a_stream_may_replace_its_dictionary(ws):
    codes = pa.array([0, 1, None], pa.int8())
    chunks = [pa.DictionaryArray.from_arrays(codes, names) for names in (["a", "b"], [None, "a"])]
    path = write(ws, pa.table({"name": pa.chunked_array(chunks)}), "stream")
    metrics = ws.check(path, {"table": [{"histogram": {"column": "name"}}]}).metrics
    assert [metrics[f"Histogram.abs.{key}"] for key in ("a", "b", "NullValue")] == [2, 1, 3]


@any_format
def test_types_are_those_that_spark_gives(ws, form):
    assert_rare_types_read(ws, write(ws, rare_table(), form))


def test_types_and_layouts_that_parquet_lacks(ws):
    table = {
        "id": [0, 1, 2],
        "took": pa.array([0, 60, 120], pa.duration("s")),
        "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["a", None]),
        "views": pa.ListViewArray.from_arrays([2, 1, 0], [1, 2, 3], [2, 1, 0]),
        "either": pa.UnionArray.from_sparse(
            pa.array([0, 1, 0], pa.int8()), [pa.array([1, 2, None]), pa.array(["a", "b", "c"])]
        ),
    }
    assert_true_of_every_row(
        ws,
        write(ws, pa.table(table)),
        "(took = INTERVAL 2 MINUTES) = (id = 2)",
        "if(id < 2, runs = 'a', runs IS NULL)",
        "size(views) = id + 1 AND views[0] = id",
        "(either IS NULL) = (id = 2)",
    )


@any_format
def test_nested_columns(ws, form):
    assert_nested_read(ws, write(ws, nested_table(), form))


def test_a_large_file_is_read_once_in_several_pieces(ws):
    rows = 5_000_000
    path = write(ws, pa.table({"id": pa.arange(0, rows)}), batch_rows=700_000)
    run = ws.check(path, {"table": ["size", {"sum": {"column": "id"}}]})
    assert run.values == [rows, rows * (rows - 1) // 2]


def test_files_and_streams_with_added_columns_are_one_table(ws):
    write(ws, pa.table({"id": pa.array([1], pa.int8())}), "file", name="t/1.arrow")
    write(ws, pa.table({"name": ["x"], "id": [300]}), "stream", name="t/2.arrow")
    write(ws, pa.table({"id": [0]}).slice(0, 0), "file", name="t/3.arrow")
    assert_true_of_every_row(ws, "t", "if(id = 1, name IS NULL, id = 300 AND name = 'x')")
    assert ws.check("t", {"table": ["size"]}).values == [2]


@any_format
def test_a_truncated_file_is_named(ws, form):
    path = write(ws, formula_table(), form)
    path.write_bytes(path.read_bytes()[:50_000])
    assert_unreadable(ws.check(path, {"table": ["size"]}), "data.arrow")


def test_an_offset_beyond_the_text_is_named(ws):
    path = write(ws, pa.table({"name": ["a", "bc", "def"]}))
    offsets = struct.pack("<4i", 0, 1, 3, 6)
    path.write_bytes(path.read_bytes().replace(offsets, struct.pack("<4i", 0, 1, 1 << 30, 6)))
    run = ws.check(path, {"table": [{"max_length": {"column": "name"}}]})
    assert_unreadable(run, "data.arrow", "'name'", "corrupt")


@any_format
def test_random_damage_never_crashes(ws, form):
    table = nested_table()[:20].append_column(
        "label", pa.array(["a", "b"] * 10).dictionary_encode()
    )
    whole = write(ws, table, form).read_bytes()
    reads_all = "tags[0] > label OR home.geo.floor = id OR stock['a'][0] = 1"
    rng = random.Random(1)
    refused = 0
    for _ in range(40):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[rng.randrange(8, len(whole))] = rng.randrange(256)
        path = ws.write("data.arrow", bytes(damaged))
        run = ws.check(path, {"table": [{"compliance": {"predicate": reads_all}}]})
        if run.code == 2:
            assert_unreadable(run, "data.arrow")
            refused += 1
    assert refused > 0

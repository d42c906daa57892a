"""Writes Arrow tables as Parquet files that a server can take as a table."""

import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

SIGNED = {
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
}
SHARED_NAMES = {
    pa.bool_(): "boolean",
    pa.int8(): "tinyint",
    pa.int16(): "smallint",
    pa.int32(): "integer",
    pa.int64(): "bigint",
    pa.float32(): "real",
    pa.float64(): "double",
    pa.date32(): "date",
}


def storable(kind, zones=True):
    """The nearest type that both servers read. A cast to it fails rather than lose a digit."""
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", "UTC" if kind.tz and zones else None)
    if pa.types.is_map(kind):
        return pa.map_(storable(kind.key_type, zones), storable(kind.item_type, zones))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.list_(storable(kind.value_type, zones))
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, storable(field.type, zones)) for field in kind])
    if pa.types.is_dictionary(kind):
        return storable(kind.value_type, zones)
    if kind in (pa.null(), pa.large_string(), pa.string_view()):
        return pa.string()
    if kind in (pa.large_binary(), pa.binary_view()):
        return pa.binary()
    return SIGNED.get(kind, kind)


def as_storable(table, zones=True):
    columns = [column.cast(storable(column.type, zones)) for column in table.columns]
    return pa.table(columns, names=table.column_names)


def spark_name(name):
    return "`" + name.replace("`", "``") + "`"


def trino_name(name):
    return '"' + name.replace('"', '""') + '"'


def spark_type(kind):
    if pa.types.is_timestamp(kind):
        return "timestamp" if kind.tz else "timestamp_ntz"
    if pa.types.is_decimal(kind):
        return f"decimal({kind.precision},{kind.scale})"
    if pa.types.is_map(kind):
        return f"map<{spark_type(kind.key_type)},{spark_type(kind.item_type)}>"
    if pa.types.is_list(kind):
        return f"array<{spark_type(kind.value_type)}>"
    if pa.types.is_struct(kind):
        return f"struct<{','.join(f'{spark_name(f.name)}:{spark_type(f.type)}' for f in kind)}>"
    return (SHARED_NAMES | {pa.string(): "string", pa.binary(): "binary"})[kind]


def trino_type(kind):
    if pa.types.is_timestamp(kind):
        return "timestamp(6) with time zone" if kind.tz else "timestamp(6)"
    if pa.types.is_decimal(kind):
        return f"decimal({kind.precision},{kind.scale})"
    if pa.types.is_map(kind):
        return f"map({trino_type(kind.key_type)},{trino_type(kind.item_type)})"
    if pa.types.is_list(kind):
        return f"array({trino_type(kind.value_type)})"
    if pa.types.is_struct(kind):
        return f"row({','.join(f'{trino_name(f.name)} {trino_type(f.type)}' for f in kind)})"
    return (SHARED_NAMES | {pa.string(): "varchar", pa.binary(): "varbinary"})[kind]


def partition_columns(partition_by):
    return [partition_by] if isinstance(partition_by, str) else list(partition_by or [])


def write_folder(parent, table, partitions):
    """Always a new folder, since servers remember what they have seen in one."""
    folder = Path(tempfile.mkdtemp(prefix="table-", dir=parent))
    if partitions:
        pq.write_to_dataset(table, folder, partition_cols=partitions, use_threads=False)
    else:
        pq.write_table(table, folder / "data.parquet")
    return folder

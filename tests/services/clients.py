"""Clients that share nothing with the program's, to set up tables and to get expected values."""

import json
import re
import time
import urllib.request
import uuid
import warnings
from contextlib import suppress
from decimal import Decimal

from tables import (
    as_storable,
    partition_columns,
    spark_name,
    spark_type,
    trino_name,
    trino_type,
    write_folder,
)

from tools.servers.yarn import get_json

with warnings.catch_warnings(action="ignore"):
    from pyspark.sql.connect.dataframe import DataFrame
    from pyspark.sql.connect.plan import SQL
    from pyspark.sql.connect.session import SparkSession

# Every server is on this machine, whatever proxy the environment names.
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Spark:
    name = "spark"

    def __init__(self, url, ui, folder):
        self.url = url
        self.ui = ui
        self.folder = folder
        with warnings.catch_warnings(action="ignore"):
            self.session = SparkSession(url)
            self.session.conf.set("spark.sql.session.timeZone", "UTC")

    def sql(self, text):
        """The rows, as tuples whose fields also have names."""
        with warnings.catch_warnings(action="ignore"):
            # `session.sql` sends the text in a field that Spark 3.5 does not know.
            return DataFrame(SQL(text), self.session).collect()

    def load(self, name, table, partition_by=None):
        """Makes or replaces a table over Parquet files. Partition columns come last."""
        table = as_storable(table)
        partitions = partition_columns(partition_by)
        folder = write_folder(self.folder, table, partitions)
        columns = ", ".join(f"{spark_name(f.name)} {spark_type(f.type)}" for f in table.schema)
        layout = f"PARTITIONED BY ({', '.join(map(spark_name, partitions))})" if partitions else ""
        self.sql(f"DROP TABLE IF EXISTS {name}")
        self.sql(f"CREATE TABLE {name} ({columns}) USING parquet {layout} LOCATION '{folder}'")
        if partitions:
            self.sql(f"ALTER TABLE {name} RECOVER PARTITIONS")
        return name

    def rest(self, path):
        """A resource of the application's REST API."""
        (application,) = get_json(f"{self.ui}/api/v1/applications")
        return get_json(f"{self.ui}/api/v1/applications/{application['id']}/{path}")

    def is_idle(self):
        """A cancelled job is over before its tasks are."""
        tasks = sum(executor["activeTasks"] for executor in self.rest("executors"))
        return not tasks and not self.rest("jobs?status=running")

    def close(self):
        with warnings.catch_warnings(action="ignore"):
            self.session.client.close()


class TrinoError(Exception):
    pass


class Trino:
    """Keeps its tables in a new schema of the `hive` catalog, which `url` names."""

    name = "trino"

    def __init__(self, address, folder):
        self.address = address
        self.http = f"http://{address}"
        self.schema = f"test_{uuid.uuid4().hex[:8]}"
        self.url = f"trino://test@{address}/hive/{self.schema}"
        self.folder = folder
        self.loaded = {}
        self.sql(f"CREATE SCHEMA {self.schema}")
        self.sql("CREATE SCHEMA IF NOT EXISTS staging")
        self.wait_for_a_worker()

    def wait_for_a_worker(self):
        """A new server takes statements for some seconds before it can scan a table."""
        for _ in range(120):
            with suppress(TrinoError):
                self.sql("SELECT max(name) FROM tpch.tiny.nation")
                return
            time.sleep(0.5)
        raise TrinoError("no worker has joined")

    def request(self, url, body=None):
        headers = {
            "X-Trino-User": "test",
            "X-Trino-Catalog": "hive",
            "X-Trino-Schema": self.schema,
            "X-Trino-Time-Zone": "UTC",
            "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
        }
        with HTTP.open(urllib.request.Request(url, body, headers), timeout=120) as response:
            return json.load(response)

    def sql(self, text):
        """The rows, as tuples. Cells that are not numbers are as the protocol's JSON has them."""
        page = self.request(f"{self.http}/v1/statement", text.encode())
        rows = []
        while True:
            if "error" in page:
                raise TrinoError(f"{page['error']['errorName']}: {page['error']['message']}")
            kinds = [column["typeSignature"]["rawType"] for column in page.get("columns", [])]
            rows += [tuple(map(trino_cell, row, kinds)) for row in page.get("data", [])]
            if "nextUri" not in page:
                return rows
            page = self.request(page["nextUri"])

    def load(self, name, table, partition_by=None):
        """Makes or replaces a table over Parquet files. Partition columns come last.

        Hive has neither time zones nor odd column names, so a table with either is a view.
        """
        partitions = partition_columns(partition_by)
        order = [column for column in table.column_names if column not in partitions] + partitions
        table = as_storable(table.select(order))
        stored = as_storable(table, zones=False)
        if name in self.loaded:
            self.sql(f"DROP {self.loaded.pop(name)} {name}")
        if stored.schema == table.schema and all(re.fullmatch(r"\w+", c, re.A) for c in order):
            self.create_table(self.schema, name, stored, len(partitions))
            self.loaded[name] = "TABLE"
            return name
        source = f"t_{uuid.uuid4().hex}"
        plain = stored.rename_columns([f"c{index}" for index in range(len(order))])
        self.create_table("staging", source, plain, len(partitions))
        columns = ", ".join(
            f"CAST(c{index} AS {trino_type(field.type)}) AS {trino_name(field.name)}"
            for index, field in enumerate(table.schema)
        )
        self.sql(f"CREATE VIEW {name} AS SELECT {columns} FROM hive.staging.{source}")
        self.loaded[name] = "VIEW"
        return name

    def create_table(self, schema, name, table, partition_count):
        partitions = table.column_names[table.num_columns - partition_count :]
        folder = write_folder(self.folder, table, partitions)
        columns = ", ".join(f"{trino_name(f.name)} {trino_type(f.type)}" for f in table.schema)
        keys = ", ".join(f"'{column.lower()}'" for column in partitions)
        self.sql(
            f"CREATE TABLE {schema}.{name} ({columns}) WITH (format = 'PARQUET', "
            f"external_location = 'file://{folder}', partitioned_by = ARRAY[{keys}])"
        )
        if partitions:
            self.sql(f"CALL system.sync_partition_metadata('{schema}', '{name}', 'ADD')")


def trino_cell(cell, kind):
    convert = {"double": float, "real": float, "decimal": Decimal}.get(kind)
    return convert(cell) if convert and cell is not None else cell

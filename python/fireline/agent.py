"""`SparkDQAgent`, with the arguments and methods of the one in `spark_dq.quality`."""

import json
import logging
import re
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from fireline import _native
from fireline._options import secrets_of_environment
from fireline._sources import ArrowStream, SparkFrame, opened
from fireline.errors import SourceError

logger = logging.getLogger(__name__)


class DQEngineAPIError(SourceError):
    """The service refused a request for a config."""

    def __init__(self, status_code: int, detail: str) -> None:
        super().__init__(status_code, detail)
        self.status_code = status_code

    def __str__(self) -> str:
        return "DQ Engine API error ({}): {}".format(*self.args)


class SparkDQAgent:
    """Runs the suites that a DQ service holds for a table, and saves their results there."""

    def __init__(
        self,
        catalog: str,
        schema: str,
        table: str,
        data_quality_url: str,
        catalog_type: str,
        log_level: str = "INFO",
        test_suite_id: int | None = None,
        table_id: int | None = None,
        trino_host: str = "",
        trino_user: str = "",
        trino_pwd: str = "",
        is_suite_run: bool = False,
        config: dict[str, Any] | None = None,
        extra_config_params: dict[str, Any] | None = None,
    ) -> None:
        self.catalog, self.schema, self.table = catalog, schema, table
        self.data_quality_url = data_quality_url.rstrip("/")
        self.catalog_type = catalog_type
        self.log_level = log_level
        self.test_suite_id, self.table_id = test_suite_id, table_id
        self.trino_host, self.trino_user, self.trino_pwd = trino_host, trino_user, trino_pwd
        self.is_suite_run = is_suite_run
        self.row_limit: int | None = None
        self._config = config
        self._more_parameters = extra_config_params or {}

    def fetch_table_config(self) -> dict[str, Any]:
        """The table's `quality_query`, `suites` and the rest. It is asked for once."""
        if self._config is None:
            names = {
                "catalog_name": self.catalog,
                "schema_name": self.schema,
                "table_name": self.table,
            }
            ids = {"table_id": self.table_id, "test_suite_id": self.test_suite_id}
            self._config = self._fetch(
                (names if all(names.values()) else {}) | ids | self._more_parameters
            )
        return self._config

    def fetch_suite_table_configs(self) -> list[dict[str, Any]]:
        """A config for each table that has the suite."""
        configs: list[dict[str, Any]] = self._fetch({"test_suite_id": self.test_suite_id})
        return configs

    def execute_data_quality(self, df: SparkFrame | ArrowStream) -> dict[str, Any]:
        """Checks these rows, and gives each suite's statistics under `TABLE_SUITEID`."""
        config = self._adopt(self.fetch_table_config())
        if not config.get("suites"):
            raise ValueError(f"{self.catalog}.{self.schema}.{self.table} has no active suites")
        settings = self._service() | {
            "config": json.dumps({"data": config}),
            "execution_type": "SCHEDULED" if self.is_suite_run else "MANUAL",
            "trino": self._trino_url(),
        }
        if self.trino_pwd:
            settings["password"] = self.trino_pwd
        with opened(df, settings):
            statistics, notes, failures = _native.run_agent(settings)
        for note in notes:
            logger.warning("%s", note)
        if failures:
            share = f"{len(failures)}/{len(config['suites'])}"
            raise RuntimeError(f"Validation failed for {share} suite(s): {'; '.join(failures)}")
        return dict(json.loads(statistics))

    def _adopt(self, config: dict[str, Any]) -> dict[str, Any]:
        """The agent and the config each fill in what the other leaves out."""
        self.catalog = self.catalog or config.get("catalog", "")
        self.schema = self.schema or config.get("schema", "")
        self.table = self.table or config.get("table_name", "")
        if self.table_id is None:
            self.table_id = config.get("table_id")
        if config.get("scan_limit") is not None:
            self.row_limit = int(config["scan_limit"])
        names = {"catalog": self.catalog, "schema": self.schema, "table_name": self.table}
        return config | names | {"table_id": self.table_id}

    def _fetch(self, parameters: dict[str, Any]) -> Any:
        pairs = [
            (name, str(value))
            for name, given in parameters.items()
            for value in (given if isinstance(given, list | tuple) else [given])
            if value is not None
        ]
        try:
            data = json.loads(_native.fetch_config(self._service() | {"parameters": pairs}))["data"]
        except SourceError as error:
            if refusal := re.search(r": HTTP (\d+):? ?(.*)", str(error)):
                raise DQEngineAPIError(int(refusal[1]), refusal[2]) from None
            raise
        return data["tables"] if isinstance(data, dict) and "tables" in data else data

    def _service(self) -> dict[str, Any]:
        """A password in the URL is the token, which then stays out of every message."""
        url = urlsplit(self.data_quality_url)
        settings = secrets_of_environment()
        settings["url"] = url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()
        if url.password:
            settings["server_token"] = unquote(url.password)
        return settings

    def _trino_url(self) -> str:
        if not self.trino_host or self.trino_host.startswith("trino://"):
            return self.trino_host
        place = "".join(f"/{quote(part, safe='')}" for part in (self.catalog, self.schema) if part)
        return f"trino://{quote(self.trino_user, safe='')}@{self.trino_host}{place}?ssl=true"

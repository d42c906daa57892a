#include <array>

#include "store/store_file.h"

namespace fireline {
namespace {

// docs/history.md and docs/incremental.md describe these tables. Once a version is
// released its SQL never changes.
constexpr std::string_view kStoreVersion1 = R"sql(
CREATE TABLE runs (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset  TEXT NOT NULL,
  at       INTEGER NOT NULL,
  tags     TEXT NOT NULL,
  status   TEXT NOT NULL,
  suite    TEXT NOT NULL,
  source   TEXT NOT NULL,
  engine   TEXT NOT NULL,
  rows     INTEGER NOT NULL,
  notes    TEXT NOT NULL,
  excluded INTEGER NOT NULL,
  location TEXT NOT NULL,
  UNIQUE (dataset, at, tags)
) STRICT;

CREATE TABLE run_columns (
  run      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  position INTEGER NOT NULL,
  name     TEXT NOT NULL,
  type     TEXT NOT NULL,
  PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE results (
  run      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  position INTEGER NOT NULL,
  rule_id  TEXT NOT NULL,
  name     TEXT NOT NULL,
  severity TEXT NOT NULL,
  status   TEXT NOT NULL,
  details  TEXT NOT NULL,
  PRIMARY KEY (run, position)
) STRICT;

CREATE TABLE metrics (
  run         INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  position    INTEGER NOT NULL,
  entity      TEXT NOT NULL,
  instance    TEXT NOT NULL,
  name        TEXT NOT NULL,
  condition   TEXT NOT NULL,
  variant     TEXT NOT NULL,
  group_id    TEXT NOT NULL,
  group_value TEXT,
  value       TEXT,
  number      REAL,
  error       TEXT NOT NULL,
  PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

CREATE INDEX metrics_by_name ON metrics (run, name, instance, group_id);

CREATE TABLE states (
  id      INTEGER PRIMARY KEY,
  dataset TEXT NOT NULL,
  kind    TEXT NOT NULL,
  name    TEXT NOT NULL,
  content BLOB NOT NULL,
  UNIQUE (dataset, kind, name)
) STRICT;

CREATE TABLE state_files (
  state INTEGER NOT NULL REFERENCES states ON DELETE CASCADE,
  name  TEXT NOT NULL,
  PRIMARY KEY (state, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE registered_tables (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  schema_id    INTEGER NOT NULL,
  catalog_id   INTEGER NOT NULL,
  from_hub     INTEGER NOT NULL,
  catalog      TEXT NOT NULL COLLATE NOCASE,
  schema       TEXT NOT NULL COLLATE NOCASE,
  name         TEXT NOT NULL COLLATE NOCASE,
  dataset      TEXT NOT NULL,
  table_type   TEXT NOT NULL,
  catalog_type TEXT NOT NULL,
  query        TEXT NOT NULL,
  row_filter   TEXT NOT NULL,
  scan_limit   INTEGER,
  UNIQUE (catalog, schema, name)
) STRICT;

CREATE TABLE suites (
  id   INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE table_suites (
  table_id INTEGER NOT NULL REFERENCES registered_tables ON DELETE CASCADE,
  suite_id INTEGER NOT NULL REFERENCES suites,
  active   INTEGER NOT NULL,
  document TEXT NOT NULL,
  PRIMARY KEY (table_id, suite_id)
) STRICT;

CREATE TABLE assertions (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  table_id INTEGER NOT NULL,
  suite_id INTEGER NOT NULL,
  position INTEGER NOT NULL,
  type     TEXT NOT NULL,
  kwargs   TEXT NOT NULL,
  FOREIGN KEY (table_id, suite_id) REFERENCES table_suites ON DELETE CASCADE
) STRICT;

CREATE INDEX assertions_by_suite ON assertions (table_id, suite_id, position);

CREATE TABLE receipts (
  key    TEXT PRIMARY KEY,
  digest TEXT NOT NULL,
  run    INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE INDEX receipts_by_run ON receipts (run);

CREATE TABLE lineage (
  job     TEXT NOT NULL,
  output  TEXT NOT NULL,
  run     TEXT NOT NULL,
  at      INTEGER NOT NULL,
  details TEXT NOT NULL,
  UNIQUE (job, output, run, details)
) STRICT;
)sql";

}  // namespace

std::span<const std::string_view> StoreMigrations() {
  static constexpr std::array kMigrations = {kStoreVersion1};
  return kMigrations;
}

}  // namespace fireline

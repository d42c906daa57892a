#include "mcp/catalog.h"

namespace fireline::mcp {
namespace {

using enum Parameter::Kind;
using enum Tool::Reach;

constexpr Parameter kTableParameter{"table", kText, "", "Such as sales.orders", true};
constexpr Parameter kSourceParameter{
    "source", kText, "", "A table on the server, or a local file, folder or glob", true};
constexpr Parameter kEngineParameter{
    "engine", kText, "--engine",
    "'server' for the Spark or Trino that was set up, which is the default if there is one, or "
    "'local' for files"};
constexpr Parameter kWhereParameter{"where", kText, "--where",
                                    "A Spark SQL condition that restricts the rows"};
constexpr Parameter kDetachParameter{"detach", kSwitch, "--detach",
                                     "Return a job_id at once, for job_status and job_logs"};
constexpr Parameter kDatasetParameter{"dataset", kText, "--dataset", "The name of a history"};
constexpr Parameter kLastParameter{"last", kRowCount, "--last", "Only so many of the newest runs"};
constexpr Parameter kJobParameter{"job_id", kText, "", "As a detached call gave it", true};

}  // namespace

std::span<const Tool> Tools() {
  static const std::vector<Tool> tools = {
      {"databases", "List the server's databases. Start here.", {"databases"}, kServer},
      {"tables",
       "List a database's tables.",
       {"tables"},
       kServer,
       {{"database", kText, "", "The default one if left out"},
        {"like", kText, "--like", "Only names that hold this text"}}},
      {"describe", "List a table's columns and types.", {"describe"}, kServer, {kTableParameter}},
      {"meta",
       "Give a table's columns, partitions, location and size.",
       {"meta"},
       kServer,
       {kTableParameter, {"count", kSwitch, "--count", "Count the rows too"}}},
      {"query",
       "Run one SQL statement that only reads, and give its rows, up to a cap. Local files are "
       "queried in DuckDB's dialect: FROM 'orders.parquet'.",
       {"query", "--format=json"},
       kServerOrFiles,
       {{"sql", kText, "", "In the engine's own dialect", true},
        {"max_rows", kRowCount, "--max-rows", "A lower cap"},
        kEngineParameter,
        kDetachParameter}},
      {"profile",
       "Describe each column of a source: nulls, distinct values, range and common values.",
       {"profile", "--format=json"},
       kServerOrFiles,
       {kSourceParameter, kWhereParameter, kEngineParameter, kDetachParameter}},
      {"suggest",
       "Write a YAML suite of rules that the source passes today, to edit and give to check.",
       {"suggest"},
       kServerOrFiles,
       {kSourceParameter, kWhereParameter, kEngineParameter}},
      {"check",
       "Check a source against a suite. The report's status is pass, warn, fail or error. The run "
       "joins the history, if the server has a store.",
       {"check", "--format=json"},
       kServerOrFiles,
       {kSourceParameter,
        {"suite", kText, "--suite", "The suite's text, such as: columns: {id: [not_null, unique]}"},
        {"suite_file", kText, "--suite", "In place of suite, its file"},
        {"parameters", kPairs, "--param", "The values of the suite's ${names}"},
        {"examples", kRowCount, "--examples", "Failing values to show for each rule"},
        {"explain", kSwitch, "--explain", "Say in which rows the failures concentrate"},
        kDatasetParameter,
        kWhereParameter,
        kEngineParameter,
        kDetachParameter},
       false},
      {"history",
       "List the stored runs of checks, with their verdicts.",
       {"history", "list", "--format=json"},
       kNothing,
       {kDatasetParameter, kLastParameter}},
      {"history_metric",
       "Give a dataset's metrics over time.",
       {"history", "metric", "--format=json"},
       kNothing,
       {{"metric", kText, "", "Such as Size or Mean; all if left out"},
        kDatasetParameter,
        kLastParameter}},
      {"jobs", "List the detached jobs, newest first.", {"jobs", "list"}},
      {"job_status",
       "Give a job's state: running, succeeded, failed or cancelled. A check whose data failed a "
       "rule has exit_code 5.",
       {"jobs", "status"},
       kNothing,
       {kJobParameter}},
      {"job_logs",
       "Give a job's output, which holds its report or its rows.",
       {"jobs", "logs"},
       kNothing,
       {kJobParameter, {"tail", kRowCount, "--tail", "Only so many of the last lines"}}},
      {"job_cancel",
       "Stop a job, and its work on the server.",
       {"jobs", "cancel"},
       kNothing,
       {kJobParameter},
       false},
  };
  return tools;
}

}  // namespace fireline::mcp

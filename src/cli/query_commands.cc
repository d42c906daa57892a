#include <algorithm>
#include <functional>
#include <iostream>
#include <iterator>
#include <stop_token>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/connection_flags.h"
#include "cli/detach.h"
#include "cli/result_pipe.h"
#include "cli/scq_command.h"
#include "cli/stop_requests.h"
#include "core/error.h"
#include "core/text.h"
#include "engines/connect.h"
#include "query/catalog.h"
#include "query/statement.h"
#include "report/json_writer.h"
#include "report/rows/metadata_json.h"
#include "report/rows/row_writer.h"

namespace fireline::cli {
namespace {

constexpr const char* kQueryExamples =
    R"(  @ query 'SELECT status, count(*) FROM sales.orders GROUP BY status' --format table
  @ query 'TABLE sales.orders' --remote sc://spark:15002 --max-rows 0 --format csv > orders.csv
  @ query 'SELECT * FROM tiny.nation' --engine trino://ana@trino:8080/tpch
  @ query "FROM 'exports/*.parquet' WHERE total < 0" --engine local
  @ query --allow-ddl - < create_view.sql)";
constexpr const char* kDatabasesExamples = R"(  @ databases
  @ databases --engine trino://ana@trino:8080/hive --format table)";
constexpr const char* kTablesExamples = R"(  @ tables
  @ tables sales --like order)";
constexpr const char* kDescribeExamples = R"(  @ describe sales.orders --format table
  @ describe 'sales.`old orders`')";
constexpr const char* kMetaExamples = R"(  @ meta sales.orders
  @ meta sales.orders --count)";
constexpr const char* kQueryExitCodes = R"(Exit codes, each with one line of JSON on standard error:
  1  the query failed or timed out      3  a statement that could write was refused
  2  bad usage, or no connection)";

Error WithGuardHint(Error error) {
  if (error.kind == ErrorKind::kRefused) error.message += "; --allow-ddl lifts the guard";
  return error;
}

/// `query`, `databases`, `tables`, `describe` and `meta`: their flags, and what they print.
class QueryCommands : public Command {
 public:
  QueryCommands(CLI::App& program, const Invocation& invocation);

  [[nodiscard]] bool IsChosen() const override;
  [[nodiscard]] Result<ExitCode> Run() override;
  [[nodiscard]] bool FailsInJson() const override { return true; }

 private:
  /// What every command works with.
  struct Context {
    std::string engine;
    ConnectionOptions connection;
    std::stop_token stop;
    RowWriter::Output output;
  };
  using Action = Status (QueryCommands::*)(const Context&) const;
  struct Verb {
    const CLI::App* parser;
    Action action;
  };

  CLI::App& Add(CLI::App& program, const char* name, const char* summary, const char* examples,
                Action action);

  [[nodiscard]] Result<ExitCode> RunHere() const;
  [[nodiscard]] Status Query(const Context& context) const;
  [[nodiscard]] Status Databases(const Context& context) const;
  [[nodiscard]] Status Tables(const Context& context) const;
  [[nodiscard]] Status Describe(const Context& context) const;
  [[nodiscard]] Status Meta(const Context& context) const;

  [[nodiscard]] RowStyle Style() const;
  [[nodiscard]] Status Print(const CatalogListing& listing, const Context& context) const;
  static Result<std::unique_ptr<SqlSession>> OpenCatalog(const Context& context);

  bool as_scq_;
  DetachFlag detach_;
  std::vector<Verb> commands_;
  ConnectionFlags connection_;
  std::string engine_;
  std::string format_ = "jsoneachrow";
  std::string sql_;
  std::string max_rows_;
  std::string database_;
  std::string like_;
  std::string table_;
  bool allow_writes_ = false;
  bool count_rows_ = false;
};

QueryCommands::QueryCommands(CLI::App& program, const Invocation& invocation)
    : as_scq_(invocation.as_scq), detach_(invocation) {
  CLI::App& query = Add(program, "query", "Run one SQL statement that reads, and print its rows",
                        kQueryExamples, &QueryCommands::Query);
  query.add_option("SQL", sql_, "In the engine's own dialect; '-' reads standard input")
      ->required()
      ->type_name("");
  query.add_option("--max-rows", max_rows_, "Or $SCQ_MAX_ROWS; 10000 by default, and 0 for all")
      ->type_name("N");
  query.add_flag("--allow-ddl", allow_writes_, "Lift the read-only guard");
  detach_.AddTo(query);

  Add(program, "databases", "List a server's databases", kDatabasesExamples,
      &QueryCommands::Databases);

  CLI::App& tables =
      Add(program, "tables", "List a database's tables", kTablesExamples, &QueryCommands::Tables);
  tables.add_option("DATABASE", database_, "If left out, 'default', or a Trino URL's schema")
      ->type_name("");
  tables.add_option("--like", like_, "Only names that hold this text, in any case")
      ->type_name("TEXT");

  CLI::App& describe = Add(program, "describe", "List a table's columns", kDescribeExamples,
                           &QueryCommands::Describe);
  CLI::App& meta = Add(program, "meta", "Print a table's columns, partitions and files as JSON",
                       kMetaExamples, &QueryCommands::Meta);
  for (CLI::App* command : {&describe, &meta}) {
    command->add_option("TABLE", table_, "Such as sales.orders")->required()->type_name("");
  }
  meta.add_flag("--count", count_rows_, "Count the rows too");
}

CLI::App& QueryCommands::Add(CLI::App& program, const char* name, const char* summary,
                             const char* examples, Action action) {
  CLI::App& command = *program.add_subcommand(name, summary);
  commands_.push_back({&command, action});
  command.footer(
      fmt::format("Examples:\n{}\n\n{}", ExamplesFor(program, examples), kQueryExitCodes));
  command.option_defaults()->take_last();
  command
      .add_option("--remote,--engine", engine_,
                  fmt::format("sc://HOST:PORT, trino://USER@HOST:PORT/CATALOG, or 'local' to query "
                              "files. Or $SPARK_REMOTE; {} by default",
                              kDefaultRemote))
      ->type_name("URL");
  AddRowFormatFlag(command, format_);
  connection_.AddTo(command);
  return command;
}

bool QueryCommands::IsChosen() const {
  return std::ranges::any_of(commands_, [](const Verb& each) { return each.parser->parsed(); });
}

Result<ExitCode> QueryCommands::Run() {
  // Standard input is read while Ctrl-C can still end the wait.
  if (sql_ == "-") sql_.assign(std::istreambuf_iterator<char>(std::cin), {});
  if (detach_.is_set()) {
    FIRELINE_TRY(RowCap(max_rows_));
    FIRELINE_TRY(connection_.Timeout());
    if (!allow_writes_)
      FIRELINE_TRY(GuardStatement(RemoteOf(engine_), sql_).transform_error(WithGuardHint));
  }
  return detach_.Run("query", "", [&] { return RunHere(); });
}

Result<ExitCode> QueryCommands::RunHere() const {
  const auto command =
      std::ranges::find_if(commands_, [](const Verb& each) { return each.parser->parsed(); });
  ConnectionOptions connection = FIRELINE_TRY(connection_.Options());
  connection.keep_server_settings = as_scq_;
  const StopRequests stops(FIRELINE_TRY(connection_.Timeout()));
  ResultPipe pipe(stops.token());
  const Status done =
      (this->*command->action)({RemoteOf(engine_), connection, stops.token(),
                                [&](std::string_view text) { return pipe.Write(text); }});
  if (done || pipe.reader_left()) return kPassed;
  return std::unexpected(stops.Explain(done.error()));
}

RowStyle QueryCommands::Style() const { return {RowFormatNamed(format_), as_scq_}; }

Status QueryCommands::Query(const Context& context) const {
  const StatementRequest request{context.engine, context.connection, sql_, allow_writes_,
                                 FIRELINE_TRY(RowCap(max_rows_))};
  RowWriter writer(Style(), context.output);
  const StatementOutcome outcome = FIRELINE_TRY(
      RunStatement(request, writer.Sink(), context.stop).transform_error(WithGuardHint));
  if (outcome == StatementOutcome::kExecuted) {
    return context.output("{\"ok\": true}\n");
  }
  FIRELINE_TRY(writer.Finish());
  if (outcome == StatementOutcome::kCapped) {
    const std::string warning = fmt::format(
        "result capped at {} rows; narrow the query, or raise --max-rows", *request.max_rows);
    std::cerr << JsonObject().Text("warning", warning).ToString() + '\n';
  }
  return {};
}

Result<std::unique_ptr<SqlSession>> QueryCommands::OpenCatalog(const Context& context) {
  if (!FIRELINE_TRY(DialectOfEngine(context.engine))) {
    return UsageError(
        "the local engine has no catalog; for a file's columns, query \"DESCRIBE 'x.parquet'\"");
  }
  return Connect(context.engine, context.connection, context.stop);
}

Status QueryCommands::Print(const CatalogListing& listing, const Context& context) const {
  std::vector<ResultColumn> columns;
  for (const std::string& name : listing.columns) columns.push_back({name, TypeId::kString});
  RowWriter writer(Style(), context.output);
  const ResultSink sink = writer.Sink();
  FIRELINE_TRY(sink.on_columns(columns));
  for (const std::vector<Value>& row : listing.rows) FIRELINE_TRY(sink.on_row(row));
  return writer.Finish();
}

Status QueryCommands::Databases(const Context& context) const {
  const auto session = FIRELINE_TRY(OpenCatalog(context));
  return Print(FIRELINE_TRY(ListDatabases(*session)), context);
}

Status QueryCommands::Tables(const Context& context) const {
  const auto session = FIRELINE_TRY(OpenCatalog(context));
  return Print(FIRELINE_TRY(ListTables(*session, database_, like_)), context);
}

Status QueryCommands::Describe(const Context& context) const {
  const auto session = FIRELINE_TRY(OpenCatalog(context));
  return Print(FIRELINE_TRY(DescribeTable(*session, table_)), context);
}

Status QueryCommands::Meta(const Context& context) const {
  const auto session = FIRELINE_TRY(OpenCatalog(context));
  return context.output(
      RenderMetadata(FIRELINE_TRY(ReadTableMetadata(*session, table_, count_rows_))));
}

}  // namespace

std::unique_ptr<Command> MakeQueryCommands(CLI::App& program, const Invocation& invocation) {
  return std::make_unique<QueryCommands>(program, invocation);
}

}  // namespace fireline::cli

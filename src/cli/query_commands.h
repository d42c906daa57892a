#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/connection_flags.h"
#include "cli/detach.h"
#include "query/catalog.h"
#include "report/rows/row_writer.h"

namespace fireline::cli {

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

}  // namespace fireline::cli

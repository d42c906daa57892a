#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "engines/sql/session.h"
#include "engines/trino/coordinator.h"

namespace fireline::trino {

/// One statement, from its submission to its last page. Only one page is held at a time.
/// Destroying it before the end cancels the query.
class Statement {
 public:
  Statement(Coordinator& coordinator, const ResultSink& sink, std::stop_token stop)
      : coordinator_(coordinator), sink_(sink), stop_(std::move(stop)) {}
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement();

  Status Run(const std::string& sql, bool read_only);

 private:
  Status TakePage(Page page);
  Status TakeColumns(std::vector<ResultColumn> columns);
  Status TakeRows(simdjson::dom::element data);
  Status ReadRow(simdjson::dom::element row);

  Coordinator& coordinator_;
  const ResultSink& sink_;
  std::stop_token stop_;
  std::string next_uri_;  ///< Empty while nothing runs on the server.
  std::optional<std::vector<ResultColumn>> columns_;
  std::vector<Value> row_;
  bool wants_rows_ = true;
};

}  // namespace fireline::trino

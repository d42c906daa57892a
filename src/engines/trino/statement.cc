#include "engines/trino/statement.h"

#include "core/error.h"
#include "core/text.h"
#include "engines/trino/cells.h"
#include "engines/trino/columns.h"
#include "net/pause.h"

namespace fireline::trino {
namespace {

constexpr std::size_t kLongestMessage = 2000;

std::string_view TextOr(const simdjson::simdjson_result<simdjson::dom::element>& field,
                        std::string_view otherwise) {
  return field.is_string() ? field.get_string().value_unsafe() : otherwise;
}

Error QueryFailure(simdjson::dom::element error) {
  const std::string_view name = TextOr(error["errorName"], "UNKNOWN_ERROR");
  const std::string message = fmt::format("{}: {}", name, TextOr(error["message"], "no message"));
  const bool unavailable = name == "SERVER_STARTING_UP" || name == "SERVER_SHUTTING_DOWN";
  return {unavailable ? ErrorKind::kSource : ErrorKind::kEvaluation,
          Printable(message, kLongestMessage), unavailable || name == "QUERY_QUEUE_FULL"};
}

std::unexpected<Error> MalformedRows() {
  return SourceError("Trino sent rows that do not match the result's columns");
}

}  // namespace

Statement::~Statement() {
  if (!next_uri_.empty()) coordinator_.Cancel(next_uri_);
}

Status Statement::Run(const std::string& sql, bool read_only) {
  Page page = FIRELINE_TRY(coordinator_.Submit(sql, read_only));
  while (true) {
    FIRELINE_TRY(TakePage(page));
    // A write is seen to its end whoever reads its rows, as cancelling could undo it.
    if (!wants_rows_ && !page["updateType"].is_string()) return {};
    if (next_uri_.empty()) break;
    page = FIRELINE_TRY(coordinator_.Follow(next_uri_));
  }
  const std::string_view state = TextOr(page["stats"]["state"], "unknown");
  if (state != "FINISHED") {
    return SourceError("Trino ended the result while the query's state was {}", Quoted(state));
  }
  return columns_ ? Status{} : TakeColumns({});
}

Status Statement::TakePage(Page page) {
  next_uri_ = TextOr(page["nextUri"], "");
  if (page["error"].is_object()) return std::unexpected(QueryFailure(page["error"].value_unsafe()));
  if (!columns_ && page["columns"].is_array()) {
    FIRELINE_TRY(
        TakeColumns(FIRELINE_TRY(ReadColumns(page["columns"].get_array().value_unsafe()))));
  }
  simdjson::dom::element data;
  if (page["data"].get(data) != simdjson::SUCCESS || data.is_null()) return {};
  return TakeRows(data);
}

Status Statement::TakeColumns(std::vector<ResultColumn> columns) {
  columns_ = std::move(columns);
  return sink_.on_columns(*columns_);
}

Status Statement::TakeRows(simdjson::dom::element data) {
  simdjson::dom::array rows;
  if (!columns_ || data.get(rows) != simdjson::SUCCESS) return MalformedRows();
  for (const simdjson::dom::element row : rows) {
    if (!wants_rows_) break;
    FIRELINE_TRY(CheckNotStopped(stop_));
    FIRELINE_TRY(ReadRow(row));
    wants_rows_ = FIRELINE_TRY(sink_.on_row(row_));
  }
  return {};
}

Status Statement::ReadRow(simdjson::dom::element row) {
  simdjson::dom::array cells;
  if (row.get(cells) != simdjson::SUCCESS || cells.size() != columns_->size()) {
    return MalformedRows();
  }
  row_.clear();
  for (const simdjson::dom::element cell : cells) {
    const ResultColumn& column = (*columns_)[row_.size()];
    std::optional<Value> value = ReadCell(cell, column.type);
    if (!value) {
      return EvaluationError("cannot read {} in column {} as {}; cast it to varchar",
                             Printable(simdjson::minify(cell), 80), Quoted(column.name),
                             Printable(column.native_type));
    }
    row_.push_back(*std::move(value));
  }
  return {};
}

}  // namespace fireline::trino

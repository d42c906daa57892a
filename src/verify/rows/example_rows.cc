#include "verify/rows/example_rows.h"

#include <span>

#include "core/error.h"
#include "expr/logic.h"

namespace fireline {
namespace {

constexpr std::size_t kMostRulesWithRows = 20;

}  // namespace

Status ListExampleRows(const JudgedRows& judged, std::size_t examples, Report& report) {
  const Schema& schema = judged.rows->schema();
  RowQuery query{.limit = examples};
  std::vector<Field> fields;
  for (std::size_t column = 0; column < judged.own_columns; ++column) {
    query.columns.push_back(ColumnOf(schema, column, CellView::kTyped));
    fields.push_back({schema.columns[column].name, query.columns.back()->type});
  }
  const Type type = Type::Struct(std::move(fields));
  std::size_t listed = 0;
  for (const RowFault& fault : judged.faults) {
    if (fault.result->status != Verdict::kFail || ++listed > kMostRulesWithRows) continue;
    RuleResult& result = report.results[fault.result - report.results.data()];
    query.filter = And(judged.where, fault.fails);
    const Status read = judged.rows->Read(query, [&](std::span<const Value> row, std::int64_t) {
      result.example_rows.push_back(Value::Nested({row.begin(), row.end()}, type));
      return result.example_rows.size() < examples;
    });
    if (read) continue;
    if (read.error().kind == ErrorKind::kStopped) return read;
    report.notes.push_back("example rows could not be read: " + read.error().message);
    break;
  }
  return {};
}

}  // namespace fireline

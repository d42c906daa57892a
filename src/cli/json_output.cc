#include "cli/json_output.h"

#include <vector>

#include "cli/output.h"
#include "core/error.h"

namespace fireline::cli {

Result<ExitCode> PrintDocument(const Json& document, bool indented) {
  FIRELINE_TRY(WriteStandardOutput(
      document.dump(indented ? 2 : -1, ' ', false, Json::error_handler_t::replace) + '\n'));
  return kPassed;
}

bool IsTabular(RowFormat format) {
  return format != RowFormat::kJson && format != RowFormat::kJsonEachRow;
}

Result<ExitCode> PrintObjects(std::span<const Json> objects, std::span<const std::string> fields,
                              RowFormat format) {
  std::vector<ResultColumn> columns;
  for (const std::string& field : fields) columns.push_back({field, TypeId::kString});
  RowWriter writer({format}, WriteStandardOutput);
  const ResultSink sink = writer.Sink();
  FIRELINE_TRY(sink.on_columns(columns));
  for (const Json& object : objects) {
    std::vector<Value> row;
    for (const std::string& field : fields) {
      const Json& cell = MemberOf(object, field);
      row.push_back(cell.is_null() ? Value()
                                   : Value::String(TextIn(object, field).value_or(cell.dump())));
    }
    FIRELINE_TRY(sink.on_row(row));
  }
  FIRELINE_TRY(writer.Finish());
  return kPassed;
}

}  // namespace fireline::cli

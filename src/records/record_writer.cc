#include <array>
#include <utility>

#include "core/error.h"
#include "engines/local/rows/value_writer.h"
#include "records/issue.h"

namespace fireline::records {
namespace {

class ParquetRecordWriter final : public RecordWriter {
 public:
  explicit ParquetRecordWriter(std::unique_ptr<ValueWriter> rows) : rows_(std::move(rows)) {}

  Status Add(const Envelope& envelope, const Value& data, const Value& source) override {
    const Value flight = envelope.flight.empty() ? Value() : Value::String(envelope.flight);
    return rows_->Add(std::array{Value::Integer(envelope.features, TypeId::kInt), data, source,
                                 flight, IssuesValue(envelope.issues)});
  }

  Status Finish() override { return rows_->Finish(); }

 private:
  std::unique_ptr<ValueWriter> rows_;
};

}  // namespace

Result<std::unique_ptr<RecordWriter>> RecordWriter::Open(const std::string& folder,
                                                         const Type& data, const Type& source,
                                                         bool overwrite) {
  if (data.id() != TypeId::kStruct)
    return UsageError("a record's data must be a struct, not {}", data.ToString());
  const std::vector<Field> columns = {{"features", TypeId::kInt},
                                      {"data", data},
                                      {"source", source},
                                      {"flight", TypeId::kString},
                                      {"issues", IssuesType()}};
  return std::make_unique<ParquetRecordWriter>(
      FIRELINE_TRY(ValueWriter::Open(folder, columns, overwrite)));
}

}  // namespace fireline::records

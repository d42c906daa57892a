#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "engines/arrow/arrow_data.h"
#include "engines/arrow/arrow_values.h"
#include "engines/local/columnar/arrow_batches.h"
#include "engines/local/columnar/columnar_tables.h"
#include "engines/local/columnar/merged_table.h"

namespace fireline {
namespace {

constexpr std::int64_t kRowsOfMemorySegment = 1 << 18;

/// A caller's table, in slices that point into its own buffers.
class MemoryFile final : public ColumnarFile {
 public:
  explicit MemoryFile(const ArrowData& data) : schema_(data.schema) {
    for (const auto& field : schema_->fields())
      fields_.push_back({field->name(), TypeFromArrow(*field->type())});
    for (const auto& batch : data.batches) {
      for (std::int64_t offset = 0; offset < batch->num_rows();) {
        if (segments_.empty() || segments_.back().rows == kRowsOfMemorySegment) {
          segments_.push_back({.rows = 0});
          slices_.emplace_back();
        }
        Segment& segment = segments_.back();
        slices_.back().push_back(batch->Slice(offset, kRowsOfMemorySegment - *segment.rows));
        offset += slices_.back().back()->num_rows();
        segment.bytes = *segment.rows += slices_.back().back()->num_rows();
      }
    }
  }

  [[nodiscard]] const std::vector<Field>& fields() const override { return fields_; }
  [[nodiscard]] ArrowType StoredType(std::size_t field) const override {
    return schema_->field(static_cast<int>(field))->type();
  }
  [[nodiscard]] const std::vector<Segment>& segments() const override { return segments_; }

  [[nodiscard]] Result<std::unique_ptr<SegmentReader>> Open(
      std::size_t segment, std::span<FieldRead> reads) const override {
    std::vector<int> columns;
    for (const FieldRead& read : reads) columns.push_back(static_cast<int>(read.field));
    const auto next = [&slices = slices_[segment], place = 0UZ]() mutable {
      return place < slices.size() ? slices[place++] : nullptr;
    };
    return ReadRecordBatches(next, reads, std::move(columns));
  }

 private:
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<Field> fields_;
  std::vector<Segment> segments_;
  std::vector<arrow::RecordBatchVector> slices_;  ///< For each segment.
};

}  // namespace

Result<std::unique_ptr<Table>> OpenMemoryTable(const ArrowData& data, const std::string& name,
                                               const TableOptions& options) {
  return OpenMergedTable({name}, "Arrow", options, [&data](const std::string&) {
    return std::make_unique<MemoryFile>(data);
  });
}

}  // namespace fireline

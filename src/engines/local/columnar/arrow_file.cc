#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>

#include "core/text.h"
#include "engines/arrow/arrow_status.h"
#include "engines/arrow/arrow_values.h"
#include "engines/local/columnar/arrow_batches.h"
#include "engines/local/columnar/columnar_tables.h"
#include "engines/local/columnar/merged_table.h"
#include "engines/local/storage/storage.h"

namespace fireline {
namespace {

/// Begins the file format. A stream has no such mark.
constexpr std::string_view kIpcFileMagic = "ARROW1";
/// Record batches are grouped into segments of about this size, as each reads the footer anew.
constexpr std::int64_t kIpcSegmentBytes = 16 << 20;

using IpcBatches = std::function<arrow::Result<std::shared_ptr<arrow::RecordBatch>>()>;

/// The format has no checksums, and the library trusts offsets and codes until asked.
Status ValidateIpcBatch(const arrow::RecordBatch& batch, std::span<const int> columns,
                        bool show_cells) {
  if (batch.num_rows() < 0) return SourceError("a record batch has a negative length");
  FIRELINE_TRY(FromArrow(batch.Validate()));
  for (const int column : columns) {
    const Status valid = FromArrow(batch.column(column)->ValidateFull());
    if (valid) continue;
    return SourceError("column {} is corrupt{}", Quoted(batch.column_name(column)),
                       show_cells ? ": " + valid.error().message : "");
  }
  return {};
}

class IpcFile final : public ColumnarFile {
 public:
  static Result<std::unique_ptr<ColumnarFile>> Make(const std::string& path, bool show_cells) {
    auto file = std::make_unique<IpcFile>();
    file->path_ = path;
    file->show_cells_ = show_cells;
    FIRELINE_TRY(file->ReadOutline());
    return file;
  }

  [[nodiscard]] const std::vector<Field>& fields() const override { return fields_; }
  [[nodiscard]] ArrowType StoredType(std::size_t field) const override {
    return stored_types_[field];
  }
  [[nodiscard]] const std::vector<Segment>& segments() const override { return segments_; }

  [[nodiscard]] Result<std::unique_ptr<SegmentReader>> Open(
      std::size_t segment, std::span<FieldRead> reads) const override {
    arrow::ipc::IpcReadOptions options;
    options.use_threads = false;
    options.ensure_alignment = arrow::ipc::Alignment::kDataTypeSpecificAlignment;
    std::vector<int>& included = options.included_fields;
    for (const FieldRead& read : reads) included.push_back(read.field);
    // To the library an empty list means every field. It gives each once, in the file's order,
    // though a field may be read both as stored and as converted.
    if (included.empty() && !fields_.empty()) included.push_back(0);
    std::ranges::sort(included);
    included.erase(std::ranges::unique(included).begin(), included.end());
    std::vector<int> columns;
    for (const FieldRead& read : reads) {
      columns.push_back(std::ranges::lower_bound(included, static_cast<int>(read.field)) -
                        included.begin());
    }
    const IpcBatches batches = FIRELINE_TRY(OpenBatches(segment, options));
    const auto next = [batches, columns, this]() -> Result<std::shared_ptr<arrow::RecordBatch>> {
      auto batch = FIRELINE_TRY(FromArrow(batches()));
      if (batch) FIRELINE_TRY(ValidateIpcBatch(*batch, columns, show_cells_));
      return batch;
    };
    return ReadRecordBatches(next, reads, columns);
  }

 private:
  Status ReadOutline() {
    const auto input = FIRELINE_TRY(OpenInput(path_));
    const std::int64_t size = FIRELINE_TRY(FromArrow(input->GetSize()));
    const auto start = FIRELINE_TRY(FromArrow(input->Read(kIpcFileMagic.size())));
    FIRELINE_TRY(FromArrow(input->Seek(0)));
    is_stream_ = std::string_view(*start) != kIpcFileMagic;

    std::shared_ptr<arrow::Schema> schema;
    if (is_stream_) {
      // A stream can only be read from its start, since its dictionaries change on the way.
      schema = FIRELINE_TRY(FromArrow(arrow::ipc::RecordBatchStreamReader::Open(input)))->schema();
      segments_.push_back({.bytes = size});
    } else {
      const auto reader = FIRELINE_TRY(FromArrow(arrow::ipc::RecordBatchFileReader::Open(input)));
      schema = reader->schema();
      batches_ = reader->num_record_batches();
      const std::int64_t count = std::min(batches_, size / kIpcSegmentBytes + 1);
      if (count > 0) segments_.assign(count, {.bytes = size / count});
    }
    for (const auto& field : schema->fields()) {
      fields_.push_back({field->name(), TypeFromArrow(*field->type())});
      stored_types_.push_back(field->type());
    }
    return {};
  }

  [[nodiscard]] Result<IpcBatches> OpenBatches(std::size_t segment,
                                               const arrow::ipc::IpcReadOptions& options) const {
    const auto input = FIRELINE_TRY(OpenInput(path_));
    if (is_stream_) {
      auto stream =
          FIRELINE_TRY(FromArrow(arrow::ipc::RecordBatchStreamReader::Open(input, options)));
      return [stream] { return stream->Next(); };
    }
    auto file = FIRELINE_TRY(FromArrow(arrow::ipc::RecordBatchFileReader::Open(input, options)));
    const auto first_batch = [&](std::size_t index) {
      return static_cast<int>(batches_ * index / segments_.size());
    };
    return [file, next = first_batch(segment), end = first_batch(segment + 1)]() mutable {
      return next < end ? file->ReadRecordBatch(next++) : std::shared_ptr<arrow::RecordBatch>();
    };
  }

  std::string path_;
  bool show_cells_ = true;
  bool is_stream_ = false;
  std::int64_t batches_ = 0;
  std::vector<Field> fields_;
  std::vector<ArrowType> stored_types_;
  std::vector<Segment> segments_;
};

}  // namespace

Result<std::unique_ptr<Table>> OpenArrowTable(std::vector<std::string> paths,
                                              const TableOptions& options) {
  return OpenMergedTable(std::move(paths), "Arrow IPC", options,
                         [show_cells = options.show_cells](const std::string& path) {
                           return IpcFile::Make(path, show_cells);
                         });
}

}  // namespace fireline

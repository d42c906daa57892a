#include "report/rows/row_writer.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "report/rows/row_layouts.h"

namespace fireline {
namespace {

constexpr std::size_t kBytesPerWrite = 64 << 10;

}  // namespace

RowFormat RowFormatNamed(std::string_view name) {
  return static_cast<RowFormat>(std::ranges::find(kRowFormatNames, name) - kRowFormatNames.begin());
}

RowWriter::RowWriter(RowStyle style, Output output) : style_(style), output_(std::move(output)) {}

RowWriter::~RowWriter() = default;

ResultSink RowWriter::Sink() {
  const auto begin = [this](std::span<const ResultColumn> columns) -> Status {
    std::vector<Field> fields;
    for (const ResultColumn& column : columns) fields.push_back({column.name, column.type});
    layout_ = MakeRowLayout(style_, Type::Struct(std::move(fields)));
    layout_->Begin(pending_);
    return {};
  };
  const auto add = [this](std::span<const Value> row) -> Result<bool> {
    layout_->Add(row, pending_);
    do {
      if (pending_.size() >= kBytesPerWrite) FIRELINE_TRY(Flush());
    } while (layout_->Release(pending_));
    return true;
  };
  return {begin, add};
}

Status RowWriter::Finish() {
  layout_->End(pending_);
  while (layout_->Release(pending_)) {
    if (pending_.size() >= kBytesPerWrite) FIRELINE_TRY(Flush());
  }
  return Flush();
}

Status RowWriter::Flush() {
  const Status written = output_(pending_);
  pending_.clear();
  return written;
}

}  // namespace fireline

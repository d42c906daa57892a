#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engines/sql/session.h"

namespace fireline {

enum class RowFormat { kJsonEachRow, kJson, kCsv, kTsv, kTable };

/// In the order of `RowFormat`.
inline constexpr auto kRowFormatNames =
    std::to_array<std::string_view>({"jsoneachrow", "json", "csv", "tsv", "table"});

/// `name` is one of those.
RowFormat RowFormatNamed(std::string_view name);

struct RowStyle {
  RowFormat format = RowFormat::kJsonEachRow;
  bool python_booleans = false;  ///< `True` and `False` outside JSON, as scq prints them.
};

class RowLayout;

/// Prints a result as it arrives, in bounded memory, many whole rows at a time. A result that is
/// never finished loses its last rows, and whatever would close it.
class RowWriter {
 public:
  using Output = std::function<Status(std::string_view)>;

  RowWriter(RowStyle style, Output output);
  ~RowWriter();

  /// Must not outlive the writer.
  ResultSink Sink();
  /// Call it once the result is known to be whole.
  Status Finish();

 private:
  Status Flush();

  RowStyle style_;
  Output output_;
  std::unique_ptr<RowLayout> layout_;
  std::string pending_;
};

}  // namespace fireline

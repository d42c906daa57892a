#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/datetime_pattern.h"
#include "fireline/error.h"
#include "fireline/read_options.h"

namespace fireline::text {

/// The choices that a column's cells may leave open.
struct Spelling {
  std::optional<char> decimal;
  std::optional<bool> day_first;
};

/// What the options say about the meaning of cells, checked and ready for use. Thread-safe.
class CellRules {
 public:
  /// `read` holds the options in use, with the format's defaults filled in.
  static Result<CellRules> Make(ReadOptions read);

  [[nodiscard]] const ReadOptions& read() const { return read_; }
  [[nodiscard]] const Spelling& pinned_spelling() const { return spelling_; }
  [[nodiscard]] const std::optional<DatetimePattern>& date_pattern() const { return pattern_; }
  /// Whether the pattern is like `yyyyMMdd`, so that a number may be a date too.
  [[nodiscard]] bool dates_look_like_numbers() const { return dates_look_like_numbers_; }
  [[nodiscard]] std::optional<Type> PinnedType(std::string_view column) const;

  /// `text` is not empty.
  [[nodiscard]] bool IsNullWord(std::string_view text) const {
    return null_initials_[static_cast<unsigned char>(text.front())] && IsAmongNullWords(text);
  }

 private:
  [[nodiscard]] bool IsAmongNullWords(std::string_view text) const;

  ReadOptions read_;
  Spelling spelling_;
  std::optional<DatetimePattern> pattern_;
  bool dates_look_like_numbers_ = false;
  std::bitset<256> null_initials_;
};

}  // namespace fireline::text

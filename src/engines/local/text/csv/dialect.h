#pragma once

#include <cstddef>
#include <string_view>

namespace fireline::text {

struct Dialect {
  char delimiter = ',';
  char quote = '"';  ///< '\0' when cells are never quoted.
  /// Whether to try `\"` for a quote within quotes, as Spark writes it, before `""`.
  bool prefers_backslash = false;

  [[nodiscard]] bool IsQuote(char c) const { return c == quote && quote != '\0'; }
  /// What may pad a cell.
  [[nodiscard]] bool IsBlank(char c) const { return (c == ' ' || c == '\t') && c != delimiter; }

  bool operator==(const Dialect&) const = default;
};

/// What became of a quote at the start of a cell.
struct QuotedCell {
  enum Outcome {
    kClosed,
    kUnclosed,  ///< The next quote that is not escaped does not end a cell.
    kCutShort,  ///< The text ends too soon to tell.
  };

  Outcome outcome = kClosed;
  const char* closing_quote = nullptr;
  const char* end = nullptr;  ///< The delimiter or line end after the cell.
  bool has_escapes = false;
  bool uses_backslash = false;
};

/// Follows the quote at `opening`. The cutter and the tokenizer both ask here, and so agree on
/// where rows end: a quote that is not closed is an ordinary character. Both ways to
/// escape are tried, though not while text that may follow could still bear out the first.
QuotedCell ScanQuotedCell(const char* opening, const char* text_end, bool more_may_follow,
                          const Dialect& dialect);

/// The size of the whole rows at the start of a text that begins with a row. It looks only at
/// quotes, which keeps short the one part of a scan that is not parallel.
std::size_t WholeRowsSize(std::string_view text, const Dialect& dialect);

}  // namespace fireline::text

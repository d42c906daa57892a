#include "engines/local/text/csv/dialect.h"

#include <algorithm>

#include "core/utf8.h"
#include "engines/local/text/input/lines.h"

namespace fireline::text {
namespace {

/// `end` if there is none.
const char* FindByte(const char* from, const char* end, char byte) {
  const char* found = std::char_traits<char>::find(from, end - from, byte);
  return found == nullptr ? end : found;
}

QuotedCell ScanWithEscape(const char* opening, const char* text_end, const Dialect& dialect,
                          bool backslash) {
  QuotedCell cell{.uses_backslash = backslash};
  const char* next = opening + 1;
  for (;; next += 2, cell.has_escapes = true) {
    next = backslash ? std::find_if(next, text_end,
                                    [&](char c) { return c == dialect.quote || c == '\\'; })
                     : FindByte(next, text_end, dialect.quote);
    if (text_end - next < 2) return {QuotedCell::kCutShort};
    if (*next == dialect.quote && next[1] != dialect.quote) break;
  }
  cell.closing_quote = next++;
  while (next != text_end && dialect.IsBlank(*next)) ++next;
  if (next == text_end) return {QuotedCell::kCutShort};
  if (*next != dialect.delimiter && !IsLineEnd(*next)) return {QuotedCell::kUnclosed};
  cell.end = next;
  return cell;
}

bool StartsCell(const char* quote, const char* text_start, const Dialect& dialect) {
  while (quote != text_start && dialect.IsBlank(quote[-1])) --quote;
  std::string_view before(text_start, quote);
  if (before.ends_with(dialect.delimiter)) return true;
  if (before.ends_with(kByteOrderMark)) before.remove_suffix(kByteOrderMark.size());
  return before.empty() || IsLineEnd(before.back());
}

}  // namespace

QuotedCell ScanQuotedCell(const char* opening, const char* text_end, bool more_may_follow,
                          const Dialect& dialect) {
  const QuotedCell cell = ScanWithEscape(opening, text_end, dialect, dialect.prefers_backslash);
  if (cell.outcome == QuotedCell::kClosed) return cell;
  if (cell.outcome == QuotedCell::kCutShort && more_may_follow) return cell;
  return ScanWithEscape(opening, text_end, dialect, !dialect.prefers_backslash);
}

std::size_t WholeRowsSize(std::string_view text, const Dialect& dialect) {
  text = text.substr(0, WholeLinesSize(text));
  if (dialect.quote == '\0') return text.size();
  const char* const start = text.data();
  const char* const end = start + text.size();

  const char* row_start = start;
  for (const char* next = start;;) {
    const char* quote = FindByte(next, end, dialect.quote);
    while (quote != end && !StartsCell(quote, start, dialect)) {
      quote = FindByte(quote + 1, end, dialect.quote);
    }
    if (quote == end) return text.size();

    const char* line_start = quote;
    while (line_start != next && !IsLineEnd(line_start[-1])) --line_start;
    if (line_start != next) row_start = line_start;

    const QuotedCell cell = ScanQuotedCell(quote, end, /*more_may_follow=*/true, dialect);
    if (cell.outcome == QuotedCell::kCutShort) return row_start - start;
    next = cell.outcome == QuotedCell::kClosed ? cell.end : quote + 1;
  }
}

}  // namespace fireline::text

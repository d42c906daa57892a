#include "engines/local/text/csv/tokenizer.h"

#include <algorithm>
#include <bit>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/utf8.h"
#include "engines/local/text/input/lines.h"

namespace fireline::text {
namespace {

constexpr int kWindowBytes = 64;
static_assert(kWindowBytes <= kBlockPadding);

/// A bit for each delimiter, CR and LF among the bytes of a window.
std::uint64_t SeparatorBits(const char* window, char delimiter) {
  std::uint64_t bits = 0;
#ifdef __SSE2__
  for (int i = 0; i < kWindowBytes; i += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(window + i));
    const auto equal = [&](char c) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)); };
    const int found = _mm_movemask_epi8(equal(delimiter) | equal('\n') | equal('\r'));
    bits |= static_cast<std::uint64_t>(found) << i;
  }
#else
  for (int i = 0; i < kWindowBytes; ++i) {
    bits |= std::uint64_t{window[i] == delimiter || IsLineEnd(window[i])} << i;
  }
#endif
  return bits;
}

Cell BareCell(const char* start, const char* stop, const Dialect& dialect) {
  while (stop != start && stop[-1] <= ' ' && dialect.IsBlank(stop[-1])) --stop;
  return {stop == start ? Cell::kMissing : Cell::kBare, {start, stop}};
}

}  // namespace

bool Record::IsEmpty() const {
  if (cells.size() == 1) return cells.front().kind() == Cell::kMissing;
  return std::ranges::all_of(cells, [](const Cell& cell) { return cell.text().empty(); });
}

Tokenizer::Tokenizer(const Block& block, Dialect dialect)
    : dialect_(dialect),
      next_(block.text.data()),
      end_(next_ + block.text.size()),
      line_(block.first_line),
      window_(next_),
      separators_(AtEnd() ? 0 : SeparatorBits(window_, dialect.delimiter)),
      cells_(kWindowBytes) {}

inline const char* Tokenizer::TakeSeparator() {
  // A block ends with a line end, so this stops within it.
  while (separators_ == 0) {
    window_ += kWindowBytes;
    separators_ = SeparatorBits(window_, dialect_.delimiter);
  }
  const char* separator = window_ + std::countr_zero(separators_);
  separators_ &= separators_ - 1;
  return separator;
}

Record Tokenizer::Next() {
  Record record{.line = line_};
  const Dialect dialect = dialect_;  // A copy, which the stores below cannot be thought to change.
  // Files that were joined with `cat` have a mark each.
  next_ = end_ - WithoutByteOrderMark({next_, end_}).size();
  const char* start = next_;
  const char* stop = nullptr;
  std::size_t count = 0;
  do {
    if (count == cells_.size()) [[unlikely]] {
      if (count == kMaxCells) --count;
      cells_.resize(std::min(2 * cells_.size(), kMaxCells));
    }
    Cell& cell = cells_[count++];
    if (*start == dialect.quote || *start == ' ' || *start == '\t') {
      stop = ReadUnusualCell(start, cell, record);
    } else {
      stop = TakeSeparator();
      cell = BareCell(start, stop, dialect);
    }
    start = stop + 1;
  } while (*stop == dialect.delimiter);

  if (*stop == '\r' && start != end_ && *start == '\n') start = TakeSeparator() + 1;
  record.text = {next_, stop};
  next_ = start;
  ++line_;
  record.cells = std::span(cells_).first(count);
  return record;
}

const char* Tokenizer::ReadUnusualCell(const char* start, Cell& cell, Record& record) {
  while (dialect_.IsBlank(*start)) ++start;
  const char* stop = TakeSeparator();
  if (dialect_.IsQuote(*start)) {
    const QuotedCell quoted = ScanQuotedCell(start, end_, /*more_may_follow=*/false, dialect_);
    if (quoted.outcome == QuotedCell::kClosed) {
      for (; stop != quoted.end; stop = TakeSeparator()) {
        if (*stop == '\n' || (*stop == '\r' && stop[1] != '\n')) ++line_;
      }
      const std::string_view text(start + 1, quoted.closing_quote);
      cell = {Cell::kQuoted, quoted.has_escapes ? Unescape(text, quoted.uses_backslash) : text};
      return stop;
    }
    record.has_unclosed_quote = true;
  }
  cell = BareCell(start, stop, dialect_);
  return stop;
}

std::string_view Tokenizer::Unescape(std::string_view text, bool backslash) {
  const std::span<char> plain = unescaped_.Allocate(text.size());
  const auto is_special = [&](char c) { return c == dialect_.quote || (backslash && c == '\\'); };
  std::size_t size = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_special(text[i]) && i + 1 < text.size() && is_special(text[i + 1])) ++i;
    plain[size++] = text[i];
  }
  return {plain.data(), size};
}

}  // namespace fireline::text

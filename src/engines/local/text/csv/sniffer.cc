#include "engines/local/text/csv/sniffer.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>

#include <sys/mman.h>

#include "core/error.h"
#include "engines/local/text/input/lines.h"

namespace fireline::text {
namespace {

/// The sniffer's time grows with its input, and a dialect shows in the first lines.
constexpr std::size_t kSniffedBytes = 16 << 10;
constexpr std::string_view kCommonDelimiters = ",;\t|";

using MemoryFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// DuckDB reads only from a path, and refuses mixed line ends.
Result<MemoryFile> WriteFirstLines(std::string_view sample) {
  std::string lines;
  while (!sample.empty() && lines.size() < kSniffedBytes) {
    lines.append(TakeLine(sample)).push_back('\n');
  }
  MemoryFile file(fdopen(memfd_create("sample.csv", MFD_CLOEXEC), "w"), std::fclose);
  if (!file || std::fwrite(lines.data(), 1, lines.size(), file.get()) != lines.size() ||
      std::fflush(file.get()) != 0) {
    return SourceError("cannot hold a sample in memory to find its dialect; set --delimiter");
  }
  return file;
}

bool HasSingleQuotedCell(std::string_view sample, char delimiter) {
  return sample.starts_with('\'') || sample.contains(std::string{delimiter, '\''});
}

bool NamesHoldDelimiters(const Layout& layout) {
  return std::ranges::any_of(layout.names, [](const std::string& name) {
    return name.find_first_of(kCommonDelimiters) != std::string::npos;
  });
}

bool PlainlySuits(const Layout& layout, std::string_view sample, const ReadOptions& read) {
  if (layout.ragged_rows + layout.unclosed_quotes > 0 || sample.contains("\\\"")) return false;
  if (!read.quote && !sample.contains(layout.dialect.quote) &&
      HasSingleQuotedCell(sample, layout.dialect.delimiter)) {
    return false;
  }
  if (read.delimiter) return true;
  if (layout.names.size() == 1) return sample.find_first_of(kCommonDelimiters) == sample.npos;
  // Without a header to go by, `1,5;2,5` may be three cells or two.
  const bool is_whole_table = layout.has_header && layout.title_lines.empty();
  return is_whole_table && !NamesHoldDelimiters(layout);
}

/// The sniffer settles on whatever parses, so its suggestions are held against the sample.
bool SuitsBetter(const Layout& candidate, const Layout& best) {
  const auto faults = [](const Layout& layout) {
    return layout.ragged_rows + layout.unclosed_quotes;
  };
  if (candidate.dialect.delimiter == best.dialect.delimiter) {
    // Apostrophes that happen to pair up must not join rows.
    const bool joins_rows = candidate.dialect.quote != best.dialect.quote &&
                            candidate.sampled_rows < best.sampled_rows && faults(best) == 0;
    return !joins_rows && faults(candidate) <= faults(best);
  }
  if (candidate.names.size() < 2) return false;
  if (best.names.size() < 2) return candidate.has_header || faults(candidate) == 0;
  if (faults(candidate) != faults(best)) return faults(candidate) < faults(best);
  if (candidate.share_of_words != best.share_of_words)
    return candidate.share_of_words < best.share_of_words;
  // `Apfel;1,5` has a number either way, while `ann,red;blue` has none to hold the comma.
  if (candidate.names.size() == best.names.size())
    return best.dialect.delimiter == ',' && candidate.share_of_words < 1;
  return candidate.names.size() > best.names.size();
}

}  // namespace

Result<Layout> Sniffer::Sniff(const Block& sample, Dialect expected, const CellRules& rules) {
  Layout best = FindLayout(sample, expected, rules);
  if (best.names.empty() || PlainlySuits(best, sample.text, rules.read())) return best;
  std::vector<Dialect> dialects = FIRELINE_TRY(Suggest(sample.text, rules.read()));
  // The sniffer knows no decimal commas, and takes them for delimiters wherever they line up.
  if (!rules.read().delimiter && !std::ranges::contains(dialects, ';', &Dialect::delimiter)) {
    dialects.push_back({.delimiter = ';', .quote = expected.quote});
  }
  for (const Dialect& dialect : dialects) {
    Layout candidate = FindLayout(sample, dialect, rules);
    if (SuitsBetter(candidate, best)) best = std::move(candidate);
  }
  return best;
}

Result<std::vector<Dialect>> Sniffer::Suggest(std::string_view sample, const ReadOptions& read) {
  const std::scoped_lock lock(mutex_);
  if (!duckdb_) duckdb_ = FIRELINE_TRY(DuckDbConnection::Open());
  const MemoryFile file = FIRELINE_TRY(WriteFirstLines(sample));
  const std::string pinned =
      read.delimiter ? ", delim = " + QuoteDuckDbString({&*read.delimiter, 1}) : "";

  // The first way sees past titles and the second past ragged rows. The later wins a tie.
  std::vector<Dialect> dialects;
  for (const std::string_view way : {"null_padding = true", "ignore_errors = true"}) {
    const auto rows = duckdb_->Query(
        fmt::format("SELECT Delimiter, Quote, Escape FROM sniff_csv('/proc/self/fd/{}', "
                    "all_varchar = true, comment = '', {}{})",
                    fileno(file.get()), way, pinned));
    if (!rows || rows->empty()) continue;  // It fails when it finds no dialect.
    const auto character = [&](std::size_t column, char otherwise) {
      const Value& found = rows->front()[column];
      return !found.is_null() && found.string().size() == 1 ? found.string().front() : otherwise;
    };
    // A sample without quotes says nothing about the rest of the file.
    dialects.push_back({.delimiter = character(0, ','),
                        .quote = read.quote.value_or(character(1, '"')),
                        .prefers_backslash = character(2, '"') == '\\'});
  }
  return dialects;
}

}  // namespace fireline::text

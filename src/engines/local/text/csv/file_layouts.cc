#include "engines/local/text/csv/file_layouts.h"

#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "engines/local/incremental/file_memory.h"
#include "engines/local/text/csv/sniffer.h"
#include "engines/local/text/input/lines.h"

namespace fireline::text {
namespace {

Result<Dialect> ExpectedDialect(const ReadOptions& read) {
  const Dialect dialect{.delimiter = read.delimiter.value_or(read.format == "tsv" ? '\t' : ','),
                        .quote = read.quote.value_or('"')};
  const auto is_usable = [](char c) {
    return static_cast<unsigned char>(c) < 128 && !IsLineEnd(c);
  };
  if (!is_usable(dialect.delimiter) || !is_usable(dialect.quote) ||
      dialect.delimiter == dialect.quote || dialect.IsBlank(dialect.quote)) {
    return UsageError("the delimiter and the quote must be two ASCII characters, not line ends");
  }
  if (read.skip.value_or(0) < 0) return UsageError("the number of lines to skip is negative");
  return dialect;
}

/// Removes the line by which Excel is told the delimiter, `sep=;`, and returns that delimiter.
std::optional<char> TakeSepLine(Block& sample) {
  std::string_view rest = sample.text;
  std::string_view line = TakeLine(rest);
  if (line.starts_with('"') && line.ends_with('"')) line = line.substr(1, line.size() - 2);
  if (line.size() != 5 || !EqualsIgnoreCase(line.substr(0, 4), "sep=")) return std::nullopt;
  sample.text = rest;
  ++sample.first_line;
  return line.back();
}

Result<Layout> FindFileLayout(const std::string& path, ReadOptions read, Dialect expected,
                              Sniffer& sniffer) {
  const auto cutter = [&](std::string_view text) { return WholeRowsSize(text, expected); };
  BlockReader reader = FIRELINE_TRY(BlockReader::Open(path, read.encoding, cutter));
  FIRELINE_TRY(reader.SkipLines(read.skip.value_or(0)));
  for (;;) {
    Block sample = FIRELINE_TRY(reader.Next(kSampleBytes));
    FIRELINE_TRY(RequireUtf8(sample, path));
    if (const std::optional<char> sep = TakeSepLine(sample); sep && !read.delimiter) {
      read.delimiter = expected.delimiter = *sep;
    }
    const CellRules rules = FIRELINE_TRY(CellRules::Make(read));
    Layout layout = FIRELINE_TRY(sniffer.Sniff(sample, expected, rules));
    if (!layout.names.empty() || sample.is_last) return layout;
  }
}

}  // namespace

Result<std::vector<Layout>> FindFileLayouts(std::span<const std::string> paths,
                                            const ReadOptions& read, const TableOptions& options) {
  Sniffer sniffer;
  const auto layout_of = [&](const std::string& path, const ReadOptions& given, Dialect likely) {
    const Digest question = DigestOf(std::string("layout"), given, likely.delimiter, likely.quote,
                                     likely.prefers_backslash);
    return RecallOrFind<Layout>(options.memory, path, question,
                                [&] { return FindFileLayout(path, given, likely, sniffer); });
  };
  Dialect expected = FIRELINE_TRY(ExpectedDialect(read));
  std::vector<Layout> layouts;
  while (layouts.size() < paths.size() && (layouts.empty() || layouts.back().names.empty())) {
    layouts.push_back(FIRELINE_TRY(layout_of(paths[layouts.size()], read, expected)));
  }
  if (layouts.size() == paths.size()) return layouts;

  // A first row that happens to hold only words must not be lost as a header.
  ReadOptions like_first = read;
  if (!layouts.back().has_header) like_first.header = false;
  expected = layouts.back().dialect;
  const std::span<const std::string> others = paths.subspan(layouts.size());
  std::vector<Result<Layout>> found(others.size());
  ParallelFor(others.size(), options.threads,
              [&](std::size_t i) { found[i] = layout_of(others[i], like_first, expected); });
  for (Result<Layout>& layout : found) layouts.push_back(FIRELINE_TRY(std::move(layout)));
  return layouts;
}

}  // namespace fireline::text

#include "engines/local/text/json/json_format.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "core/utf8.h"
#include "engines/local/incremental/file_memory.h"
#include "engines/local/text/input/lines.h"
#include "engines/local/text/json/json_cells.h"
#include "engines/local/text/json/json_records.h"

namespace fireline::text {
namespace {

constexpr std::size_t kFramingBytes = 4096;
constexpr std::size_t kSampledJsonFiles = 4;

/// Gathers a block's rows into batches. A row that is no object is a row of nulls.
class JsonBatcher {
 public:
  /// `whole_file_size` is without the space around it, and 0 unless the block is a whole file.
  JsonBatcher(const ColumnFilter& wanted, std::size_t whole_file_size, IncidentLog& log,
              const CellSink& sink)
      : splitter_(arena_),
        transposer_(wanted),
        whole_file_size_(whole_file_size),
        log_(log),
        sink_(sink) {}

  Status Add(std::string_view text, Place place) {
    const auto members = text.starts_with('{') || text.starts_with('[')
                             ? splitter_.Split(text)
                             : std::unexpected(JsonFault::kInvalid);
    std::optional<Incident> fault;
    if (!members || !text.starts_with('{')) {
      fault = FaultOf(text, members.has_value(), members.error_or(JsonFault::kInvalid));
      log_.Add(*fault, place);
    } else if (members->size() > kMaxTextColumns) {
      return TooManyColumns();
    } else if (const auto repeated = transposer_.SetRow(rows_.lines.size(), *members)) {
      fault = Incident::kRepeatedKey;
      log_.Add(*fault, place, Quoted(*repeated));
    }
    if (transposer_.key_count() > kMaxTextColumns) return TooManyColumns();
    if (text.size() == whole_file_size_ && !fault && WrapsRows(*members))
      log_.Add(Incident::kWrappedRows, place);
    rows_.Add(place.line, text, fault);
    const bool is_full = rows_.lines.size() == kBatchRows ||
                         rows_.lines.size() * transposer_.key_count() >= kMaxBatchCells;
    return is_full ? Flush() : Status{};
  }

  Status Flush() {
    if (rows_.lines.empty()) return {};
    for (NamedCells& column : transposer_.columns()) column.cells.resize(rows_.lines.size());
    FIRELINE_TRY(sink_(rows_, transposer_.columns()));
    for (NamedCells& column : transposer_.columns()) column.cells.clear();
    rows_.Clear();
    return {};
  }

 private:
  /// As `{"data": [...]}` does, or a data frame that is saved by columns.
  static bool WrapsRows(std::span<const JsonMember> members) {
    return !members.empty() && std::ranges::all_of(members, [](const JsonMember& member) {
      return member.cell.text().starts_with('[') || member.cell.text().starts_with('{');
    });
  }

  static Incident FaultOf(std::string_view text, bool is_array, JsonFault fault) {
    if (fault == JsonFault::kTooDeep) return Incident::kNestedTooDeeply;
    const bool is_string = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
    return is_array || is_string || IsJsonLiteral(text) ? Incident::kNotAnObject
                                                        : Incident::kInvalidJson;
  }

  TextArena arena_;
  JsonSplitter splitter_;
  ObjectTransposer transposer_;
  TextRows rows_;
  std::size_t whole_file_size_;
  IncidentLog& log_;
  const CellSink& sink_;
};

class JsonFormat final : public TextFormat {
 public:
  JsonFormat(std::vector<std::string> paths, ReadOptions read, std::vector<JsonFraming> framings,
             std::vector<std::size_t> sampled_files)
      : paths_(std::move(paths)),
        read_(std::move(read)),
        framings_(std::move(framings)),
        sampled_files_(std::move(sampled_files)) {}

  [[nodiscard]] const std::vector<std::string>& paths() const override { return paths_; }
  [[nodiscard]] ReadOptions read() const override { return read_; }
  [[nodiscard]] std::optional<std::vector<std::string>> ListedColumns() const override {
    return std::nullopt;
  }
  [[nodiscard]] std::vector<std::size_t> FilesToSample() const override { return sampled_files_; }

  [[nodiscard]] std::string HowRead(std::size_t /*file*/) const override { return Seal(read_); }

  Result<BlockReader> OpenRows(std::size_t file, IncidentLog& /*log*/) const override {
    const auto cutter =
        framings_[file] == JsonFraming::kLines ? WholeLinesSize : WholeJsonValuesSize;
    BlockReader reader = FIRELINE_TRY(BlockReader::Open(paths_[file], read_.encoding, cutter));
    FIRELINE_TRY(reader.SkipLines(read_.skip.value_or(0)));
    return reader;
  }

  Status SplitRows(const Block& block, std::size_t file, const ColumnFilter& wanted,
                   IncidentLog& log, const CellSink& sink) const override {
    const bool is_whole_file = block.first_line == 1 && block.is_last;
    JsonBatcher batcher(wanted, is_whole_file ? TrimJsonSpace(block.text).size() : 0, log, sink);
    Place place{file, block.first_line};
    std::string_view rest = block.text;
    if (framings_[file] == JsonFraming::kLines) {
      for (; !rest.empty(); ++place.line) {
        // Files that were joined with `cat` have a mark each.
        const std::string_view line = TrimJsonSpace(WithoutByteOrderMark(TakeLine(rest)));
        if (line.empty()) log.Add(Incident::kEmptyRow, place);
        if (!line.empty()) FIRELINE_TRY(batcher.Add(line, place));
      }
      return batcher.Flush();
    }

    auto counted = rest.begin();
    for (std::string_view value; !(value = TakeJsonValue(rest)).empty(); counted = value.begin()) {
      place.line += CountLineEnds({counted, value.begin()});
      FIRELINE_TRY(batcher.Add(TrimJsonSpace(value), place));
    }
    if (framings_[file] == JsonFraming::kArray && block.is_last &&
        !TrimJsonSpace(block.text).ends_with(']')) {
      log.Add(Incident::kUnclosedArray, {file, block.first_line + CountLineEnds(block.text) - 1});
    }
    return batcher.Flush();
  }

 private:
  std::vector<std::string> paths_;
  ReadOptions read_;
  std::vector<JsonFraming> framings_;
  std::vector<std::size_t> sampled_files_;
};

/// No value for a file with nothing in it.
Result<std::optional<JsonFraming>> FindFileFraming(const std::string& path,
                                                   const ReadOptions& read) {
  const auto anywhere = [](std::string_view text) { return text.size(); };
  BlockReader reader = FIRELINE_TRY(BlockReader::Open(path, read.encoding, anywhere));
  FIRELINE_TRY(reader.SkipLines(read.skip.value_or(0)));
  const Block start = FIRELINE_TRY(reader.Next(kFramingBytes));
  if (start.text.empty()) return std::nullopt;
  return FindJsonFraming(start.text);
}

}  // namespace

Result<std::unique_ptr<TextFormat>> OpenJsonFormat(std::vector<std::string> paths,
                                                   const TableOptions& options) {
  const ReadOptions& given = options.read;
  ReadOptions read{.format = "jsonl",
                   .skip = given.skip,
                   .encoding = given.encoding,
                   .decimal = '.',
                   .date_format = given.date_format,
                   .nulls = given.nulls,
                   .types = given.types};
  std::vector<Result<std::optional<JsonFraming>>> found(paths.size());
  const Digest question = DigestOf(std::string("framing"), read);
  ParallelFor(paths.size(), options.threads, [&](std::size_t file) {
    found[file] = RecallOrFind<std::optional<JsonFraming>>(
        options.memory, paths[file], question, [&] { return FindFileFraming(paths[file], read); });
  });

  std::vector<JsonFraming> framings;
  std::vector<std::size_t> sampled_files;
  for (const auto& result : found) {
    const std::optional<JsonFraming> framing = FIRELINE_TRY(result);
    if (framing && sampled_files.size() < kSampledJsonFiles)
      sampled_files.push_back(framings.size());
    framings.push_back(framing.value_or(JsonFraming::kLines));
  }
  return std::make_unique<JsonFormat>(std::move(paths), std::move(read), std::move(framings),
                                      std::move(sampled_files));
}

}  // namespace fireline::text

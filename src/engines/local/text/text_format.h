#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/column/batch.h"
#include "engines/local/text/cells/cell.h"
#include "engines/local/text/incidents.h"
#include "engines/local/text/input/block_reader.h"
#include "fireline/read_options.h"

namespace fireline::text {

inline constexpr std::size_t kMaxTextColumns = 20'000;
/// A batch of a very wide table has fewer rows, so that it holds about this many cells at most.
inline constexpr std::size_t kMaxBatchCells = std::size_t{1} << 20;

inline std::unexpected<Error> TooManyColumns() {
  return SourceError("the source has more than the limit of {} columns",
                     WithCommas(kMaxTextColumns));
}

/// The rows of one batch.
struct TextRows {
  std::vector<std::int64_t> lines;  ///< On which each starts.
  std::vector<RowText> texts;

  void Add(std::int64_t line, std::string_view text, std::optional<Incident> fault) {
    lines.push_back(line);
    texts.push_back({text, fault ? WordsFor(*fault) : std::string_view()});
  }
  void Clear() {
    lines.clear();
    texts.clear();
  }
};

/// Takes a batch of rows, and the wanted columns that they have.
using CellSink = std::function<Status(const TextRows& rows, std::span<const NamedCells> columns)>;
using ColumnFilter = std::function<bool(const std::string& name)>;

/// The syntax of a table's text files: where rows and cells begin and end. What the cells mean is
/// the same for every format. Thread-safe.
class TextFormat {
 public:
  virtual ~TextFormat() = default;

  [[nodiscard]] virtual const std::vector<std::string>& paths() const = 0;
  /// The options in use: those given, those found, and the format's defaults.
  [[nodiscard]] virtual ReadOptions read() const = 0;
  /// All the columns, in a format that lists them ahead of the rows.
  [[nodiscard]] virtual std::optional<std::vector<std::string>> ListedColumns() const = 0;
  /// The files from whose first rows the types are to be guessed.
  [[nodiscard]] virtual std::vector<std::size_t> FilesToSample() const = 0;
  /// The options in use, and whatever else decides how a file is split.
  [[nodiscard]] virtual std::string HowRead(std::size_t file) const = 0;

  /// Opens a file at its first row, and logs what lies above it.
  virtual Result<BlockReader> OpenRows(std::size_t file, IncidentLog& log) const = 0;
  /// Hands a block's rows to `sink`, in batches.
  virtual Status SplitRows(const Block& block, std::size_t file, const ColumnFilter& wanted,
                           IncidentLog& log, const CellSink& sink) const = 0;
};

}  // namespace fireline::text

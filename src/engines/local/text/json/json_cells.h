#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engines/local/column/column.h"
#include "engines/local/column/text_arena.h"
#include "engines/local/text/cells/cell.h"
#include "engines/local/text/json/json_splitter.h"

namespace fireline::text {

/// Turns objects into columns of cells, one for each wanted key in order of first appearance.
class ObjectTransposer {
 public:
  explicit ObjectTransposer(std::function<bool(const std::string&)> wanted);

  /// Sets the cells of a row. Of a key that the object repeats, which is returned, the last value
  /// is kept.
  std::optional<std::string_view> SetRow(std::size_t row, std::span<const JsonMember> members);

  /// How many keys there have been, wanted or not.
  [[nodiscard]] std::size_t key_count() const { return keys_.size(); }
  /// Each ends with the last row that has its key.
  std::vector<NamedCells>& columns() { return columns_; }

 private:
  struct Key {
    std::string name;
    std::optional<std::size_t> column;
    std::int64_t last_object = 0;
  };

  std::size_t IndexOf(std::string_view key, std::size_t likely);

  std::function<bool(const std::string&)> wanted_;
  std::vector<Key> keys_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::vector<NamedCells> columns_;
  std::int64_t objects_ = 0;
};

/// The fields of the objects among `cells`, as `ObjectTransposer::columns` gives them. No value
/// if there are more than `max_fields`.
std::optional<std::vector<NamedCells>> SplitObjects(std::span<const Cell> cells,
                                                    std::size_t max_fields, TextArena& arena);

/// The elements of the arrays among some cells, end to end.
struct ArrayItems {
  std::vector<Cell> items;
  std::vector<ItemRange> ranges;  ///< One for each cell.
};

ArrayItems SplitArrays(std::span<const Cell> cells, TextArena& arena);

}  // namespace fireline::text

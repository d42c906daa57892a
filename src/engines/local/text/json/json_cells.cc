#include "engines/local/text/json/json_cells.h"

#include <utility>

namespace fireline::text {
namespace {

/// The members of a cell of this kind. It is valid JSON, since its whole row was checked.
std::span<const JsonMember> MembersOf(const Cell& cell, Cell::Kind kind, JsonSplitter& splitter) {
  if (cell.kind() != kind) return {};
  return splitter.Split(cell.text()).value_or(std::span<const JsonMember>());
}

}  // namespace

ObjectTransposer::ObjectTransposer(std::function<bool(const std::string&)> wanted)
    : wanted_(std::move(wanted)) {}

std::size_t ObjectTransposer::IndexOf(std::string_view key, std::size_t likely) {
  if (likely < keys_.size() && keys_[likely].name == key) return likely;
  const auto [entry, is_new] = indices_.try_emplace(std::string(key), keys_.size());
  if (is_new) {
    Key& added = keys_.emplace_back(entry->first);
    if (wanted_(added.name)) {
      added.column = columns_.size();
      columns_.push_back({added.name});
    }
  }
  return entry->second;
}

std::optional<std::string_view> ObjectTransposer::SetRow(std::size_t row,
                                                         std::span<const JsonMember> members) {
  ++objects_;
  std::optional<std::string_view> repeated;
  // Most objects have their keys in the same order, which saves hashing them.
  std::size_t likely = 0;
  for (const JsonMember& member : members) {
    const std::size_t index = IndexOf(member.key, likely);
    likely = index + 1;
    Key& key = keys_[index];
    if (std::exchange(key.last_object, objects_) == objects_) repeated = member.key;
    if (!key.column) continue;
    std::vector<Cell>& cells = columns_[*key.column].cells;
    cells.resize(row);
    cells.push_back(member.cell);
  }
  return repeated;
}

std::optional<std::vector<NamedCells>> SplitObjects(std::span<const Cell> cells,
                                                    std::size_t max_fields, TextArena& arena) {
  JsonSplitter splitter(arena);
  ObjectTransposer transposer([](const std::string&) { return true; });
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::span<const JsonMember> members = MembersOf(cells[row], Cell::kObject, splitter);
    if (members.size() > max_fields) return std::nullopt;
    transposer.SetRow(row, members);
    if (transposer.key_count() > max_fields) return std::nullopt;
  }
  return std::move(transposer.columns());
}

ArrayItems SplitArrays(std::span<const Cell> cells, TextArena& arena) {
  JsonSplitter splitter(arena);
  ArrayItems split;
  for (const Cell& cell : cells) {
    const std::span<const JsonMember> members = MembersOf(cell, Cell::kArray, splitter);
    split.ranges.push_back({static_cast<std::uint32_t>(split.items.size()),
                            static_cast<std::uint32_t>(members.size())});
    for (const JsonMember& member : members) split.items.push_back(member.cell);
  }
  return split;
}

}  // namespace fireline::text

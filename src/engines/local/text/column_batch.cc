#include "engines/local/text/column_batch.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "engines/local/column/text_arena.h"
#include "engines/local/text/cells/conversion.h"
#include "engines/local/text/json/json_cells.h"

namespace fireline::text {
namespace {

/// A field or the elements of a column. `type` is void for a field that the schema lacks so far.
Column ReadInside(std::span<const Cell> cells, const Type& type, const CellRules& rules,
                  Survey& survey) {
  const Reading reading{.type = type};
  return ColumnBatch(cells, CellParser(rules, std::nullopt), reading, survey, 0, {})
      .View(CellView::kTyped);
}

/// A struct or array column, null where the cell is of another kind.
Column AllocateNested(const Type& type, std::span<const Cell> cells, Cell::Kind kind) {
  Column column = Column::Allocate(type, cells.size());
  const std::span<std::uint8_t> valid = column.AllocateValid();
  for (std::size_t row = 0; row < cells.size(); ++row) valid[row] = cells[row].kind() == kind;
  return column;
}

}  // namespace

ColumnBatch::ColumnBatch(std::span<const Cell> cells, const CellParser& parser,
                         const Reading& reading, Survey& survey, std::size_t file,
                         std::span<const std::int64_t> lines)
    : cells_(cells), reading_(reading), traits_(cells.size()) {
  const Type& type = reading.type;
  if (type.id() == TypeId::kBoolean || type.IsNumeric() || type.IsTemporal()) {
    converted_ = ConvertCells(cells, parser, reading, traits_);
  } else {
    ClassifyCells(cells, parser, traits_);
  }
  survey.Add(traits_, cells, file, lines);
  if (parser.is_pinned()) return;
  if (survey.Count(trait::kObject) > 0) ReadObjects(parser.rules(), survey);
  if (survey.Count(trait::kArray) > 0) ReadArrays(parser.rules(), survey);
}

void ColumnBatch::ReadObjects(const CellRules& rules, Survey& survey) {
  if (survey.has_too_many_fields()) return;
  const auto arena = std::make_shared<TextArena>();
  std::optional<std::vector<NamedCells>> fields = SplitObjects(cells_, kMaxStructFields, *arena);
  if (!fields) {
    survey.GiveUpOnFields();
    return;
  }

  const bool is_struct = reading_.type.id() == TypeId::kStruct;
  const std::span<const Field> known = is_struct ? reading_.type.children() : std::span<Field>();
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const Field& field : known) positions.emplace(field.name, positions.size());
  std::vector<Column> children(known.size());
  for (auto& [name, sparse_cells] : *fields) {
    std::vector<Cell> cells = std::move(sparse_cells);
    cells.resize(cells_.size());
    const auto position = positions.find(name);
    const Type type = position == positions.end() ? Type() : known[position->second].type;
    Column child = ReadInside(cells, type, rules, survey.fields()[name]);
    if (position != positions.end()) children[position->second] = std::move(child);
  }
  if (survey.fields().names().size() > kMaxStructFields) survey.GiveUpOnFields();
  if (!is_struct) return;

  converted_ = AllocateNested(reading_.type, cells_, Cell::kObject);
  std::ranges::fill(converted_->MutableValues<std::uint8_t>(), 0);
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (children[i].rows == 0) children[i] = Column::Nulls(known[i].type, cells_.size());
    if (!children[i].text_owner) children[i].text_owner = arena;
  }
  converted_->children = std::move(children);
  converted_->text_owner = arena;
}

void ColumnBatch::ReadArrays(const CellRules& rules, Survey& survey) {
  const auto arena = std::make_shared<TextArena>();
  const auto [items, ranges] = SplitArrays(cells_, *arena);
  const bool is_array = reading_.type.id() == TypeId::kArray;
  const Type type = is_array ? reading_.type.children().front().type : Type();
  Column elements = ReadInside(items, type, rules, survey.elements());
  if (!is_array) return;

  converted_ = AllocateNested(reading_.type, cells_, Cell::kArray);
  std::ranges::copy(ranges, converted_->MutableValues<ItemRange>().begin());
  if (!elements.text_owner) elements.text_owner = arena;
  converted_->children.push_back(std::move(elements));
  converted_->text_owner = arena;
}

Column ColumnBatch::View(CellView view) const {
  const Type type = view == CellView::kText ? TypeId::kString : reading_.type;
  if (StorageOf(type) == Storage::kText) return CellsAsText(cells_, traits_, reading_, type);
  return converted_ ? *converted_ : Column::Nulls(type, cells_.size());
}

}  // namespace fireline::text

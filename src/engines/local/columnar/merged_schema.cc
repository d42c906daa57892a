#include "engines/local/columnar/merged_schema.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/columnar/widening.h"

namespace fireline {

Status MergedSchema::Add(const std::string& path, std::span<const Field> fields) {
  auto& field_of_column = fields_.emplace_back(schema_.columns.size());
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const Field& field = fields[index];
    const auto [entry, is_new] =
        column_by_name_.try_emplace(ColumnNameOf(field, fields), schema_.columns.size());
    if (is_new) {
      schema_.columns.push_back({.name = field.name, .type = field.type});
      histories_.push_back({.typed_by = path});
      field_of_column.emplace_back();
    }
    const std::size_t column = entry->second;
    if (field_of_column[column]) {
      return SourceError("{} has two columns named {}", path, Quoted(field.name));
    }
    field_of_column[column] = index;

    Type& type = schema_.columns[column].type;
    History& history = histories_[column];
    ++history.files;
    if (type == field.type) continue;
    const std::optional<Type> merged = MergeTypes(type, field.type);
    if (!merged) {
      return SourceError("column {} is {} in {} but {} in {}", Quoted(field.name), type.ToString(),
                         history.typed_by, field.type.ToString(), path);
    }
    history.types_differ = true;
    if (*merged != type) history.typed_by = path;
    type = *merged;
  }
  return {};
}

const std::string& MergedSchema::ColumnNameOf(const Field& field, std::span<const Field> file) {
  if (column_by_name_.contains(field.name)) return field.name;
  const auto [known, is_new] = name_by_lower_case_.try_emplace(AsciiLower(field.name), field.name);
  const auto is_twin = [&](const Field& other) {
    return other.name != field.name && EqualsIgnoreCase(other.name, field.name);
  };
  return is_new || std::ranges::any_of(file, is_twin) ? field.name : known->second;
}

std::optional<std::size_t> MergedSchema::FieldOf(std::size_t file, std::size_t column) const {
  return column < fields_[file].size() ? fields_[file][column] : std::nullopt;
}

std::vector<std::string> MergedSchema::Notes() const {
  std::vector<std::string> absent;
  std::vector<std::string> widened;
  for (std::size_t column = 0; column < histories_.size(); ++column) {
    if (histories_[column].files < fields_.size()) absent.push_back(schema_.columns[column].name);
    if (histories_[column].types_differ) widened.push_back(schema_.columns[column].name);
  }
  std::vector<std::string> notes;
  if (!absent.empty()) {
    notes.push_back(
        fmt::format("Some files lack {}; their rows are null there.", ListColumnNames(absent)));
  }
  if (!widened.empty()) {
    notes.push_back(fmt::format("The files differ in the type of {}; the widest is used.",
                                ListColumnNames(widened)));
  }
  return notes;
}

std::string ListColumnNames(std::span<const std::string> names) {
  constexpr std::size_t kMostNames = 5;
  const std::size_t shown = std::min(names.size(), kMostNames);
  std::string list;
  for (std::size_t index = 0; index < shown; ++index) {
    if (index > 0) list += index + 1 == names.size() ? " and " : ", ";
    list += Quoted(names[index]);
  }
  return shown < names.size() ? fmt::format("{} and {} more", list, names.size() - shown) : list;
}

}  // namespace fireline

#include "engines/local/files/partitions.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/percent_decoding.h"
#include "engines/local/eval/evaluator.h"
#include "expr/binder.h"
#include "expr/logic.h"

namespace fireline {
namespace {

Type PartitionTypeOf(const std::string& text) {
  if (const std::optional<Value> number = ParseNumber(text)) {
    return number->type().scale() > 0 ? TypeId::kDouble : number->type();
  }
  if (text.size() == 10 && ParseDate(text)) return TypeId::kDate;
  if (text.size() >= 19 && ParseTimestamp(text)) return TypeId::kTimestamp;
  return TypeId::kString;
}

}  // namespace

Partitions Partitions::Of(std::span<const SourceFile> files, std::span<const Field> pinned) {
  Partitions partitions{.values = std::vector<std::vector<Value>>(files.size())};
  std::vector<SchemaColumn>& columns = partitions.schema.columns;
  std::vector<std::vector<Value>> texts;  // For each column, one for each file.
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (const std::string folder : std::filesystem::path(files[file].name).parent_path()) {
      const std::size_t equals = folder.find('=');
      if (equals == std::string::npos || equals == 0) continue;
      // Hive writes the characters that a path cannot hold as `%2F`.
      const std::string key = PercentDecoded(folder.substr(0, equals));
      const std::string text = PercentDecoded(folder.substr(equals + 1));
      const std::size_t column = partitions.schema.Find(key).value_or(columns.size());
      if (column == columns.size()) {
        columns.push_back({key});
        texts.emplace_back(files.size());
      }
      if (text.empty() || text == "__HIVE_DEFAULT_PARTITION__") continue;
      texts[column][file] = Value::String(text);
      columns[column].type =
          WiderType(columns[column].type, PartitionTypeOf(text)).value_or(TypeId::kString);
    }
  }
  for (const Field& field : pinned) {
    const std::optional<std::size_t> column = partitions.schema.Find(field.name);
    if (column && field.type.id() == TypeId::kString) columns[*column].type = field.type;
  }
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns[column].type.id() == TypeId::kNull) columns[column].type = TypeId::kString;
    const Column text = Column::FromValues(TypeId::kString, texts[column]);
    const Column typed = CastColumn(text, columns[column].type);
    for (std::size_t file = 0; file < files.size(); ++file)
      partitions.values[file].push_back(typed.At(file));
  }
  return partitions;
}

std::vector<bool> Partitions::MayMatch(const ExprPtr& where, std::int64_t now) const {
  std::vector<bool> may_match(values.size(), true);
  std::vector<ColumnRequest> requests;
  requests.reserve(schema.columns.size());
  for (std::size_t column = 0; column < schema.columns.size(); ++column)
    requests.push_back({column});
  for (const ExprPtr& conjunct : Conjuncts(where)) {
    // One that does not bind here reads other columns. So may one that seems to read none, since
    // `current_date` can be a column's name.
    const Result<ExprPtr> bound = BindPredicate(conjunct, {schema, now});
    if (!bound || ColumnsOf(*bound).empty()) continue;
    Program program;
    const Result<Program::Slot> slot = program.Add(*bound);
    for (std::size_t file = 0; slot && file < values.size(); ++file) {
      Batch batch{.rows = 1};
      for (const Value& value : values[file])
        batch.columns.push_back(Column::FromValues(value.type(), {&value, 1}));
      Evaluator evaluator(program, requests);
      evaluator.SetBatch(batch);
      const Result<const Column*> verdict = evaluator.Evaluate(*slot);
      if (verdict && (*verdict)->At(0) != Value::Boolean(true)) may_match[file] = false;
    }
  }
  return may_match;
}

}  // namespace fireline

#include "engines/local/text/cells/cell_rules.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/text/cells/spelt_number.h"

namespace fireline::text {
namespace {

Result<std::optional<char>> PinnedDecimalMark(const ReadOptions& read) {
  if (read.decimal && read.decimal != '.' && read.decimal != ',') {
    return UsageError("the decimal mark must be '.' or ',', not {}", Quoted({&*read.decimal, 1}));
  }
  if (read.thousands && (read.thousands == read.decimal || IsDigit(*read.thousands))) {
    return UsageError("the thousands separator cannot be a digit or the decimal mark");
  }
  if (read.thousands == '.') return ',';
  if (read.thousands == ',') return '.';
  return read.decimal;
}

}  // namespace

Result<CellRules> CellRules::Make(ReadOptions read) {
  CellRules rules;
  rules.spelling_.decimal = FIRELINE_TRY(PinnedDecimalMark(read));
  if (read.date_format) {
    Result<DatetimePattern> pattern = DatetimePattern::Compile(*read.date_format);
    if (!pattern) return UsageError("cannot use the date format: {}", pattern.error().message);
    const std::string example = pattern->Format(0);
    rules.dates_look_like_numbers_ = !example.empty() && ScanShortNumber(example);
    rules.pattern_ = *std::move(pattern);
    rules.spelling_.day_first = read.date_format->find('d') < read.date_format->find('M');
  }
  for (const auto& [name, type] : read.types) {
    if (type.id() == TypeId::kNull || type.id() > TypeId::kTimestamp) {
      return UsageError("the column {} of a text file cannot be given the type {}", Quoted(name),
                        type.ToString());
    }
  }
  if (!read.nulls) read.nulls.emplace();
  for (const std::string& word : *read.nulls) {
    if (!word.empty()) rules.null_initials_.set(static_cast<unsigned char>(word.front()));
  }
  rules.read_ = std::move(read);
  return rules;
}

std::optional<Type> CellRules::PinnedType(std::string_view column) const {
  std::optional<Type> in_other_case;
  for (const auto& [name, type] : read_.types) {
    if (name == column) return type;
    if (EqualsIgnoreCase(name, column)) in_other_case = type;
  }
  return in_other_case;
}

bool CellRules::IsAmongNullWords(std::string_view text) const {
  return std::ranges::contains(*read_.nulls, text);
}

}  // namespace fireline::text

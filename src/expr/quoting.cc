#include "expr/quoting.h"

#include "core/text.h"

namespace fireline {

std::string InBackticks(std::string_view name) { return '`' + ReplaceAll(name, "`", "``") + '`'; }

std::string InSqlQuotes(std::string_view text) {
  return InSqlQuotesWithParameters(ReplaceAll(text, "${", "$${"));
}

std::string InSqlQuotesWithParameters(std::string_view text) {
  return '\'' + ReplaceAll(ReplaceAll(text, "\\", "\\\\"), "'", "\\'") + '\'';
}

}  // namespace fireline

#include "rules/quoted_columns.h"

#include <set>

#include <fmt/format.h>

#include "core/text.h"
#include "expr/quoting.h"
#include "rules/judge.h"

namespace fireline {
namespace {

void CollectStrings(const Expr& expr, std::set<std::string>& strings) {
  const Value& literal = expr.literal;
  if (!literal.is_null() && literal.type().id() == TypeId::kString)
    strings.insert(literal.string());
  for (const ExprPtr& arg : expr.args) CollectStrings(*arg, strings);
}

void CollectQuotedColumns(const Sql& sql, const Schema& schema, std::set<std::string>& names) {
  if (!sql.tree || !sql.text.contains('"')) return;
  std::set<std::string> strings;
  CollectStrings(**sql.tree, strings);
  for (const std::string& text : strings) {
    if (schema.Find(text) && sql.text.contains('"' + text + '"')) names.insert(text);
  }
}

}  // namespace

std::vector<std::string> NotesOnQuotedColumns(std::span<const SelectedRule> rules,
                                              const Schema& schema) {
  std::set<std::string> names;
  for (const SelectedRule& selected : rules) {
    for (const Rule* leaf : LeavesOf(selected.rule)) {
      for (const Sql* sql : ExpressionsOf(*leaf)) CollectQuotedColumns(*sql, schema, names);
    }
  }
  std::vector<std::string> notes;
  notes.reserve(names.size());
  for (const std::string& name : names) {
    notes.push_back(fmt::format("in an expression \"{}\" is a string; for the column, write {}",
                                Printable(name), Printable(InBackticks(name))));
  }
  return notes;
}

}  // namespace fireline

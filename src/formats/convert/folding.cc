#include "formats/convert/folding.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/text.h"
#include "formats/convert/spelling.h"

namespace fireline::convert {
namespace {

/// A rule's lines, and how many times its column has had the same before.
using Likeness = std::pair<std::string, int>;

std::vector<Likeness> LikenessesOf(const WrittenSuite::Column& column) {
  std::vector<Likeness> likenesses;
  std::map<std::string, int> seen;
  for (const WrittenRule& rule : column.rules) {
    const std::string lines = RuleLines(rule, "");
    likenesses.emplace_back(lines, seen[lines]++);
  }
  return likenesses;
}

/// `each` adds the column to a name, and unlike `column_exists` finds a column in any case.
bool SurvivesEach(const WrittenRule& rule, std::string_view lines) {
  return !std::ranges::contains(rule.options, "name", &YamlPairs::value_type::first) &&
         !lines.contains("- column_exists") && !lines.contains("- expect_column_to_exist");
}

/// To `each`, a name with a wildcard is a glob, and two that differ only in case may be one column.
std::vector<bool> SelectableColumns(std::span<const WrittenSuite::Column> columns) {
  std::map<std::string, int> spellings;
  for (const WrittenSuite::Column& column : columns) ++spellings[AsciiLower(column.name)];
  std::vector<bool> selectable;
  for (const auto& [name, rules] : columns)
    selectable.push_back(name.find_first_of("*?[\\") == std::string::npos &&
                         spellings[AsciiLower(name)] == 1);
  return selectable;
}

}  // namespace

void FoldIntoEach(WrittenSuite& suite) {
  const std::vector<bool> selectable = SelectableColumns(suite.columns);
  std::map<Likeness, std::vector<std::string>> holders;
  for (std::size_t i = 0; i < suite.columns.size(); ++i) {
    if (!selectable[i]) continue;
    for (const Likeness& likeness : LikenessesOf(suite.columns[i]))
      holders[likeness].push_back(suite.columns[i].name);
  }
  std::map<std::vector<std::string>, std::size_t> blocks;
  for (std::size_t i = 0; i < suite.columns.size(); ++i) {
    if (!selectable[i]) continue;
    WrittenSuite::Column& column = suite.columns[i];
    const std::vector<Likeness> likenesses = LikenessesOf(column);
    std::vector<WrittenRule> kept;
    for (std::size_t r = 0; r < likenesses.size(); ++r) {
      const std::vector<std::string>& names = holders[likenesses[r]];
      if (names.size() < 2 || !SurvivesEach(column.rules[r], likenesses[r].first)) {
        kept.push_back(std::move(column.rules[r]));
      } else if (names.front() == column.name) {
        const auto [block, is_new] = blocks.try_emplace(names, suite.each.size());
        if (is_new) suite.each.push_back({{{"columns", SpellTexts(names)}}});
        suite.each[block->second].rules.push_back(std::move(column.rules[r]));
      }
    }
    column.rules = std::move(kept);
  }
  std::erase_if(suite.columns,
                [](const WrittenSuite::Column& column) { return column.rules.empty(); });
}

}  // namespace fireline::convert

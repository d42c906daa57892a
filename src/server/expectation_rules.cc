#include "server/expectation_rules.h"

#include "core/text.h"
#include "formats/gx/kwargs.h"
#include "formats/gx/suite_reader.h"

namespace fireline::server {
namespace {

/// The agents' own kind of entry, which is no expectation.
constexpr std::string_view kCustomSqlEntry = "custom_sql";

std::string NameOfCustomSql(const gx::Json& kwargs) {
  std::string name = "no row from";
  for (const char* clause : {"SELECT", "FROM", "WHERE", "GROUP BY", "HAVING"}) {
    if (const gx::Json& text = gx::MemberOf(kwargs, clause); text.is_string())
      name += fmt::format(" {} {}", clause, TrimBlanks(text.get_ref<const std::string&>()));
  }
  return Printable(name, 200);
}

void WriteAsExpectation(gx::Json& entry) {
  if (const gx::Json& info = gx::MemberOf(entry, "assertion_info"); info.is_object())
    entry = {{"expectation_type", info.begin().key()}, {"kwargs", info.front()}};
  if (gx::MemberOf(entry, "expectation_type") == kCustomSqlEntry)
    entry.emplace("description", NameOfCustomSql(gx::MemberOf(entry, "kwargs")));
}

}  // namespace

Result<std::vector<Rule>> RulesOf(std::string_view document, std::optional<std::int64_t> now) {
  gx::Json root = FIRELINE_TRY(gx::ParseJson(document));
  if (root.is_array()) root = gx::Json::object({{"expectations", std::move(root)}});
  for (gx::Json& entry : root["expectations"]) WriteAsExpectation(entry);
  Suite suite = FIRELINE_TRY(ReadGxSuite({"the suite", gx::Dump(root), {}, {}, {}, {.now = now}}));
  std::vector<Rule> rules;
  rules.reserve(suite.entries.size());
  for (auto& entry : suite.entries) rules.push_back(std::get<Rule>(std::move(entry)));
  return rules;
}

std::vector<std::string> NotesOn(const std::vector<Rule>& rules) {
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const auto* unsupported = std::get_if<UnsupportedRule>(&rules[i].body);
    if (unsupported != nullptr && rules[i].key != kCustomSqlEntry)
      notes.push_back(fmt::format("expectations[{}]: {}", i, unsupported->reason));
    const auto* aggregate = std::get_if<AggregateRule>(&rules[i].body);
    const auto* place =
        aggregate != nullptr ? std::get_if<ColumnPositionTest>(&aggregate->test) : nullptr;
    if (place != nullptr && place->position == 0)
      notes.push_back(fmt::format("expectations[{}]: agents take column_index 0 for no index", i));
  }
  return notes;
}

}  // namespace fireline::server

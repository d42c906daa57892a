#pragma once

#include <functional>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "formats/convert/stand_ins.h"
#include "formats/yaml/writer.h"
#include "rules/suite.h"

namespace fireline::convert {

/// What the new file says in place of a path, and of SQL.
struct Rewording {
  std::function<std::string(const std::string&)> path;
  std::function<std::string(const std::string&)> sql;
};

/// The column under which a rule can stand, if there is one.
std::optional<std::string> HomeOf(const Rule& rule);

/// The rule as YAML that has been read back without fault. The error says why there is none.
/// `on_column` is for a rule of `each`, or one that is to stand under its home.
Result<WrittenRule> SpellRule(const Rule& rule, bool on_column, const Rewording& rewording,
                              const StandIns& stand_ins);

/// The key and the value of a rule that is not made of others, and the options of its body.
Result<WrittenRule> SpellBody(const Rule& rule, bool on_column, const Rewording& rewording);

// Values that several kinds of rule share.
std::string SpellConstant(const Constant& constant);
YamlPairs SpellConditions(std::span<const Condition> conditions);
std::string SpellTexts(std::span<const std::string> texts);
std::string SpellPattern(const PatternTest& test);
/// Exact, in the largest unit that divides it.
std::string SpellDuration(std::int64_t micros);
YamlPairs SpellOtherSource(const Reference& other, const Rewording& rewording);
std::string SpellAnomaly(const AnomalyCondition& condition);

/// `mostly` and `nulls`.
YamlPairs SpellRowOptions(const RowRule& body);
Result<WrittenRule> SpellRowRule(const RowRule& body, const Rule& rule, bool on_column,
                                 const Rewording& rewording);

}  // namespace fireline::convert

#include "formats/convert/spelling.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "formats/convert/expectations.h"
#include "formats/yaml/rule_reader.h"

namespace fireline::convert {
namespace {

class RuleSpeller {
 public:
  RuleSpeller(const Rewording& rewording, const StandIns& stand_ins)
      : rewording_(rewording), stand_ins_(stand_ins) {}

  [[nodiscard]] Result<WrittenRule> Spell(const Rule& rule, bool on_column) const {
    const Expectation* expectation = rule.expectation.get();
    // What such an expectation lowers to, and whether it runs at all, depends on the value.
    const bool is_open =
        expectation != nullptr && (AwaitsParameter(*expectation) ||
                                   stand_ins_.Restored(expectation->kwargs) != expectation->kwargs);
    const auto* refused = std::get_if<UnsupportedRule>(&rule.body);
    if (refused != nullptr && !is_open) return EvaluationError("{}", refused->reason);
    if (expectation == nullptr) return Native(rule, on_column);
    if (expectation->has_native_form && !is_open) {
      if (Result<WrittenRule> native = Native(rule, on_column)) return native;
    }
    Rule kept = rule;
    // The reader makes up this name for an entry that it cannot run.
    if (refused != nullptr && rule.name.starts_with(rule.key + " on ")) kept.name.clear();
    return Finished(SpellExpectation(kept, on_column, rewording_), kept, on_column);
  }

 private:
  [[nodiscard]] Result<WrittenRule> Native(const Rule& rule, bool on_column) const {
    const auto* composite = std::get_if<CompositeRule>(&rule.body);
    WrittenRule written =
        FIRELINE_TRY(composite != nullptr ? Joined(*composite, on_column)
                                          : SpellBody(rule, on_column, rewording_));
    if (rule.where)
      written.options.emplace(written.options.begin(), "where",
                              YamlName(rewording_.sql(rule.where->text)));
    return Finished(std::move(written), rule, on_column);
  }

  [[nodiscard]] Result<WrittenRule> Joined(const CompositeRule& body, bool on_column) const {
    WrittenRule whole{body.needs_all ? "all_of" : "any_of"};
    for (Rule part : body.parts) {
      part.severity = Severity::kError;  // Only that of the whole counts.
      const std::optional<std::string> home = on_column ? std::nullopt : HomeOf(part);
      WrittenRule written = FIRELINE_TRY(Spell(part, on_column || home));
      if (home) written.options.emplace(written.options.begin(), "column", YamlText(*home));
      std::string lines = RuleLines(written, "");
      lines.pop_back();
      for (const auto line : std::views::split(lines, '\n'))
        whole.block.emplace_back(std::string_view(line));
    }
    return whole;
  }

  /// Adds the options that any rule may have, and reads it all back.
  [[nodiscard]] Result<WrittenRule> Finished(WrittenRule written, const Rule& rule,
                                             bool on_column) const {
    YamlPairs& options = written.options;
    if (!rule.by.empty())
      options.emplace_back("by", rule.by.size() == 1 ? YamlText(rule.by[0]) : SpellTexts(rule.by));
    if (rule.severity == Severity::kWarning) options.emplace_back("severity", "warning");
    // DQDL has no names, so there a rule goes by its own text.
    if (!rule.name.empty() && rule.name != rule.definition)
      options.emplace_back("name", YamlText(rule.name));
    if (!rule.hint.empty()) options.emplace_back("hint", YamlText(TrimBlanks(rule.hint)));
    if (written.value == "{}" && options.empty()) written.value.clear();
    const Status read =
        YamlDocument::Parse("", RuleLines(written, ""), stand_ins_.values())
            .and_then([&](const YamlDocument& document) -> Status {
              const RulePlace place{on_column, on_column ? HomeOf(rule) : std::nullopt};
              FIRELINE_TRY(ReadRule(document, document.root().items.at(0), place));
              return {};
            });
    if (read) return written;
    const std::string& placed = read.error().message;
    return EvaluationError("{}", placed.substr(placed.find(": ") + 2));
  }

  const Rewording& rewording_;
  const StandIns& stand_ins_;
};

}  // namespace

std::optional<std::string> HomeOf(const Rule& rule) {
  if (const auto* composite = std::get_if<CompositeRule>(&rule.body)) {
    const auto homes =
        std::ranges::to<std::vector>(std::views::transform(composite->parts, HomeOf));
    const bool is_shared =
        !homes.empty() && std::ranges::count(homes, homes[0]) == std::ssize(homes);
    return is_shared ? homes[0] : std::nullopt;
  }
  const auto* row_rule = std::get_if<RowRule>(&rule.body);
  const bool is_match =
      row_rule != nullptr && std::holds_alternative<DatasetMatchTest>(row_rule->test);
  if (rule.columns.size() != 1 || is_match) return std::nullopt;
  if (rule.expectation && ListsColumns(*rule.expectation)) return std::nullopt;
  return rule.columns.front();
}

Result<WrittenRule> SpellRule(const Rule& rule, bool on_column, const Rewording& rewording,
                              const StandIns& stand_ins) {
  return RuleSpeller(rewording, stand_ins).Spell(rule, on_column);
}

}  // namespace fireline::convert

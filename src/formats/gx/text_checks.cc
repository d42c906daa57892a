#include <array>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "formats/gx/lowering.h"

namespace fireline::gx {
namespace {

ExprPtr AsString(const ExprPtr& column) { return Cast(column, TypeId::kString); }

/// `function(column as text, arguments…)`
FormulaTest::Formula CallOnText(const char* function,
                                const std::vector<std::string>& arguments = {}) {
  return [=](std::span<const ExprPtr> columns, const BindContext&) -> Result<ExprPtr> {
    std::vector<ExprPtr> operands = {AsString(columns[0])};
    for (const std::string& text : arguments) operands.push_back(Literal(Value::String(text)));
    return Call(function, std::move(operands));
  };
}

enum class Syntax { kRegex, kLike };
enum class Demand { kAny, kAll, kNone };

FormulaTest Matching(Syntax syntax, const std::vector<std::string>& patterns, Demand demand) {
  const auto passes = [=](std::span<const ExprPtr> columns, const BindContext&) -> Result<ExprPtr> {
    std::vector<ExprPtr> matches;
    for (const std::string& pattern : patterns) {
      matches.push_back(Call(syntax == Syntax::kRegex ? "rlike" : "like",
                             {AsString(columns[0]), Literal(Value::String(pattern))}));
    }
    const ExprPtr found = Connect(demand == Demand::kAll ? "and" : "or", matches);
    return demand == Demand::kNone ? Call("not", {found}) : found;
  };
  const std::string object =
      (syntax == Syntax::kLike ? "LIKE " : "") +
      Printable(fmt::format("{}", fmt::join(patterns, demand == Demand::kAll ? " and " : " or ")),
                120);
  if (demand == Demand::kNone)
    return {passes, "does not match " + object, "matches " + object, "match " + object};
  return {passes, "matches " + object, "does not match " + object, "do not match " + object};
}

template <Syntax syntax, bool wanted>
Status MatchOne(Lowering& entry) {
  std::string pattern =
      FIRELINE_TRY(entry.kwargs.Text(syntax == Syntax::kRegex ? "regex" : "like_pattern"));
  if (syntax == Syntax::kRegex && wanted) return entry.Native("matches", PatternTest{pattern});
  return entry.Set(Matching(syntax, {std::move(pattern)}, wanted ? Demand::kAny : Demand::kNone));
}

template <Syntax syntax, bool wanted>
Status MatchList(Lowering& entry) {
  static constexpr std::array<std::string_view, 2> kDemands = {"any", "all"};
  const char* key = syntax == Syntax::kRegex ? "regex_list" : "like_pattern_list";
  const std::vector<std::string> patterns = FIRELINE_TRY(entry.kwargs.Texts(key));
  if (patterns.empty()) return EvaluationError("{} is empty", key);
  const auto demand = static_cast<Demand>(FIRELINE_TRY(entry.kwargs.Choice("match_on", kDemands)));
  return entry.Set(Matching(syntax, patterns, wanted ? demand : Demand::kNone));
}

Status LengthsBetween(Lowering& entry) {
  const std::optional<std::size_t> low = FIRELINE_TRY(entry.kwargs.Count("min_value"));
  const std::optional<std::size_t> high = FIRELINE_TRY(entry.kwargs.Count("max_value"));
  if (!low && !high) return EvaluationError("it needs min_value or max_value");
  RangeTest range = FIRELINE_TRY(ReadBounds(entry.kwargs));
  range.of_length = true;
  if (low && high && *low > *high) return entry.Set(range);
  return entry.Native("length", range);
}

Status LengthsEqual(Lowering& entry) {
  const std::optional<std::size_t> length = FIRELINE_TRY(entry.kwargs.Count("value"));
  if (!length) return EvaluationError("it needs a value");
  const Constant end{std::to_string(*length)};
  return entry.Native("length", RangeTest{end, end, true});
}

Status MatchStrftime(Lowering& entry) {
  const std::string format = FIRELINE_TRY(entry.kwargs.Text("strftime_format"));
  FormulaTest test = Being("written as " + Printable(format), true,
                           CallOnText("fireline_fits_strptime", {format}));
  test.accepts = Accepts::kText;
  return entry.Set(std::move(test));
}

Status BeDateutilParseable(Lowering& entry) {
  FormulaTest test = Being("readable as a time", true, CallOnText("fireline_is_loose_time"));
  test.accepts = Accepts::kText;
  return entry.Set(std::move(test));
}

/// A value that is not text is no JSON, though its digits would be.
Result<ExprPtr> IsJsonText(std::span<const ExprPtr> columns, const BindContext& context) {
  if (columns[0]->type.id() != TypeId::kString && !ParsedCellsOf(columns[0], context.schema))
    return Literal(Value::Boolean(false));
  return CallOnText("fireline_is_json")(columns, context);
}

Status BeJsonParseable(Lowering& entry) {
  FormulaTest test = Being("valid JSON", true, IsJsonText);
  test.accepts = Accepts::kAnything;
  return entry.Set(std::move(test));
}

Status MatchJsonSchema(Lowering& entry) {
  if (!entry.kwargs.Has("json_schema")) return EvaluationError("it needs a json_schema");
  FormulaTest test =
      Being("valid under the JSON schema", true,
            CallOnText("fireline_fits_json_schema", {Dump(entry.kwargs.Get("json_schema"))}));
  test.accepts = Accepts::kText;
  test.readable = IsJsonText;
  test.unreadable = "the text is not JSON";
  return entry.Set(std::move(test));
}

}  // namespace

std::span<const ExpectationType> TextChecks() {
  using enum ExpectationType::On;
  using enum Syntax;
  static constexpr auto kTypes = std::to_array<ExpectationType>({
      {"column_values_to_match_regex", kColumn, MatchOne<kRegex, true>},
      {"column_values_to_not_match_regex", kColumn, MatchOne<kRegex, false>},
      {"column_values_to_match_regex_list", kColumn, MatchList<kRegex, true>},
      {"column_values_to_not_match_regex_list", kColumn, MatchList<kRegex, false>},
      {"column_values_to_match_like_pattern", kColumn, MatchOne<kLike, true>},
      {"column_values_to_not_match_like_pattern", kColumn, MatchOne<kLike, false>},
      {"column_values_to_match_like_pattern_list", kColumn, MatchList<kLike, true>},
      {"column_values_to_not_match_like_pattern_list", kColumn, MatchList<kLike, false>},
      {"column_value_lengths_to_be_between", kColumn, LengthsBetween},
      {"column_value_lengths_to_equal", kColumn, LengthsEqual},
      {"column_values_to_match_strftime_format", kColumn, MatchStrftime},
      {"column_values_to_be_dateutil_parseable", kColumn, BeDateutilParseable},
      {"column_values_to_be_json_parseable", kColumn, BeJsonParseable},
      {"column_values_to_match_json_schema", kColumn, MatchJsonSchema},
  });
  return kTypes;
}

}  // namespace fireline::gx

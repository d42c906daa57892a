#include <ranges>
#include <utility>

#include "core/text.h"
#include "formats/dqdl/lowering.h"

namespace fireline::dqdl {
namespace {

/// A name that holds a comma or a dot may be in quotes of its own, which DQDL drops.
std::string BareName(std::string_view text) { return ReplaceAll(TrimBlanks(text), "\"", ""); }

std::vector<std::string> NamesIn(std::string_view list) {
  std::vector<std::string> names;
  for (const auto name : std::views::split(list, ','))
    names.push_back(BareName(std::string_view(name)));
  return names;
}

/// `id, name -> full_name`
std::vector<DatasetMatchTest::Pair> PairsIn(std::string_view list) {
  std::vector<DatasetMatchTest::Pair> pairs;
  for (const std::string& pair : NamesIn(list)) {
    const std::size_t arrow = pair.find("->");
    pairs.push_back({BareName(pair.substr(0, arrow)),
                     arrow == std::string::npos ? pair : BareName(pair.substr(arrow + 2))});
  }
  return pairs;
}

/// `sum(amount)`, `avg(ledger.amount)`
Result<RatioRule::Side> AggregateIn(const Lowering& from, std::size_t parameter) {
  const std::string_view text = TrimBlanks(from.parameters[parameter]);
  const std::size_t open = text.find('(');
  const std::string function = AsciiLower(TrimBlanks(text.substr(0, open)));
  if ((function != "sum" && function != "avg") || !text.ends_with(')'))
    return EvaluationError("AggregateMatch takes sum(column) and avg(column), not {}",
                           Quoted(text));
  const std::string_view path = text.substr(open + 1, text.size() - open - 2);
  const std::size_t dot = path.rfind('.');
  RatioRule::Side side{FindAnalyzer(function == "sum" ? "sum" : "mean"),
                       {BareName(path.substr(dot + 1))}};
  if (const std::string alias = BareName(path.substr(0, dot));
      dot != std::string_view::npos && alias != "primary")
    side.other = Reference{.table = alias};
  return side;
}

}  // namespace

Result<Rule> LowerRowCountMatch(const Lowering& from) {
  const Analyzer* size = FindAnalyzer("size");
  return Rule{
      "row_count_match", {}, RatioRule{{size}, {size, {}, Reference{.table = from.parameters[0]}}}};
}

Result<Rule> LowerSchemaMatch(const Lowering& from) {
  return Rule{"schema_match", {}, SchemaMatchRule{{.table = from.parameters[0]}}};
}

Result<Rule> LowerAggregateMatch(const Lowering& from) {
  RatioRule body;
  body.numerator = FIRELINE_TRY(AggregateIn(from, 0));
  body.denominator = FIRELINE_TRY(AggregateIn(from, 1));
  return Rule{"aggregate_match", {}, std::move(body)};
}

Result<Rule> LowerDatasetMatch(const Lowering& from) {
  DatasetMatchTest test{{.table = from.parameters[0]}};
  std::vector<std::string> keys;
  for (const auto& [own, other] : PairsIn(from.parameters[1])) {
    keys.push_back(own);
    test.reference.columns.push_back(other);
  }
  if (keys.empty())
    return from.document.ErrorAt(from.entry.parameters[1].offset,
                                 "DatasetMatch needs a key, as in \"id\"");
  if (from.parameters.size() > 2 && !from.parameters[2].empty())
    test.compared = PairsIn(from.parameters[2]);
  return Rule{"dataset_match", std::move(keys), RowRule{std::move(test)}};
}

Result<Rule> LowerReferentialIntegrity(const Lowering& from) {
  const std::string_view target = TrimBlanks(from.parameters[1]);
  const bool is_list = target.ends_with('}');
  const std::size_t dot = is_list ? target.rfind(".{") : target.rfind('.');
  const std::vector<std::string> columns = NamesIn(from.parameters[0]);
  Reference other{.table = BareName(target.substr(0, dot))};
  if (dot != std::string_view::npos)
    other.columns =
        NamesIn(is_list ? target.substr(dot + 2, target.size() - dot - 3) : target.substr(dot + 1));
  if (columns.empty() || other.columns.size() != columns.size()) {
    return from.document.ErrorAt(from.entry.parameters[1].offset,
                                 "this must name another source and as many of its columns, as in "
                                 "\"zones.id\" or \"zones.{{city,state}}\"");
  }
  return Rule{"references", columns,
              RowRule{.test = ReferenceTest{std::move(other)}, .nulls = RowRule::Nulls::kMatch}};
}

}  // namespace fireline::dqdl

#include <cmath>

#include <fmt/format.h>

#include "core/display.h"
#include "core/floating.h"
#include "core/text.h"
#include "verify/suggest/candidate.h"

namespace fireline {
namespace {

/// Deequ asks nothing of a column that is emptier.
constexpr double kLeastCompleteness = 0.2;
constexpr double kLeastTypedShare = 0.9;

void AddCompletenessCandidate(const ColumnProfile& column, std::int64_t rows,
                              std::vector<Candidate>& to) {
  const double share = static_cast<double>(column.present) / static_cast<double>(rows);
  const std::string name = ScalaString(column.name);
  Suggestion deequ{.current_value = "Completeness: " + FormatDouble(share),
                   .constraint_name = fmt::format(
                       "CompletenessConstraint(Completeness({},None,None))", column.name)};
  if (column.present == rows) {
    deequ.description = fmt::format("'{}' is not null", column.name);
    deequ.suggesting_rule = "CompleteIfCompleteRule()";
    deequ.rule_description = "A column that has no nulls should get none";
    deequ.code = fmt::format(".isComplete({})", name);
    to.push_back({{.key = "not_null", .comment = "no nulls in " + Counted(rows, "row")}, deequ});
    return;
  }
  const double least = SafeShare(share, rows);
  if (share <= kLeastCompleteness || least == 0) return;
  deequ.description = fmt::format("'{}' has less than {}% missing values", column.name,
                                  std::lround((1 - least) * 100));
  deequ.suggesting_rule = "RetainCompletenessRule()";
  deequ.rule_description = "A column that has some nulls should not get many more";
  deequ.code = fmt::format(".hasCompleteness({}, _ >= {})", name, least);
  to.push_back({{.key = "not_null",
                 .options = {{"mostly", fmt::to_string(least)}},
                 .comment = fmt::format("{} present ({})", DisplayPercent(share),
                                        Counted(rows - column.present, "null"))},
                deequ});
}

/// The type of cells that are only text to their file or table, and its name in Deequ.
std::pair<std::string, std::string> CellTypeOf(const ColumnProfile& column,
                                               const SchemaColumn& declared) {
  if (!declared.parsed && column.type.id() != TypeId::kString) return {};
  const Type& cells = declared.TypedView();
  if (cells.IsIntegral() || column.data_class == DataClass::kIntegral)
    return {"integer", "Integral"};
  if (cells.IsNumeric() || column.data_class == DataClass::kFractional)
    return {"number", "Numeric"};
  if (cells.id() == TypeId::kBoolean || column.data_class == DataClass::kBoolean)
    return {"boolean", "Boolean"};
  if (cells.IsTemporal()) return {cells.ToString(), ""};
  return {};
}

void AddTypeCandidate(const ColumnProfile& column, const SchemaColumn& declared,
                      std::vector<Candidate>& to) {
  const auto [kind, deequ_kind] = CellTypeOf(column, declared);
  if (kind.empty()) return;
  const auto settle = [&column, kind, deequ_kind](double share) {
    const double least = SafeShare(share, column.present);
    Candidate candidate{{"type", kind}};
    candidate.rule.comment = fmt::format("{} of the values are {}s", DisplayPercent(share), kind);
    if (share < 1) candidate.rule.options = {{"mostly", fmt::to_string(least)}};
    if (deequ_kind.empty()) return candidate;
    candidate.deequ = {
        .description = fmt::format("'{}' has type {}", column.name, deequ_kind),
        .current_value = fmt::format("DataType: {}", ToString(column.data_class)),
        .constraint_name = fmt::format("AnalysisBasedConstraint(DataType({},None))", column.name),
        .suggesting_rule = "RetainTypeRule()",
        .rule_description = "Text that spells values of one type should go on doing so",
        .code =
            fmt::format(".hasDataType({}, ConstrainableDataTypes.{}{})", ScalaString(column.name),
                        deequ_kind, share < 1 ? fmt::format(", _ >= {}", least) : "")};
    return candidate;
  };
  to.push_back(
      {.rule = {"type", kind, {{"mostly", fmt::to_string(kLeastTypedShare)}}}, .settle = settle});
}

}  // namespace

std::vector<Candidate> ColumnCandidates(const ColumnProfile& column, const SchemaColumn& declared,
                                        std::int64_t rows) {
  std::vector<Candidate> candidates;
  if (column.present == 0) return candidates;
  AddCompletenessCandidate(column, rows, candidates);
  AddKeyCandidate(column, rows, candidates);
  AddTypeCandidate(column, declared, candidates);
  if (AddSetCandidate(column, declared, candidates)) return candidates;
  AddNumberCandidates(column, candidates);
  if (column.type.id() == TypeId::kString) AddTextCandidates(column, candidates);
  return candidates;
}

}  // namespace fireline

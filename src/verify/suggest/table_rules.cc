#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "expr/parser.h"
#include "verify/suggest/candidate.h"
#include "verify/suggest/meaning.h"

namespace fireline {
namespace {

/// The share of the rows that an estimate of distinct values must reach: four standard errors
/// short of all. The trial counts exactly.
constexpr double kNearlyDistinct = 0.8;
constexpr std::int64_t kFewestForUnnamedKey = 20;
constexpr std::int64_t kLongestUnnamedKey = 64;
/// Each trial of a pair keeps every key in memory, or shuffles the table.
constexpr std::size_t kMostPairs = 4;

double DistinctOf(const ColumnProfile& column) {
  return static_cast<double>(column.approx_distinct.value_or(0));
}

bool CanBeInKey(const ColumnProfile& column, std::int64_t rows) {
  const Type& type = column.type;
  return column.present == rows &&
         (type.IsIntegral() || type.id() == TypeId::kString || type.id() == TypeId::kBinary ||
          type.id() == TypeId::kDate || (type.id() == TypeId::kDecimal && type.scale() == 0));
}

/// Whether the values would hardly all differ unless they were meant to.
bool IsUniqueByDesign(const ColumnProfile& column) {
  if (IsNamedAsIdentifier(column)) return true;
  if (column.present < kFewestForUnnamedKey) return false;
  if (column.max_length) return *column.max_length <= kLongestUnnamedKey;
  if (!column.minimum || !column.maximum) return false;
  const auto position = [](const Value& value) {
    return value.type().IsNumeric() ? value.ToDouble() : static_cast<double>(value.integer());
  };
  // Drawn at random from their range, three pairs or more would be expected to collide.
  const auto count = static_cast<double>(column.present);
  return count * count / 2 >= 3 * (position(*column.maximum) - position(*column.minimum));
}

bool MayBeKey(const ColumnProfile& column, std::int64_t rows) {
  return rows > 1 && CanBeInKey(column, rows) && IsUniqueByDesign(column) &&
         DistinctOf(column) >= kNearlyDistinct * static_cast<double>(rows);
}

Suggestion KeyInDeequ(const std::string& columns, std::string code) {
  return {.column = columns,
          .description = fmt::format("'{}' is unique", columns),
          .current_value = "Uniqueness: 1.0",
          .constraint_name =
              fmt::format("UniquenessConstraint(Uniqueness(List({}),None,None))", columns),
          .suggesting_rule = "UniqueIfApproximatelyUniqueRule()",
          .rule_description = "A key should stay unique",
          .code = std::move(code)};
}

/// An identifier that repeats, with a second column that may tell its rows apart.
void AddPairCandidates(const Profile& profile, std::vector<Candidate>& to) {
  const auto is_part = [&](const ColumnProfile& column) {
    return CanBeInKey(column, profile.rows) && DistinctOf(column) > 1 &&
           !MayBeKey(column, profile.rows) &&
           (IsNamedAsIdentifier(column) || column.type.id() == TypeId::kDate);
  };
  const auto is_key = [&](const ColumnProfile& column) {
    return MayBeKey(column, profile.rows) && IsNamedAsIdentifier(column);
  };
  if (profile.rows < kFewestForUnnamedKey || std::ranges::any_of(profile.columns, is_key)) return;
  std::size_t pairs = 0;
  for (auto first = profile.columns.begin(); first != profile.columns.end(); ++first) {
    for (auto second = first + 1; is_part(*first) && second != profile.columns.end(); ++second) {
      const double combinations = DistinctOf(*first) * DistinctOf(*second);
      const auto rows = static_cast<double>(profile.rows);
      // Too few for every row to have its own, or so many that chance would do it.
      if (!is_part(*second) || combinations < kNearlyDistinct * rows ||
          6 * combinations > rows * rows)
        continue;
      if (++pairs > kMostPairs) return;
      to.push_back({{.key = "unique",
                     .value = YamlList(std::vector{YamlText(first->name), YamlText(second->name)}),
                     .comment = "no pair repeats in " + Counted(profile.rows, "row")},
                    KeyInDeequ(first->name + "," + second->name,
                               fmt::format(".hasUniqueness(Seq({}, {}), _ == 1.0)",
                                           ScalaString(first->name), ScalaString(second->name))),
                    "key"});
    }
  }
}

Candidate SchemaCandidate(const Profile& profile, bool declares_types) {
  WrittenRule rule{.key = "schema", .block = {"columns:"}};
  rule.comment =
      fmt::format("{}; more may be added", Counted(std::ssize(profile.columns), "column"));
  std::vector<std::string> listed;
  for (const ColumnProfile& column : profile.columns) {
    const std::string name = YamlName(column.name);
    if (std::ranges::contains(listed, name) || name.size() > kLongestSimpleYamlKey) continue;
    listed.push_back(name);
    const std::string type = column.type.ToString();
    const bool is_known = column.type.id() != TypeId::kNull && ParseType(type) == column.type;
    rule.block.push_back(declares_types
                             ? fmt::format("  {}: {}", name, is_known ? YamlText(type) : "null")
                             : "  - " + YamlText(column.name));
  }
  return {rule};
}

}  // namespace

void AddKeyCandidate(const ColumnProfile& column, std::int64_t rows, std::vector<Candidate>& to) {
  if (!MayBeKey(column, rows)) return;
  to.push_back({{.key = "unique", .comment = "no value repeats in " + Counted(rows, "row")},
                KeyInDeequ(column.name, fmt::format(".isUnique({})", ScalaString(column.name)))});
}

std::vector<Candidate> TableCandidates(const Profile& profile, bool declares_types) {
  std::vector<Candidate> candidates;
  candidates.push_back(
      {{.key = "size",
        .value = fmt::format("{{min: {}}}", std::min<std::int64_t>(profile.rows, 1)),
        .comment = Counted(profile.rows, "row") + "; raise the bound if every load is as large"}});
  if (!profile.columns.empty()) candidates.push_back(SchemaCandidate(profile, declares_types));
  AddPairCandidates(profile, candidates);
  return candidates;
}

}  // namespace fireline

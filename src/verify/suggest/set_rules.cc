#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/decimal.h"
#include "core/display.h"
#include "core/floating.h"
#include "core/text.h"
#include "verify/suggest/candidate.h"
#include "verify/suggest/meaning.h"

namespace fireline {
namespace {

// Deequ's: the shares of the distinct values that may occur only once, for a set of them all and
// for a set of the common ones, and the share of the rows that the latter must cover.
constexpr double kMostSingletonsOfAll = 0.1;
constexpr double kMostSingletonsOfCommon = 0.4;
constexpr double kCommonCoverage = 0.9;

/// More integers than this are a quantity, not codes.
constexpr std::size_t kMostIntegerCodes = 12;
constexpr std::int64_t kLongestCategory = 100;

/// Counts such as 1 to 7 thin out towards the top, where tomorrow may add one.
bool ThinsOut(std::span<const ValueCount> bins, std::int64_t present) {
  const ValueCount& greatest = *std::ranges::max_element(bins, {}, &ValueCount::value);
  const Value& least = std::ranges::min_element(bins, {}, &ValueCount::value)->value;
  const double range = greatest.value.ToDouble() - least.ToDouble();
  return bins.size() > 3 && range < 2.0 * static_cast<double>(bins.size()) &&
         greatest.count * 100 < present;
}

/// Numbers of a text file that a few stray words have made text.
bool IsDirtyQuantity(const SchemaColumn& declared, std::span<const ValueCount> bins) {
  if (!declared.parsed || !declared.parsed->has_misfits) return false;
  const std::size_t numbers = std::ranges::count_if(
      bins, [](const ValueCount& bin) { return ParseNumber(bin.value.ToString()).has_value(); });
  return numbers > kMostIntegerCodes && 10 * numbers >= 9 * bins.size();
}

bool IsCategorical(const ColumnProfile& column, std::span<const ValueCount> bins) {
  if (bins.empty() || MovesWithTime(column)) return false;
  if (bins.size() == 1 && (column.type.IsIntegral() || IsNamedAsIdentifier(column))) return false;
  if (column.type.IsIntegral())
    return bins.size() <= kMostIntegerCodes && !ThinsOut(bins, column.present);
  return column.type.id() == TypeId::kString && column.max_length <= kLongestCategory;
}

Suggestion SetInDeequ(const ColumnProfile& column, std::span<const ValueCount> members,
                      double share, double least) {
  std::vector<std::string> in_sql;
  std::vector<std::string> in_scala;
  for (const ValueCount& member : members) {
    in_sql.push_back('\'' + ReplaceAll(member.value.ToString(), "'", "''") + '\'');
    in_scala.push_back(ScalaString(member.value.ToString()));
  }
  const bool is_whole = share == 1;
  const std::string description =
      fmt::format("'{}' has value range {}{}", column.name, fmt::join(in_sql, ", "),
                  is_whole ? "" : fmt::format(" for at least {} of values", DisplayPercent(least)));
  return {
      .description = description,
      .current_value = "Compliance: " + (is_whole ? "1" : FormatDouble(share)),
      .constraint_name =
          fmt::format("ComplianceConstraint(Compliance({},`{}` IN ({}),None,List({}),None))",
                      description, column.name, fmt::join(in_sql, ", "), column.name),
      .suggesting_rule = is_whole ? "CategoricalRangeRule()" : "FractionalCategoricalRangeRule()",
      .rule_description = is_whole ? "A column of a few categories should get no new one"
                                   : "A few categories should go on covering most of a column",
      .code =
          fmt::format(".isContainedIn({}, Array({}){})", ScalaString(column.name),
                      fmt::join(in_scala, ", "), is_whole ? "" : fmt::format(", _ >= {}", least))};
}

}  // namespace

bool AddSetCandidate(const ColumnProfile& column, const SchemaColumn& declared,
                     std::vector<Candidate>& to) {
  std::vector<ValueCount> members = column.histogram;
  std::erase_if(members, [](const ValueCount& bin) { return bin.value.is_null(); });
  if (!IsCategorical(column, members) || IsDirtyQuantity(declared, members)) return false;
  const std::int64_t distinct = std::ssize(members);
  const std::int64_t singletons = std::ranges::count(members, 1, &ValueCount::count);
  const double singleton_share = static_cast<double>(singletons) / static_cast<double>(distinct);
  if (singleton_share > kMostSingletonsOfCommon) return false;

  double share = 1;
  if (singleton_share > kMostSingletonsOfAll) {
    std::int64_t covered = 0;
    std::size_t kept = 0;
    for (share = 0; share < kCommonCoverage && kept < members.size(); ++kept) {
      covered += members[kept].count;
      share = static_cast<double>(covered) / static_cast<double>(column.present);
    }
    members.resize(kept);
  }
  const double least = SafeShare(share, column.present);
  Candidate candidate{{"in"}, SetInDeequ(column, members, share, least)};
  if (share == 1) {
    candidate.rule.comment =
        fmt::format("{}; the rarest, {}, is in {}", Counted(distinct, "distinct value"),
                    DisplayCell(members.back().value), Counted(members.back().count, "row"));
  } else {
    candidate.rule.options = {{"mostly", fmt::to_string(least)}};
    candidate.rule.comment =
        fmt::format("{} of {} cover {} of the values", members.size(),
                    Counted(distinct, "distinct value"), DisplayPercent(share));
  }
  std::ranges::sort(members, {}, &ValueCount::value);
  std::vector<std::string> written;
  written.reserve(members.size());
  for (const ValueCount& member : members) written.push_back(YamlValue(member.value));
  candidate.rule.value = YamlList(written);
  to.push_back(std::move(candidate));
  return share == 1;
}

}  // namespace fireline

#include "verify/suggest/meaning.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>

#include "core/regex.h"
#include "core/text.h"

namespace fireline {
namespace {

/// In lower case: `orderID` and `Order id` are both `order`, `id`.
std::vector<std::string> WordsOfName(std::string_view name) {
  std::vector<std::string> words(1);
  unsigned char last = 0;
  for (const unsigned char c : name) {
    const bool is_letter = std::isalpha(c) != 0 || c >= 0x80;
    const bool starts_word = !is_letter || (std::isupper(c) != 0 && std::islower(last) != 0);
    if (starts_word && !words.back().empty()) words.emplace_back();
    if (is_letter) words.back() += static_cast<char>(std::tolower(c));
    last = c;
  }
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  return words;
}

bool HasWord(const ColumnProfile& column, std::initializer_list<std::string_view> known) {
  return std::ranges::any_of(WordsOfName(column.name), [&](const std::string& word) {
    return std::ranges::contains(known, word);
  });
}

bool EndsInWord(const ColumnProfile& column, std::initializer_list<std::string_view> known) {
  return std::ranges::contains(known, WordsOfName(column.name).back());
}

bool LiesWithin(const ColumnProfile& column, double low, double high) {
  return column.minimum && column.maximum && low <= column.minimum->ToDouble() &&
         column.maximum->ToDouble() <= high;
}

/// Years, `202401`, `20240131`, `2024013123`, and seconds or finer since 1970.
bool HasNumbersOfTimes(const ColumnProfile& column) {
  if (!column.type.IsNumeric()) return false;
  const auto as_date = [&](double scale) { return LiesWithin(column, 1970 * scale, 2100 * scale); };
  const auto as_epoch = [&](double scale) { return LiesWithin(column, 9e8 * scale, 4e9 * scale); };
  return (column.type.IsIntegral() && std::ranges::any_of(std::array{1.0, 1e2, 1e4}, as_date)) ||
         std::ranges::any_of(std::array{1.0, 1e3, 1e6, 1e9}, as_epoch);
}

bool HasSpellingsOfTimes(const ColumnProfile& column) {
  static const Regex kSpeltTime =
      Regex::Compile(
          R"((?i)(?<!\d)(?:19|20)\d\d(?:[01]\d(?:[0-3]\d\d*)?)?(?!\d)|\d\d?[-./]\d\d?[-./]\d\d|)"
          R"(^(?:january|february|march|april|may|june|july|august|september|october|november|)"
          R"(december|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|q[1-4]|)"
          R"((?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun)\b)")
          .value();
  return column.type.id() == TypeId::kString && !column.histogram.empty() &&
         std::ranges::all_of(column.histogram, [](const ValueCount& bin) {
           return bin.value.is_null() ||
                  kSpeltTime.Find(bin.value.string()).value_or(std::nullopt).has_value();
         });
}

/// Many integers that seldom repeat, and fill much of their range.
bool IsSerial(const ColumnProfile& column) {
  if (!column.type.IsIntegral() || !column.minimum || !column.maximum) return false;
  const auto distinct = static_cast<double>(column.approx_distinct.value_or(0));
  const double range = column.maximum->ToDouble() - column.minimum->ToDouble() + 1;
  const double repeats = static_cast<double>(column.present) / std::max(distinct, 1.0);
  // Values drawn at random would repeat more often, or leave more gaps.
  return (repeats < 1.15 && distinct > 0.5 * range) ||
         (repeats < 10 && distinct > 0.85 * range && column.minimum->ToDouble() > range);
}

}  // namespace

bool IsNamedAsIdentifier(const ColumnProfile& column) {
  return EndsInWord(column, {"id", "key", "pk", "sk", "uuid", "guid", "no", "nr", "num", "number",
                             "seq", "sequence", "serial", "index", "idx", "offset"}) ||
         WordsOfName(column.name).front() == "id";
}

bool MovesWithTime(const ColumnProfile& column) {
  const bool is_named_so =
      EndsInWord(column, {"year", "yr", "quarter", "month", "week", "day", "weekday", "dow", "hour",
                          "date", "dt", "ds", "ts", "timestamp", "period", "season", "epoch"}) &&
      !HasWord(column, {"per"});
  return column.type.IsTemporal() || is_named_so || CalendarRange(column) ||
         HasWord(column, {"batch", "run", "snapshot", "partition", "version", "filename"}) ||
         HasNumbersOfTimes(column) || HasSpellingsOfTimes(column) || IsSerial(column);
}

std::optional<std::pair<int, int>> CalendarRange(const ColumnProfile& column) {
  struct Part {
    std::string_view word;
    int low;
    int high;
  };
  static constexpr auto kParts = std::to_array<Part>({{"quarter", 1, 4},
                                                      {"month", 1, 12},
                                                      {"week", 0, 53},
                                                      {"day", 1, 31},
                                                      {"weekday", 0, 7},
                                                      {"hour", 0, 24},
                                                      {"minute", 0, 59},
                                                      {"second", 0, 60}});
  // `day_of_month` and `sales_per_day` end in a part that they are not.
  if (!column.type.IsIntegral() || HasWord(column, {"of", "per"})) return std::nullopt;
  for (const auto& [word, low, high] : kParts) {
    if (EndsInWord(column, {word}) && LiesWithin(column, low, high)) return std::pair(low, high);
  }
  return std::nullopt;
}

}  // namespace fireline

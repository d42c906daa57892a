#include "report/gx/result_fields.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <span>

#include <fmt/format.h>

#include "core/calendar.h"
#include "report/json_writer.h"
#include "rules/trace.h"

namespace fireline::gx {
namespace {

using Level = ResultFormat::Level;
using Row = std::span<const Value>;

std::string CellJson(const Value& value);

std::string ArrayJson(Row items) { return JsonList(items, CellJson); }

/// Differs from our own JSON in its times, and in having null for NaN.
std::string CellJson(const Value& value) {
  const TypeId type = value.type().id();
  if (value.is_null() || (value.type().IsFloating() && std::isnan(value.floating()))) return "null";
  if (type == TypeId::kTimestamp) return JsonString(PythonTime(value.integer()));
  if (type == TypeId::kArray) return ArrayJson(value.items());
  if (type != TypeId::kStruct) return JsonValue(value);
  JsonObject object;
  for (const auto& [field, item] : std::views::zip(value.type().children(), value.items()))
    object.Json(field.name, CellJson(item));
  return object.ToString();
}

std::string PercentJson(std::int64_t part, std::int64_t whole) {
  if (whole == 0) return "null";
  return JsonValue(Value::Double(static_cast<double>(part) / static_cast<double>(whole) * 100));
}

/// Writes the lists of a row check's failing rows.
class ListWriter {
 public:
  ListWriter(const RuleResult& result, const Expectation& expectation)
      : format_(expectation.format),
        is_pair_(expectation.shape == Expectation::Shape::kPairs),
        is_legacy_(expectation.suite->is_legacy),
        width_(result.columns.size()),
        names_(result.trace->observation.listed_names),
        rows_(*result.trace->observation.listed) {}

  void AddTo(JsonObject& fields) const {
    const Rows partial = rows_.first(std::min(rows_.size(), format_.partial_count));
    const bool has_index = !format_.index_columns.empty();
    const bool has_values = !format_.without_values;
    if (has_values) fields.Json("partial_unexpected_list", Values(partial));
    if (has_index) {
      fields.Json("unexpected_index_column_names", JsonList(format_.index_columns, JsonString));
    }
    if (format_.with_rows) fields.Json("unexpected_rows", WholeRows(is_legacy_ ? rows_ : partial));
    if (format_.level >= Level::kSummary && format_.partial_count > 0) {
      if (has_values) fields.Json("partial_unexpected_counts", Counts());
      if (has_index) fields.Json("partial_unexpected_index_list", Index(partial));
    }
    if (format_.level < Level::kComplete) return;
    if (has_values) fields.Json("unexpected_list", Values(rows_));
    if (has_index) fields.Json("unexpected_index_list", Index(rows_));
  }

 private:
  using Rows = std::span<const std::vector<Value>>;

  /// The cells from `first` up to `last`, under their names.
  [[nodiscard]] JsonObject Named(Row row, std::size_t first, std::size_t last) const {
    JsonObject object;
    for (std::size_t i = first; i < last; ++i) object.Json(names_[i], CellJson(row[i]));
    return object;
  }

  [[nodiscard]] std::string Values(Rows rows) const {
    std::vector<std::string> items;
    for (const Row row : rows) {
      if (width_ == 1 || is_pair_) {
        items.push_back(is_pair_ ? ArrayJson(row.first(2)) : CellJson(row[0]));
      } else {
        items.push_back(Named(row, 0, width_).ToString());
      }
    }
    return JsonArray(items);
  }

  [[nodiscard]] std::string WholeRows(Rows rows) const {
    std::vector<std::string> items;
    for (const Row row : rows)
      items.push_back(Named(row, width_ + format_.index_columns.size(), row.size()).ToString());
    return JsonArray(items);
  }

  /// Without values, it is one object with a list for each index column.
  [[nodiscard]] std::string Index(Rows rows) const {
    const std::size_t end = width_ + format_.index_columns.size();
    std::vector<std::string> items;
    if (format_.without_values && !rows.empty()) {
      JsonObject lists;
      for (std::size_t i = width_; i < end; ++i) {
        const auto cell = [i](Row row) { return CellJson(row[i]); };
        lists.Json(names_[i], JsonList(rows, cell));
      }
      return JsonArray({lists.ToString()});
    }
    for (const Row row : rows) {
      JsonObject object = Named(row, width_, end);
      for (std::size_t i = 0; i < width_; ++i) {
        if (!std::ranges::contains(format_.index_columns, names_[i]))
          object.Json(names_[i], CellJson(row[i]));
      }
      items.push_back(object.ToString());
    }
    return JsonArray(items);
  }

  /// Of the listed rows alone. Among equal counts, those that came first are kept.
  [[nodiscard]] std::string Counts() const {
    struct Tally {
      std::vector<Value> key;
      std::int64_t count = 0;
    };
    std::vector<Tally> tallies;
    std::map<std::vector<Value>, std::size_t> places;
    for (const Row row : rows_) {
      const auto [place, is_new] =
          places.try_emplace(std::vector(std::from_range, row.first(width_)), tallies.size());
      if (is_new) tallies.push_back({place->first});
      ++tallies[place->second].count;
    }
    std::ranges::stable_sort(tallies, std::greater(), &Tally::count);
    tallies.resize(std::min(tallies.size(), format_.partial_count));
    std::ranges::sort(tallies, [](const Tally& left, const Tally& right) {
      return left.count != right.count ? left.count > right.count : left.key < right.key;
    });
    std::vector<std::string> items;
    for (const auto& [key, count] : tallies) {
      items.push_back(JsonObject()
                          .Json("value", width_ == 1 ? CellJson(key[0]) : ArrayJson(key))
                          .CountIfAny("count", count)
                          .ToString());
    }
    return JsonArray(items);
  }

  const ResultFormat& format_;
  bool is_pair_;
  bool is_legacy_;
  std::size_t width_;
  const std::vector<std::string>& names_;
  Rows rows_;
};

void AddRowFields(const RuleResult& result, const Expectation& expectation, JsonObject& fields) {
  const std::int64_t checked = result.checked_rows.value_or(0);
  const std::int64_t failing = result.failing_rows.value_or(0);
  const std::int64_t rows = std::max(result.trace ? result.trace->observation.rows : 0, checked);
  fields.CountIfAny("element_count", rows)
      .CountIfAny("unexpected_count", failing)
      .Json("unexpected_percent", PercentJson(failing, checked));
  if (expectation.shape != Expectation::Shape::kAllRows) {
    fields.CountIfAny("missing_count", rows - checked)
        .Json("missing_percent", PercentJson(rows - checked, rows))
        .Json("unexpected_percent_total", PercentJson(failing, rows))
        .Json("unexpected_percent_nonmissing", PercentJson(failing, checked));
  }
  if (result.trace && result.trace->observation.listed)
    ListWriter(result, expectation).AddTo(fields);
  if (expectation.format.with_query.value_or(expectation.format.level == Level::kComplete))
    fields.TextIfAny("unexpected_index_query", result.failing_query);
}

}  // namespace

std::string PythonTime(std::int64_t micros) {
  const std::int64_t fraction = FloorModulo(micros, kMicrosPerSecond);
  std::string text = FormatInstant(micros - fraction);
  text.pop_back();
  return fraction == 0 ? text : fmt::format("{}.{:06}", text, fraction);
}

std::string ResultFields(const RuleResult& result, const Expectation& expectation) {
  JsonObject fields;
  if (expectation.format.level == Level::kBooleanOnly) return fields.ToString();
  if (result.failing_rows) {
    AddRowFields(result, expectation, fields);
    return fields.ToString();
  }
  const Observation::Facts none;
  const Observation::Facts& facts = result.trace ? result.trace->observation.facts : none;
  if (expectation.shape != Expectation::Shape::kOnlyFacts &&
      !std::ranges::contains(std::views::keys(facts), "observed_value"))
    fields.Json("observed_value", CellJson(result.value.value_or(Value())));
  for (const auto& [name, value] : facts) fields.Json(name, CellJson(value));
  return fields.ToString();
}

}  // namespace fireline::gx

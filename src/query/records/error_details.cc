#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "core/text.h"
#include "query/records/locator.h"
#include "query/records/queries.h"
#include "query/records/stored_issue.h"

namespace fireline::records {
namespace {

/// The first error of a record, or of a group of `--group-by`, that has a location.
struct ErrorDetail {
  const StoredRecord& record;
  StoredIssue issue;
  Value location;

  [[nodiscard]] Value Named(const std::string& column) const {
    if (column == "message") return issue.message;
    if (column == "id") return issue.Id();
    return column == "location" ? location : FieldIn(record.whole, column);
  }
};

bool IsDetailColumn(const std::string& name) {
  return name == "message" || name == "id" || name == "location";
}

Status CheckGroupColumns(const StoredRecords& records) {
  for (const std::string& name : records.options().group_by) {
    if (IsDetailColumn(name) ||
        std::ranges::contains(records.record_type().children(), name, &Field::name))
      continue;
    return UsageError("--group-by takes message, id, location or a record's column, not {}",
                      Quoted(name));
  }
  return {};
}

Status ForEachDetail(const StoredRecords& records, const Locator& locator, bool unknown_only,
                     bool only_counts,
                     const std::function<Result<bool>(const ErrorDetail&)>& take) {
  const std::vector<std::string>& group_by = records.options().group_by;
  std::set<std::vector<Value>> seen;
  const bool counts_alike = only_counts && group_by.empty() && locator.TreatsAlike();
  return records.ForEach(
      {.counts_alike = counts_alike}, [&](const StoredRecord& record) -> Result<bool> {
        for (const Value& whole : record.issues) {
          ErrorDetail detail{record, StoredIssue(whole)};
          if (detail.issue.category != Category::kError || (unknown_only && detail.issue.id))
            continue;
          detail.location = FIRELINE_TRY(locator.Find(whole));
          if (detail.location.is_null()) continue;
          if (group_by.empty()) return take(detail);
          std::vector<Value> key;
          for (const std::string& column : group_by) key.push_back(detail.Named(column));
          if (seen.insert(std::move(key)).second && !FIRELINE_TRY(take(detail))) return false;
        }
        return true;
      });
}

/// An error without an id has no description, and a class fragment asks for the short form.
bool ShowsDescriptions(const StoredRecords& records, bool unknown_only) {
  return !unknown_only || records.options().class_fragment.empty();
}

}  // namespace

Status ListErrorDetails(const StoredRecords& records, bool unknown_only, Answer& answer) {
  FIRELINE_TRY(CheckGroupColumns(records));
  const auto locator = FIRELINE_TRY(Locator::Make(records));
  const bool describes = ShowsDescriptions(records, unknown_only);
  std::vector<std::string> keys = records.options().group_by;
  std::erase_if(keys, IsDetailColumn);
  std::vector<Field> columns;
  for (const std::string& key : keys)
    columns.push_back({key, FieldType(records.record_type(), key)});
  columns.insert(columns.end(), {{"message", TypeId::kString}, {"id", TypeId::kInt}});
  if (describes) columns.push_back({"id_message", TypeId::kString});
  columns.insert(columns.end(),
                 {{"location", locator->type()}, {"sample_record", records.record_type()}});
  FIRELINE_TRY(answer.Begin(columns));
  return ForEachDetail(records, *locator, unknown_only, false, [&](const ErrorDetail& detail) {
    std::vector<Value> row;
    for (const std::string& key : keys) row.push_back(detail.Named(key));
    row.insert(row.end(), {detail.issue.message, detail.issue.Id()});
    if (describes) row.push_back(detail.issue.Description(records.options().id_messages));
    row.insert(row.end(), {detail.location, detail.record.whole});
    return answer.Add(row);
  });
}

Status CountErrorDetails(const StoredRecords& records, bool unknown_only, Answer& answer) {
  using enum TypeId;
  struct Place {
    Value location;
    Value sample;
    std::int64_t count = 0;
    ValueSet messages;
    ValueSet descriptions;
    ValueSet ids;
  };
  FIRELINE_TRY(CheckGroupColumns(records));
  const auto locator = FIRELINE_TRY(Locator::Make(records));
  std::map<Value, Place> by_location;
  FIRELINE_TRY(ForEachDetail(records, *locator, unknown_only, true, [&](const ErrorDetail& detail) {
    Place& place = by_location.try_emplace(detail.location, detail.location, detail.record.whole)
                       .first->second;
    place.count += detail.record.count;
    place.messages.Add(detail.issue.message);
    place.descriptions.Add(detail.issue.Description(records.options().id_messages));
    place.ids.Add(detail.issue.Id());
    return true;
  }));
  std::vector<Place> places(std::from_range,
                            std::views::values(by_location) | std::views::as_rvalue);
  std::ranges::stable_sort(places, std::greater(), &Place::count);

  const bool describes = ShowsDescriptions(records, unknown_only);
  std::vector<Field> columns = {
      {"location", locator->type()}, {"cnt", kBigint}, {"messages", Type::Array(kString)}};
  if (describes) columns.push_back({"id_messages", Type::Array(kString)});
  columns.insert(columns.end(),
                 {{"ids", Type::Array(kInt)}, {"sample_record", records.record_type()}});
  FIRELINE_TRY(answer.Begin(columns));
  for (const Place& place : places) {
    std::vector<Value> row = {place.location, Value::Integer(place.count),
                              place.messages.AsArrayOf(kString)};
    if (describes) row.push_back(place.descriptions.AsArrayOf(kString));
    row.insert(row.end(), {place.ids.AsArrayOf(kInt), place.sample});
    if (!FIRELINE_TRY(answer.Add(row))) break;
  }
  return {};
}

}  // namespace fireline::records

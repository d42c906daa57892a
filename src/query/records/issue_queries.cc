#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <utility>

#include "query/records/locator.h"
#include "query/records/queries.h"
#include "query/records/stored_issue.h"

namespace fireline::records {
namespace {

/// The issues that share a key.
struct IssueGroup {
  StoredIssue first;
  Value details;  ///< Of the first, as are the next two.
  Value location;
  Value sample;
  std::int64_t count = 0;
  ValueSet messages;
  ValueSet ids;
  ValueSet descriptions;
  bool lacks_description = false;
};

/// Gives what tells an issue's group within its category, and its location; nothing to pass it by.
using GroupKey = std::function<Result<std::optional<std::pair<std::vector<Value>, Value>>>(
    const StoredIssue&, const Value& whole)>;

/// The commonest first.
Result<std::vector<IssueGroup>> GroupIssues(const StoredRecords& records,
                                            const StoredRecords::Visit& visit,
                                            const GroupKey& key_of) {
  std::map<std::pair<Category, std::vector<Value>>, IssueGroup> groups;
  FIRELINE_TRY(records.ForEach(visit, [&](const StoredRecord& record) -> Result<bool> {
    for (const Value& whole : record.issues) {
      const StoredIssue issue(whole);
      auto keyed = FIRELINE_TRY(key_of(issue, whole));
      if (!keyed) continue;
      IssueGroup& group =
          groups.try_emplace({issue.category, std::move(keyed->first)}, issue).first->second;
      if (group.count == 0) {
        const Value& details = FieldIn(whole, "details");
        group.details = details.is_null() ? TextOrNull({}) : Value::String(details.ToString());
        group.location = std::move(keyed->second);
        group.sample = record.whole;
      }
      const Value description = issue.Description(records.options().id_messages);
      group.count += record.count;
      group.messages.Add(issue.message);
      group.ids.Add(issue.Id());
      group.descriptions.Add(description);
      group.lacks_description = group.lacks_description || description.is_null();
    }
    return true;
  }));
  std::vector<IssueGroup> sorted(std::from_range,
                                 std::views::values(groups) | std::views::as_rvalue);
  std::ranges::stable_sort(sorted, std::greater(), &IssueGroup::count);
  return sorted;
}

Result<std::vector<IssueGroup>> GroupIssuesBy(const StoredRecords& records, bool errors_only,
                                              Value (*key_of)(const StoredIssue&)) {
  return GroupIssues(
      records,
      {.errors_only = errors_only, .needs_whole = records.options().samples, .counts_alike = true},
      [&](const StoredIssue& issue, const Value&) {
        return std::pair(std::vector{key_of(issue)}, Value());
      });
}

void SortByCategory(std::vector<IssueGroup>& groups) {
  std::ranges::stable_sort(groups, {},
                           [](const IssueGroup& group) { return group.first.category; });
}

/// Each group's row, with its sample last if that is wanted.
Status GiveGroups(const StoredRecords& records, const std::vector<IssueGroup>& groups,
                  std::vector<Field> columns, bool with_samples,
                  const std::function<std::vector<Value>(const IssueGroup&)>& row_of,
                  Answer& answer) {
  if (with_samples) columns.push_back({"sample_record", records.record_type()});
  FIRELINE_TRY(answer.Begin(columns));
  for (const IssueGroup& group : groups) {
    std::vector<Value> row = row_of(group);
    if (with_samples) row.push_back(group.sample);
    if (!FIRELINE_TRY(answer.Add(row))) break;
  }
  return {};
}

}  // namespace

Status ListIssues(const StoredRecords& records, bool errors_only, Answer& answer) {
  std::vector<Field> columns(std::from_range, records.record_type().children());
  columns.append_range(std::vector<Field>{{"record_row_id", TypeId::kBigint},
                                          {"issue_pos", TypeId::kInt},
                                          {"issue", records.issue_type()},
                                          {"category_type", TypeId::kString},
                                          {"id_message", TypeId::kString}});
  FIRELINE_TRY(answer.Begin(columns));
  std::int64_t row_id = 0;
  return records.ForEach({errors_only}, [&](const StoredRecord& record) -> Result<bool> {
    for (const auto [position, whole] : std::views::enumerate(record.issues)) {
      const StoredIssue issue(whole);
      std::vector<Value> row = record.whole.items();
      row.append_range(std::array{Value::Integer(row_id), Value::Integer(position, TypeId::kInt),
                                  whole, issue.Letter(),
                                  issue.Description(records.options().id_messages)});
      if (!FIRELINE_TRY(answer.Add(row))) return false;
    }
    ++row_id;
    return true;
  });
}

Status CountIssues(const StoredRecords& records, bool errors_only, Answer& answer) {
  using enum TypeId;
  std::vector<IssueGroup> groups = FIRELINE_TRY(
      GroupIssuesBy(records, errors_only, [](const StoredIssue& issue) { return issue.Id(); }));
  SortByCategory(groups);
  const auto row_of = [&](const IssueGroup& group) {
    return std::vector{group.first.Id(), group.first.Letter(),
                       group.first.Description(records.options().id_messages),
                       Value::Integer(group.count), group.messages.AsArrayOf(kString)};
  };
  return GiveGroups(records, groups,
                    {{"id", kInt},
                     {"category_type", kString},
                     {"id_message", kString},
                     {"cnt", kBigint},
                     {"messages", Type::Array(kString)}},
                    records.options().samples, row_of, answer);
}

Status CountMessages(const StoredRecords& records, bool errors_only, Answer& answer) {
  using enum TypeId;
  const std::vector<IssueGroup> groups = FIRELINE_TRY(
      GroupIssuesBy(records, errors_only, [](const StoredIssue& issue) { return issue.message; }));
  const auto row_of = [](const IssueGroup& group) {
    return std::vector{group.first.message,
                       group.first.Letter(),
                       Value::Integer(group.count),
                       group.ids.AsArrayOf(kInt),
                       group.descriptions.AsArrayOf(kString),
                       Value::Boolean(group.lacks_description)};
  };
  return GiveGroups(records, groups,
                    {{"message", kString},
                     {"category_type", kString},
                     {"cnt", kBigint},
                     {"ids", Type::Array(kInt)},
                     {"id_messages", Type::Array(kString)},
                     {"unknown", kBoolean}},
                    records.options().samples, row_of, answer);
}

Status ListProblems(const StoredRecords& records, Answer& answer) {
  using enum TypeId;
  const auto locator = FIRELINE_TRY(Locator::Make(records));
  const GroupKey key_of = [&](const StoredIssue& issue,
                              const Value& whole) -> GroupKey::result_type {
    if (issue.category != Category::kError && issue.category != Category::kWarning)
      return std::nullopt;
    const Value location = FIRELINE_TRY(locator->Find(whole));
    // The text of an unexpected exception often quotes its input.
    const bool goes_by_location = !issue.id && !location.is_null();
    return std::pair(std::vector{location, goes_by_location ? Value() : issue.message}, location);
  };
  std::vector<IssueGroup> groups =
      FIRELINE_TRY(GroupIssues(records, {.counts_alike = locator->TreatsAlike()}, key_of));
  SortByCategory(groups);
  const auto row_of = [&](const IssueGroup& group) {
    const StoredIssue& issue = group.first;
    return std::vector{issue.Letter(),
                       Value::Integer(group.count),
                       issue.message,
                       issue.Id(),
                       issue.Description(records.options().id_messages),
                       group.details,
                       group.location};
  };
  return GiveGroups(records, groups,
                    {{"category_type", kString},
                     {"cnt", kBigint},
                     {"message", kString},
                     {"id", kInt},
                     {"id_message", kString},
                     {"details", kString},
                     {"location", locator->type()}},
                    true, row_of, answer);
}

}  // namespace fireline::records

#include <utility>

#include <fmt/format.h>

#include "fireline/records.h"

namespace fireline::records {
namespace {

constexpr std::string_view kInputs = "input.count";
constexpr std::string_view kWithData = "record.data.count";
constexpr std::string_view kErrors = "record.error.count";
constexpr std::string_view kSkipped = "record.skipped.count";

}  // namespace

void Counters::Add(std::string_view name, std::int64_t amount) {
  if (amount == 0) return;
  const auto known = counts_.find(name);
  (known != counts_.end() ? known->second : counts_[std::string(name)]) += amount;
}

void Counters::Merge(const Counters& other) {
  for (const auto& [name, count] : other.counts_) Add(name, count);
}

void Counters::CountInputs(std::int64_t inputs) { Add(kInputs, inputs); }

void Counters::CountSkipped(std::int64_t inputs) {
  Add(kSkipped, inputs);
  Add("record.empty.count", inputs);
}

void Counters::CountRecords(std::int32_t features, bool is_error, std::int64_t records) {
  Add("record.count", records);
  Add(fmt::format("record.features.{}", features), records);
  Add(is_error ? kErrors : kWithData, records);
}

void Counters::CountIssues(Category category, std::optional<std::int32_t> id, std::int64_t issues) {
  Add("issue.count", issues);
  Add(fmt::format("issue.category.{}", std::to_underlying(category)), issues);
  if (id) Add(fmt::format("issue.id.{}-{}", std::to_underlying(category), *id), issues);
}

std::int64_t Counters::operator[](std::string_view name) const {
  const auto known = counts_.find(name);
  return known == counts_.end() ? 0 : known->second;
}

std::string Counters::ToString() const {
  std::string lines;
  for (const auto& [name, count] : counts_) lines += fmt::format("{}: {}\n", name, count);
  return lines;
}

std::string Counters::Summary() const {
  const Counters& count = *this;
  return fmt::format("inputs: {}, skipped: {}, errors: {}, withData: {}", count[kInputs],
                     count[kSkipped], count[kErrors], count[kWithData]);
}

std::expected<void, Issue> Counters::CheckDataQuality(const QualityLimits& limits) const {
  const Counters& count = *this;
  // 0/0 is NaN, which exceeds nothing, and any more over 0 exceeds every finite limit.
  const auto rate = [&](std::string_view name) {
    return static_cast<double>(count[name]) / static_cast<double>(count[kWithData]);
  };
  const auto failure = [&](std::string_view text) {
    return std::unexpected(MakeIssue(Category::kError, fmt::format("{} ({})", text, Summary()),
                                     {.id = error_id::kDataQuality}));
  };
  if (count[kInputs] < limits.min_inputs) return failure("Suspiciously few inputs.");
  if (rate(kErrors) > limits.max_error_rate) return failure("Too many errors.");
  if (rate(kSkipped) > limits.max_skipped_rate) return failure("Suspiciously many skipped inputs.");
  return {};
}

}  // namespace fireline::records

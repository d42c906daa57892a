#include "report/records_report.h"

#include <algorithm>

#include "core/display.h"
#include "core/text.h"
#include "query/records/queries.h"
#include "query/records/stored_issue.h"
#include "records/issue.h"
#include "report/json_writer.h"
#include "report/painter.h"

namespace fireline::records {
namespace {

constexpr std::size_t kLongestExample = 120;

JsonObject CountersObject(const Counters& counters) {
  JsonObject object;
  for (const auto& [name, count] : counters.all()) object.CountIfAny(name, count);
  return object;
}

std::string QualityMessage(const QualityVerdict& verdict, const Counters& counters) {
  if (verdict) return fmt::format("Within the limits. ({})", counters.Summary());
  return verdict.error().message.substr(PrefixOf(Category::kError, error_id::kDataQuality).size());
}

/// What a problem's example shows, each with its label.
std::vector<std::pair<std::string_view, std::string>> ExampleLines(
    const std::vector<Value>& problem) {
  std::vector<std::pair<std::string_view, std::string>> lines;
  for (const auto& [label, column] :
       {std::pair("means", kDescription), {"at", kLocation}, {"details", kDetails}}) {
    if (!problem[column].is_null()) lines.emplace_back(label, problem[column].string());
  }
  for (const char* name : {"source", "data"}) {
    const Value& example = FieldIn(problem[kSample], name);
    if (example.is_null()) continue;
    const bool is_struct = example.type().id() == TypeId::kStruct;
    lines.emplace_back(name, is_struct ? DisplayFields(example) : example.ToString());
    break;
  }
  return lines;
}

}  // namespace

std::string RenderProblems(const std::string& source, const std::optional<Counters>& counters,
                           std::span<const std::vector<Value>> problems, std::size_t most,
                           bool colour) {
  const Painter paint(colour);
  std::string out = paint.Bold(Printable(source));
  if (counters) {
    const Counters& count = *counters;
    out += paint.Faint(fmt::format(
        "  {}: {} with data, {}", Counted(count["record.count"], "record"),
        WithCommas(count["record.data.count"]), Counted(count["record.error.count"], "error")));
  }
  out += "\n\n";
  if (problems.empty()) return out + "No errors or warnings are logged.\n";
  const auto shown = problems.first(std::min(most, problems.size()));
  std::size_t width = 0;
  for (const auto& problem : shown)
    width = std::max(width, WithCommas(problem[kCount].integer()).size());
  for (const auto& problem : shown) {
    const bool is_error = problem[kLetter].string() == LetterOf(Category::kError);
    out += fmt::format("  {}  {:>{}}  {}\n",
                       paint.Label(is_error ? RunStatus::kError : RunStatus::kWarn, 5),
                       WithCommas(problem[kCount].integer()), width,
                       paint.Bold(Printable(problem[kMessage].ToString(), 2 * kLongestExample)));
    for (const auto& [label, text] : ExampleLines(problem)) {
      out += fmt::format("{:{}}{} {}\n", "", width + 11, paint.Faint(fmt::format("{:<8}", label)),
                         Printable(text, kLongestExample));
    }
    out += '\n';
  }
  if (const std::int64_t more = std::ssize(problems) - std::ssize(shown); more > 0)
    return out + fmt::format("{}; --limit shows more.\n", Counted(more, "other problem"));
  out.pop_back();
  return out;
}

std::string RenderCountersJson(const Counters& counters) {
  return CountersObject(counters).ToString(0) + '\n';
}

std::string RenderQuality(const QualityVerdict& verdict, const Counters& counters, bool colour) {
  return fmt::format("{}  {}\n",
                     Painter(colour).Label(verdict ? RunStatus::kPass : RunStatus::kFail),
                     QualityMessage(verdict, counters));
}

std::string RenderQualityJson(const QualityVerdict& verdict, const Counters& counters) {
  return JsonObject()
             .Text("status", ToString(verdict ? RunStatus::kPass : RunStatus::kFail))
             .Text("message", QualityMessage(verdict, counters))
             .Json("counters", CountersObject(counters).ToString(2))
             .ToString(0) +
         '\n';
}

}  // namespace fireline::records

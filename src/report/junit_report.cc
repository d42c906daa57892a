#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.h"
#include "fireline/report.h"
#include "report/phrases.h"

namespace fireline {
namespace {

std::string XmlText(std::string_view text) {
  // The last two are no characters to XML, even when escaped.
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kEscapes = {
      {{"&", "&amp;"},
       {"<", "&lt;"},
       {">", "&gt;"},
       {"\"", "&quot;"},
       {"\uFFFE", "\uFFFD"},
       {"\uFFFF", "\uFFFD"}}};
  std::string escaped = Printable(text);
  for (const auto& [from, to] : kEscapes) escaped = ReplaceAll(escaped, from, to);
  return escaped;
}

/// JUnit has no warnings, so a warning is a passing case with its explanation as output.
std::string TestCase(const RuleResult& result, const std::string& suite) {
  const std::string opening = fmt::format(R"(    <testcase classname="{}" name="{}")",
                                          XmlText(suite), XmlText(result.name));
  if (const std::string history = XmlText(HistoryPhrase(result)); !history.empty()) {
    return fmt::format("{}>\n      {}\n    </testcase>\n", opening,
                       result.status == Verdict::kSkipped
                           ? fmt::format(R"(<skipped message="{}"/>)", history)
                           : fmt::format("<system-out>{}</system-out>", history));
  }
  std::vector<std::string> lines = Explanation(result);
  if (lines.empty()) return opening + "/>\n";
  std::ranges::transform(lines, lines.begin(), XmlText);
  const RunStatus status = StatusOf(result);
  const std::string body =
      status == RunStatus::kWarn
          ? fmt::format("<system-out>Warning: {}</system-out>", fmt::join(lines, "\n"))
          : fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                        status == RunStatus::kFail ? "failure" : "error", XmlText(result.rule),
                        XmlText(result.message), fmt::join(lines, "\n"));
  return fmt::format("{}>\n      {}\n    </testcase>\n", opening, body);
}

}  // namespace

std::string RenderJunit(const Report& report) {
  const std::string counts = fmt::format(
      R"(name="{}" tests="{}" failures="{}" errors="{}")", XmlText(report.suite),
      report.results.size(), std::ranges::count(report.results, RunStatus::kFail, StatusOf),
      std::ranges::count(report.results, RunStatus::kError, StatusOf));
  std::string out =
      fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0} skipped="{4}">
    <properties>
      <property name="source" value="{1}"/>
      <property name="rows" value="{2}"/>
      <property name="status" value="{3}"/>
    </properties>
)",
                  counts, XmlText(report.source), report.rows, ToString(report.status),
                  std::ranges::count(report.results, Verdict::kSkipped, &Outcome::status));
  for (const RuleResult& result : report.results) out += TestCase(result, report.suite);
  std::string notes;
  for (const std::string& note : report.notes) notes += fmt::format("Note: {}\n", XmlText(note));
  if (!notes.empty()) out += fmt::format("    <system-out>{}</system-out>\n", notes);
  return out + "  </testsuite>\n</testsuites>\n";
}

}  // namespace fireline

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "fireline/report.h"
#include "report/painter.h"
#include "report/phrases.h"

namespace fireline {
namespace {

constexpr std::size_t kWidestName = 72;
constexpr std::size_t kLineWidth = 100;
constexpr std::string_view kDetailMargin = "         ";

/// Breaks a long line between two examples or clauses, and keeps it under its rule.
std::string Wrapped(std::string_view text) {
  constexpr std::size_t kRoom = kLineWidth - kDetailMargin.size();
  std::string lines;
  while (text.size() > kRoom) {
    std::size_t cut = text.rfind("), (", kRoom);
    cut = cut != std::string_view::npos ? cut + 1 : text.rfind(", such as (", kRoom);
    if (cut == std::string_view::npos)
      cut = std::min(text.rfind(", ", kRoom), text.find(", ", kRoom));
    if (cut == std::string_view::npos) break;
    lines += fmt::format("{}{}\n", kDetailMargin, text.substr(0, cut + 1));
    text.remove_prefix(cut + 2);
  }
  return lines + fmt::format("{}{}\n", kDetailMargin, text);
}

}  // namespace

std::string RenderTable(const Report& report, bool colour) {
  const Painter paint(colour);
  std::size_t name_width = 0;
  std::size_t value_width = 0;
  for (const RuleResult& result : report.results) {
    name_width = std::max(name_width,
                          std::min(kWidestName, fmt::formatted_size("{}", Printable(result.name))));
    value_width = std::max(value_width, ValuePhrase(result).size());
  }

  std::string out = fmt::format("{} {}\n\n", paint.Bold(Printable(report.suite)),
                                paint.Faint("on " + Printable(report.source)));
  for (const RuleResult* result : WorstFirst(report)) {
    const std::vector<std::string> explanation = Explanation(*result);
    const std::string value = ValuePhrase(*result);
    const std::string name =
        fmt::format("{:<{}}", Printable(result->name), value.empty() ? 0 : name_width);
    out += fmt::format("  {}  {}", paint.Label(*result),
                       explanation.empty() ? name : paint.Bold(name));
    out += value.empty() ? "\n" : fmt::format("  {:>{}}\n", value, value_width);
    for (const std::string& line : explanation) out += Wrapped(line);
    if (const std::string history = HistoryPhrase(*result); !history.empty()) {
      out += paint.Faint(Wrapped(history));
    } else if (explanation.empty() && value.empty() && result->rule != "schema") {
      // A rule that only reports, and has no one value to show, says what it found.
      out += paint.Faint(Wrapped(Printable(result->message)));
    }
    if (!explanation.empty()) out += '\n';
  }
  if (!out.ends_with("\n\n")) out += '\n';
  for (const std::string& note : report.notes)
    out += paint.Faint("Note: " + Printable(note)) + '\n';
  for (const std::string& line : OutputPhrases(report)) out += line + '\n';
  if (!out.ends_with("\n\n")) out += '\n';
  return out + fmt::format("{}  {}\n", paint.Label(report.status, 0), SummaryPhrase(report));
}

}  // namespace fireline

#include <cctype>

#include <fmt/format.h>

#include "core/text.h"
#include "fireline/report.h"
#include "report/phrases.h"

namespace fireline {
namespace {

/// Keeps a name or a cell from becoming markup, HTML or another table cell.
std::string MarkdownText(std::string_view text) {
  const auto is_word = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '&' ? "&amp;" : fmt::format("&{}t;", c == '<' ? 'l' : 'g');
      continue;
    }
    // Inside a word, as in `dep_time`, an underscore means nothing.
    const bool is_markup =
        c == '_' ? !(is_word(i - 1) && is_word(i + 1)) : std::string_view("\\`*[]|~$#").contains(c);
    if (is_markup) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

std::string RenderMarkdown(const Report& report) {
  std::string out = fmt::format("## {}: {}\n\n{}. Source: {}\n\n",
                                MarkdownText(Printable(report.suite)), StatusLabel(report.status),
                                SummaryPhrase(report), MarkdownText(Printable(report.source)));
  out += "| Status | Rule | Value | Details |\n|---|---|--:|---|\n";
  for (const RuleResult* result : WorstFirst(report)) {
    const RunStatus status = StatusOf(*result);
    std::string details = MarkdownText(HistoryPhrase(*result));
    for (const std::string& line : Explanation(*result))
      details += (details.empty() ? "" : "<br>") + MarkdownText(line);
    out += fmt::format("| {0}{1}{0} | {2} | {3} | {4} |\n", status == RunStatus::kPass ? "" : "**",
                       StatusLabel(*result), MarkdownText(Printable(result->name)),
                       MarkdownText(ValuePhrase(*result)), details);
  }
  if (!report.notes.empty() || !report.outputs.empty()) out += '\n';
  for (const std::string& line : OutputPhrases(report))
    out += fmt::format("- {}\n", MarkdownText(line));
  for (const std::string& note : report.notes)
    out += fmt::format("- Note: {}\n", MarkdownText(Printable(note)));
  return out;
}

}  // namespace fireline

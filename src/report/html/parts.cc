#include "report/html/parts.h"

#include <algorithm>

#include "core/text.h"

namespace fireline::html {

Html Badge(std::string_view label) {
  return Markup(R"(<span class="badge {}">{}</span>)", AsciiLower(label),
                label == "NONE" ? "NO RUN" : label);
}

Html Heading(std::string_view label, std::string_view title, const Html& lines) {
  return Markup(R"(<header class="{}">{}<div><h1>{}</h1>{}</div></header>)",
                label.empty() ? "" : "verdict " + AsciiLower(label),
                label.empty() ? Html() : Badge(label), title, lines);
}

Html Section(std::string_view title, const Html& content) {
  return content.empty() ? Html() : Markup("<section><h2>{}</h2>{}</section>\n", title, content);
}

Html Filter(std::string_view noun, std::span<const std::string> labels) {
  Html buttons;
  for (const std::string_view label : {"FAIL", "ERROR", "WARN", "SKIP", "PASS", "NONE"}) {
    const auto count = std::ranges::count(labels, label);
    if (count == 0) continue;
    buttons += Markup(R"(<button class="{0}" value="{0}" aria-pressed="false">{1} {2}</button>)",
                      AsciiLower(label), label == "NONE" ? "no run" : AsciiLower(label),
                      WithCommas(count));
  }
  return Markup(R"(<div class="filter" hidden><input type="search" placeholder="Filter {0}" )"
                R"(aria-label="Filter {0}">{1}<output></output></div>)",
                noun, buttons);
}

Html Table(const std::vector<std::string>& titles, const Html& rows) {
  if (rows.empty()) return {};
  Html head;
  for (const std::string_view title : titles) {
    head += title.ends_with('>')
                ? Markup(R"(<th class="number">{}</th>)", title.substr(0, title.size() - 1))
                : Markup("<th>{}</th>", title);
  }
  return Markup(
      R"(<div class="scroll"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>)",
      head, rows);
}

Html Notes(std::span<const std::string> notes) {
  Html items;
  for (const std::string& note : notes) items += Markup("<li>{}</li>", note);
  return Section("Notes", Around(R"(<ul class="notes">{}</ul>)", items));
}

}  // namespace fireline::html

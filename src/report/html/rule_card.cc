#include "report/html/rule_card.h"

#include <algorithm>
#include <ranges>

#include "core/display.h"
#include "core/text.h"
#include "report/html/charts.h"
#include "report/html/parts.h"
#include "report/phrases.h"

namespace fireline::html {
namespace {

constexpr std::size_t kMostGroupsShown = 50;
constexpr std::size_t kMostColumnsShown = 60;
constexpr std::size_t kLongestCellShown = 120;

const Metric& MetricJudged(const Outcome& outcome, const Report& report) {
  static const Metric none;
  return outcome.metric && *outcome.metric < report.metrics.size() ? report.metrics[*outcome.metric]
                                                                   : none;
}

Html Titled(std::string_view title, const Html& content) {
  return content.empty() ? Html() : Markup("<h3>{}</h3>{}", title, content);
}

Html ExampleValues(const Outcome& outcome) {
  Html values;
  for (const Value& example : outcome.examples)
    values += Markup("<code>{}</code> ", DisplayCell(example));
  return Around(R"(<p class="values">{}</p>)", values);
}

/// The columns that the rule tests come first.
Html ExampleRows(const RuleResult& result) {
  if (result.example_rows.empty()) return {};
  const std::span fields = result.example_rows.front().type().children();
  const auto is_tested = [&](std::size_t column) {
    return std::ranges::any_of(result.columns,
                               std::bind_front(EqualsIgnoreCase, fields[column].name));
  };
  std::vector<std::size_t> columns(std::from_range, std::views::iota(0UZ, fields.size()));
  std::ranges::stable_partition(columns, is_tested);
  columns.resize(std::min(columns.size(), kMostColumnsShown));
  std::vector<std::string> titles;
  for (const std::size_t column : columns)
    titles.push_back(fields[column].name + (fields[column].type.IsNumeric() ? ">" : " "));
  Html rows;
  for (const Value& row : result.example_rows) {
    Html cells;
    for (const std::size_t column : columns) {
      const Value& cell = row.items()[column];
      cells += Markup(R"(<td class="{}{}{}">{}</td>)", is_tested(column) ? "tested " : "",
                      fields[column].type.IsNumeric() ? "number " : "",
                      cell.is_null() ? "null" : "", Printable(cell.ToString(), kLongestCellShown));
    }
    rows += Markup("<tr>{}</tr>", cells);
  }
  return Table(titles, rows);
}

Html Slices(const RuleResult& result) {
  if (!result.slices) return {};
  if (result.slices->empty()) return Markup(R"(<p class="faint">No slice stands out.</p>)");
  Html slices;
  for (const Slice& slice : *result.slices) {
    const std::array bars = {Bar{"of the failures", slice.share, DisplayPercent(slice.share)},
                             Bar{"of the rows", slice.row_share, DisplayPercent(slice.row_share)}};
    slices += Markup(R"(<div class="slice"><p><code>{}</code> <span class="faint">fails )"
                     R"({:.1f} times as often</span></p>{}</div>)",
                     slice.condition, slice.Lift(), BarList(bars, 1));
  }
  return slices;
}

Html Groups(const RuleResult& result, const Report& report) {
  if (!result.groups) return {};
  std::vector<const GroupResult*> groups;
  for (const GroupResult& group : *result.groups) groups.push_back(&group);
  std::ranges::stable_partition(groups, [](auto* each) { return each->status == Verdict::kFail; });
  Html rows;
  for (const GroupResult* group : groups | std::views::take(kMostGroupsShown)) {
    const RuleResult own{{*group}, {}, {}, {}, {}, result.severity};
    rows += Markup(R"(<tr><td>{}</td><td>{}</td><td class="number">{}</td><td>{}</td>)"
                   R"(<td class="prose faint">{}</td></tr>)",
                   Badge(StatusLabel(own)), DisplayFields(group->group), ValuePhrase(own),
                   Sparkline(MetricJudged(*group, report)),
                   group->status == Verdict::kFail ? group->message : HistoryPhrase(own));
  }
  Html table = Table({"", "Group", "Value>", "", ""}, rows);
  if (groups.size() > kMostGroupsShown) {
    table += Markup(R"(<p class="faint">The JSON report has the other {}.</p>)",
                    Counted(std::ssize(groups) - std::int64_t{kMostGroupsShown}, "group"));
  }
  return table;
}

}  // namespace

Html RuleCard(const RuleResult& result, const Report& report, CardStyle style) {
  const std::string label = StatusLabel(result);
  const Metric& metric = MetricJudged(result, report);
  Html body = Markup("<p>{}</p>", result.message);
  body += Around(R"(<p class="faint">Only where <code>{}</code></p>)", result.where);
  if (result.status != Verdict::kPass) body += Around(R"(<p class="hint">{}</p>)", result.hint);
  if (style.has_chart) body += TrendChart(metric);
  body += Titled("Failing values", ExampleValues(result));
  body += Titled("Example rows", ExampleRows(result));
  body += Titled("Where the failures are", Slices(result));
  body += Titled("Groups", Groups(result, report));
  body += Titled("Query for the failing rows", Around("<pre>{}</pre>", result.failing_query));
  return Markup(
      R"(<details class="rule" data-status="{}"{}><summary>{}<span class="name">{}</span>)"
      R"({}<span class="number">{}</span></summary><div>{}</div></details>)"
      "\n",
      AsciiLower(label), style.is_open ? " open" : "", Badge(label), result.name, Sparkline(metric),
      ValuePhrase(result), body);
}

}  // namespace fireline::html

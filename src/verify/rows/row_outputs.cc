#include "verify/rows/row_outputs.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "core/uuid.h"
#include "engines/local/rows/staged_folder.h"
#include "expr/logic.h"
#include "rules/trace.h"
#include "verify/rows/own_columns.h"
#include "verify/rows/row_issues.h"

namespace fireline {
namespace {

constexpr std::int64_t kMostListedRows = 10'000;

/// Says which rows and columns each kind of output has.
class OutputPlanner {
 public:
  OutputPlanner(const JudgedRows& judged, std::vector<RowIssue> issues, std::string flight,
                std::vector<std::string>& notes)
      : judged_(judged),
        origin_(judged.rows->origin()),
        issues_(std::move(issues)),
        flight_(std::move(flight)),
        notes_(notes),
        is_bad_(HasIssue(issues_, Severity::kError)),
        is_clean_(And(judged.where, Predicate("not", {is_bad_}))) {}

  Result<RowOutput> Quarantine(const std::string& folder) {
    std::vector<Shape> columns = FIRELINE_TRY(OwnColumns(judged_, is_bad_, folder, notes_));
    AppendColumn(QuarantineIssues(issues_), columns, notes_);
    for (const Shape& column : std::array<Shape, 4>{{{"_file", origin_.file},
                                                     {"_row", origin_.row},
                                                     {"_line", origin_.line},
                                                     {"_raw", origin_.text}}}) {
      if (column.value) AppendColumn(column, columns, notes_);
    }
    return RowOutput{folder, is_bad_, std::move(columns)};
  }

  Result<RowOutput> Clean(const std::string& folder) {
    return RowOutput{folder, is_clean_,
                     FIRELINE_TRY(OwnColumns(judged_, is_clean_, folder, notes_))};
  }

  Result<RowOutput> Records(const std::string& folder) {
    // An error record has its cells in `source`, whatever becomes of them in `data`.
    Shape data{.name = "data",
               .kind = Shape::Kind::kStruct,
               .children = FIRELINE_TRY(OwnColumns(judged_, is_clean_, folder, notes_))};
    if (data.children.empty()) data = {"data", Literal(Value::Null(TypeId::kString))};
    Shape source = origin_.text ? Shape{.value = origin_.text} : data;
    source.name = "source";
    source.when = is_bad_;
    if (origin_.fault) data.when = IsNull(origin_.fault);
    return RowOutput{folder,
                     Or(judged_.where, is_bad_),
                     {FIRELINE_TRY(RecordFeatures(issues_, judged_.context())),
                      std::move(data),
                      std::move(source),
                      {"flight", Literal(Value::String(flight_))},
                      FIRELINE_TRY(RecordIssues(issues_, judged_.context()))}};
  }

  Result<RowOutput> RowResults(const std::string& folder) {
    std::vector<Shape> columns = FIRELINE_TRY(OwnColumns(judged_, judged_.where, folder, notes_));
    for (const auto& [name, passes] : judged_.row_results)
      AppendColumn({name, passes}, columns, notes_);
    return RowOutput{folder, judged_.where, std::move(columns)};
  }

 private:
  const JudgedRows& judged_;
  const RowOrigin& origin_;
  std::vector<RowIssue> issues_;
  std::string flight_;
  std::vector<std::string>& notes_;
  /// A malformed line counts whatever `--where` makes of it, since that cannot be trusted.
  ExprPtr is_bad_;
  ExprPtr is_clean_;
};

struct OutputKind {
  std::string_view name;
  std::string CheckOptions::* folder;
  Result<RowOutput> (OutputPlanner::*plan)(const std::string&);
};

constexpr auto kOutputKinds = std::to_array<OutputKind>({
    {"quarantine", &CheckOptions::quarantine, &OutputPlanner::Quarantine},
    {"clean", &CheckOptions::clean, &OutputPlanner::Clean},
    {"records", &CheckOptions::records, &OutputPlanner::Records},
    {"row-results", &CheckOptions::row_results, &OutputPlanner::RowResults},
});

std::vector<OutputKind> WantedOutputs(const CheckOptions& options) {
  std::vector<OutputKind> wanted(std::from_range, kOutputKinds);
  std::erase_if(wanted, [&](const OutputKind& kind) { return (options.*kind.folder).empty(); });
  return wanted;
}

void NoteUnappliedRules(Report& report) {
  std::vector<std::string> names;
  for (const RuleResult& result : report.results) {
    if (result.status == Verdict::kError && JudgesRows(result.trace->rule))
      names.push_back(result.name);
  }
  if (names.empty()) return;
  report.notes.push_back("the rows were written without the rules that could not be evaluated: " +
                         DisplayList(names));
}

}  // namespace

bool WritesRows(const CheckOptions& options) { return !WantedOutputs(options).empty(); }

Status CheckRowFolders(const CheckOptions& options, std::span<const UsedPath> used,
                       const Source& source) {
  const std::string path = PathOf(source, options);
  const std::vector<OutputKind> wanted = WantedOutputs(options);
  for (const OutputKind& kind : wanted) {
    const std::string& folder = options.*kind.folder;
    for (const OutputKind& other : wanted) {
      if (&other != &kind && IsWithin(options.*other.folder, folder))
        return UsageError("--{} and --{} need folders apart", kind.name, other.name);
    }
    for (const UsedPath& input : used) {
      if (IsWithin(input.path, folder))
        return UsageError("--{} would replace {}, which the check uses", kind.name, input.path);
    }
    FIRELINE_TRY(source.dataset->CheckFolder(folder, options.overwrite));
    FIRELINE_TRY(CheckOutsideSource(folder, path));
  }
  return {};
}

Status CheckNoTableIsReplaced(const CheckOptions& options, Suite& suite, const Source& source,
                              const ComparedSources& others) {
  if (!source.session || !options.overwrite || !WritesRows(options)) return {};
  const auto check_folders = [&](Dataset& table) -> Status {
    for (const OutputKind& kind : WantedOutputs(options))
      FIRELINE_TRY(table.CheckFolder(options.*kind.folder, options.overwrite));
    return {};
  };
  FIRELINE_TRY(check_folders(*source.dataset));
  for (const Reference* reference : ReferencesOf(suite)) {
    if (!others.IsOnServer(*reference)) continue;
    // One that cannot be opened is its rule's error.
    if (const auto table = others.Open(*reference)) FIRELINE_TRY(check_folders(**table));
  }
  return {};
}

Status WriteRows(const CheckOptions& options, const JudgedRows& judged, Report& report) {
  const std::vector<OutputKind> wanted = WantedOutputs(options);
  if (wanted.empty()) return {};
  NoteUnappliedRules(report);
  OutputPlanner planner(judged, FIRELINE_TRY(IssuesOf(judged, report)),
                        options.flight.empty() ? NewUuid() : options.flight, report.notes);
  std::vector<RowOutput> outputs;
  for (const OutputKind& kind : wanted)
    outputs.push_back(FIRELINE_TRY((planner.*kind.plan)(options.*kind.folder)));
  const std::vector<std::int64_t> rows =
      FIRELINE_TRY(judged.rows->Write(outputs, options.overwrite));
  for (std::size_t i = 0; i < wanted.size(); ++i)
    report.outputs.push_back({std::string(wanted[i].name), outputs[i].folder, rows[i]});
  return {};
}

Status ListRowResults(const JudgedRows& judged, Report& report) {
  if (report.rows > kMostListedRows) {
    report.notes.push_back(fmt::format(
        "a report lists the row-level results of up to {} rows; --row-results writes any number",
        WithCommas(kMostListedRows)));
    return {};
  }
  const RowOutput output =
      FIRELINE_TRY(OutputPlanner(judged, {}, "", report.notes).RowResults("the row-level results"));
  RowQuery query{.filter = output.filter};
  std::vector<Field> fields;
  for (const Shape& column : output.columns) {
    query.columns.push_back(column.value);
    fields.push_back({column.name, column.value->type});
  }
  const Type type = Type::Struct(std::move(fields));
  std::vector<Value>& rows = report.row_results.emplace();
  return judged.rows->Read(query, [&](std::span<const Value> row, std::int64_t) -> Result<bool> {
    rows.push_back(Value::Nested({row.begin(), row.end()}, type));
    return true;
  });
}

}  // namespace fireline

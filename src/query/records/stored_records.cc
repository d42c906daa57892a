#include "query/records/stored_records.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/logic.h"
#include "metrics/operands.h"
#include "metrics/recipe.h"
#include "query/records/stored_issue.h"

namespace fireline::records {
namespace {

constexpr std::array<std::string_view, 5> kExplodedColumns = {"record_row_id", "issue_pos", "issue",
                                                              "category_type", "id_message"};

/// A text file's types are guesses until every column has been read.
Status SettleTypes(Dataset& dataset) {
  if (!dataset.Findings().read) return {};
  for (Schema guessed; guessed != dataset.schema();) {
    guessed = dataset.schema();
    std::vector<Measure> counts;
    for (std::size_t i = 0; i < guessed.columns.size(); ++i)
      counts.push_back(CountWhere(IsPresent(NaturalView(guessed, i), guessed)));
    FIRELINE_TRY(dataset.Ask(counts, nullptr));
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<StoredRecords>> StoredRecords::Open(const QueryOptions& options) {
  Source source = FIRELINE_TRY(OpenSource(options, {.marks_rows = true}));
  FIRELINE_TRY(SettleTypes(*source.dataset));
  if (const auto malformation = source.dataset->Findings().malformation)
    return SourceError("{} is malformed: {}", source.name, malformation->message);
  std::unique_ptr<StoredRecords> records(new StoredRecords(options, std::move(source)));
  records->rows_ = FIRELINE_TRY(records->dataset().Mark({}));
  if (const Status read = records->ReadEnvelope(); !read)
    return SourceError("{} is not in the envelope: {}", records->source_.name,
                       read.error().message);
  FIRELINE_TRY(records->ReadLayout());
  return records;
}

ExprPtr StoredRecords::Column(std::string_view name) const {
  const std::optional<std::size_t> column = dataset().schema().Find(name);
  return column ? NaturalView(dataset().schema(), *column) : nullptr;
}

std::vector<ExprPtr> StoredRecords::Columns() const {
  std::vector<ExprPtr> columns;
  for (std::size_t i = 0; i < dataset().schema().columns.size(); ++i)
    columns.push_back(NaturalView(dataset().schema(), i));
  return columns;
}

Status StoredRecords::ReadEnvelope() {
  const ExprPtr features = Column("features");
  if (!features || !features->type.IsIntegral())
    return SourceError("it has no column 'features' of integers");
  is_exploded_ = Column("issue") && Column("issue")->type.id() == TypeId::kStruct;
  if (const ExprPtr issues = Column(is_exploded_ ? "issue" : "issues")) {
    issue_type_ = is_exploded_ ? issues->type : ElementType(issues->type);
    // From JSON, a column of nulls is void here and a string on Spark.
    const bool may_be_nulls =
        issue_type_.id() == TypeId::kNull &&
        (issues->type.id() == TypeId::kNull || issues->type.id() == TypeId::kString ||
         issues->type.id() == TypeId::kArray);
    if (!may_be_nulls && !FieldType(issue_type_, "category").IsNumeric()) {
      return SourceError("column {} is of type {}, where issues have a 'category'",
                         Quoted(issues->name), Printable(issues->type.ToString(), 80));
    }
  }
  std::vector<Field> fields;
  for (const ExprPtr& column : Columns()) {
    if (is_exploded_ && std::ranges::contains(kExplodedColumns, column->name)) continue;
    record_columns_.push_back(column);
    fields.push_back({column->name, column->type});
  }
  if (is_exploded_ && !Column("issues")) fields.push_back({"issues", Type::Array(issue_type_)});
  record_type_ = Type::Struct(std::move(fields));
  return {};
}

Status StoredRecords::ReadLayout() {
  if (source_.where) {
    const BindContext own{dataset().schema(), source_.now, dataset().KnowsMoreFunctions()};
    const Result<ExprPtr> where = BindPredicate(source_.where, own);
    if (!where) return UsageError("--where: {}", where.error().message);
    all_rows_ = *where;
  }
  const std::string& named = options_.partition_column;
  if (!named.empty()) {
    if (const auto column = dataset().schema().Require(named); !column)
      return UsageError("--partition-column: {}", column.error().message);
  }
  const ExprPtr partition = options_.flat ? nullptr : Column(named.empty() ? "par_cat" : named);
  const ExprPtr error_bit = Literal(Value::Integer(feature::kError, TypeId::kInt));
  const ExprPtr is_error = FIRELINE_TRY(
      BindPredicate(partition ? Call("=", {partition, Literal(Value::String(options_.error_value))})
                              : Call("=", {Call("&", {Column("features"), error_bit}), error_bit}),
                    context()));
  error_rows_ = And(all_rows_, is_error);
  data_rows_ = And(all_rows_, Predicate("not", {is_error}));
  return {};
}

Status StoredRecords::ForEach(const Visit& visit, const RecordVisitor& visitor) const {
  const ExprPtr& scope = visit.errors_only ? error_rows_ : all_rows_;
  if (is_exploded_) return FoldIssues(scope, visitor);
  const ExprPtr issues = Column("issues");
  if (!issues) return {};
  RowQuery query{.columns = visit.needs_whole ? record_columns_ : std::vector{issues},
                 .filter = And(scope, IsNotNull(issues))};
  const std::size_t at =
      std::ranges::find(query.columns, issues->name, &Expr::name) - query.columns.begin();
  if (visit.counts_alike)
    query.alike = {{at, {"category"}}, {at, {"id"}}, {at, {"message"}}, {at, {"causes", "stack"}}};
  return rows_->Read(query, [&](std::span<const Value> row, std::int64_t count) -> Result<bool> {
    StoredRecord record{.count = count};
    if (visit.needs_whole) record.whole = Value::Nested({row.begin(), row.end()}, record_type_);
    if (!row[at].is_null() && row[at].type().id() != TypeId::kArray)
      return SourceError("{} has issues that are text, and no list", source_.name);
    record.issues = ElementsOf(row[at]);
    std::vector<Value> present;
    if (std::ranges::any_of(record.issues, &Value::is_null)) {
      std::ranges::remove_copy_if(record.issues, std::back_inserter(present), &Value::is_null);
      record.issues = present;
    }
    return visitor(record);
  });
}

Status StoredRecords::FoldIssues(const ExprPtr& filter, const RecordVisitor& visitor) const {
  struct Folded {
    std::vector<Value> cells;
    std::multimap<Value, Value> issues;  ///< By position.
  };
  const ExprPtr row_id = Column("record_row_id");
  if (!row_id) return SourceError("{} has exploded issues but no 'record_row_id'", source_.name);
  RowQuery query{record_columns_, filter};
  const ExprPtr position = Column("issue_pos");
  query.columns.append_range(std::array{row_id, position ? position : row_id, Column("issue")});
  std::map<Value, Folded> records;
  FIRELINE_TRY(rows_->Read(query, [&](std::span<const Value> row, std::int64_t) -> Result<bool> {
    const std::span<const Value> exploded = row.last(3);
    Folded& record = records[exploded[0]];
    if (record.issues.empty()) record.cells.assign_range(row.first(record_columns_.size()));
    record.issues.emplace(exploded[1], exploded[2]);
    return true;
  }));
  for (auto& [id, record] : records) {
    const Value issues = Value::Nested(
        std::vector(std::from_range, std::views::values(record.issues)), Type::Array(issue_type_));
    if (record.cells.size() < record_type_.children().size()) record.cells.push_back(issues);
    if (!FIRELINE_TRY(
            visitor({Value::Nested(std::move(record.cells), record_type_), issues.items()})))
      break;
  }
  return {};
}

}  // namespace fireline::records

#include "engines/local/local_queries.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "engines/local/duckdb/custom_query.h"
#include "engines/local/scan/row_selection.h"
#include "metrics/operands.h"

namespace fireline {
namespace {

/// Hands the rows where `where` is true to the sink, in order.
Status ReadInOrder(LocalSource& source, const ExprPtr& where, std::span<const ColumnRequest> wanted,
                   const Chunk::BatchSink& sink) {
  Program program;
  std::vector<ColumnRequest> requests(std::from_range, wanted);
  const Program::Slot filter =
      FIRELINE_TRY(program.Add(where ? where : Literal(Value::Boolean(true)), requests));
  const std::unique_ptr<TableScan> scan = source.table->StartScan(source.scan.files);
  while (const std::unique_ptr<Chunk> chunk = FIRELINE_TRY(scan->Next())) {
    Evaluator evaluator(program, requests);
    FIRELINE_TRY(chunk->Read(requests, [&](const Batch& batch) -> Status {
      FIRELINE_TRY(CheckNotStopped(source.scan.stop));
      evaluator.SetBatch(batch);
      RowSelection selection(*FIRELINE_TRY(evaluator.Evaluate(filter)));
      if (selection.count() == 0) return {};
      Batch kept{.rows = selection.count()};
      for (std::size_t i = 0; i < wanted.size(); ++i)
        kept.columns.push_back(selection.Apply(batch.columns[i]));
      return sink(kept);
    }));
  }
  return {};
}

}  // namespace

Result<ScanTask> SurveyForQuery(const Measure& query, const Schema& schema) {
  std::vector<ExprPtr> columns;
  for (const ColumnRequest& request : FIRELINE_TRY(ColumnsOfQuery(query.sql, schema))) {
    columns.push_back(ColumnOf(schema, request.column, request.view));
  }
  return ScanTask{{.filter = AnyPresent(columns, schema)}};
}

Status AnswerQueries(LocalSource& source, const LocalOptions& options,
                     std::span<const Measure> measures, const ExprPtr& where, Answers& answers) {
  std::vector<std::size_t> asked;
  std::vector<std::string> queries;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    if (measures[i].kind != Measure::Kind::kQuery || !answers[i]) continue;
    asked.push_back(i);
    queries.push_back(measures[i].sql);
  }
  if (queries.empty()) return {};
  const QuerySource rows{source.schema(),
                         [&](std::span<const ColumnRequest> wanted, const Chunk::BatchSink& sink) {
                           return ReadInOrder(source, where, wanted, sink);
                         }};
  const std::vector<Result<Value>> cells =
      FIRELINE_TRY(RunScalarQueries(queries, rows,
                                    {options.parameters, options.now, options.table.threads,
                                     options.table.show_cells, options.stop}));
  for (std::size_t i = 0; i < asked.size(); ++i) {
    answers[asked[i]] = cells[i].transform(
        [](const Value& cell) { return GroupedStates{{Group{}, AnswerState{cell}}}; });
  }
  return {};
}

}  // namespace fireline

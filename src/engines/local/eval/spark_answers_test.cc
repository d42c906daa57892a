#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "core/error.h"
#include "engines/local/eval/evaluator.h"
#include "expr/binder.h"
#include "expr/parser.h"
#include "testing/results.h"
#include "testing/spark_answers.h"

namespace fireline {
namespace {

std::vector<std::string> ShownCells(const Column& column) {
  const Column text = CastColumn(column, TypeId::kString);
  std::vector<std::string> cells;
  for (std::size_t row = 0; row < text.rows; ++row) {
    const Value cell = text.At(row);
    cells.push_back(cell.is_null() ? "NULL" : "'" + cell.string() + "'");
  }
  return cells;
}

Result<std::string> OurAnswer(const SparkAnswers& answers, const std::string& sql) {
  Program program;
  const ExprPtr expr = FIRELINE_TRY(answers.Compile(sql));
  const Program::Slot slot = FIRELINE_TRY(program.Add(expr));
  Evaluator evaluator(program, answers.requests);
  evaluator.SetBatch(answers.sample);
  const Column* column = FIRELINE_TRY(evaluator.Evaluate(slot));
  EXPECT_EQ(column->type, expr->type) << sql;

  std::vector<std::string> cells = ShownCells(*column);
  if (std::ranges::count(cells, cells[0]) == std::ssize(cells)) cells.resize(1);
  std::string answer = expr->type.ToString();
  for (const std::string& cell : cells) answer += " " + cell;
  return answer;
}

TEST(SparkAnswers, AreOurAnswers) {
  const SparkAnswers answers;
  ASSERT_GT(answers.cases.size(), 500);
  for (const auto& [sql, expected] : answers.cases) {
    const Result<std::string> ours = OurAnswer(answers, sql);
    if (ours.value_or("error") == expected) continue;
    ADD_FAILURE() << sql << "\n  Spark: " << expected
                  << "\n  ours:  " << ours.value_or(MessageOf(ours));
  }
}

/// The given rows of the sample, each column flat or coded at random.
Batch Resampled(const Batch& sample, std::span<const std::shared_ptr<const Column>> dictionaries,
                std::span<const std::uint32_t> rows, std::mt19937& random) {
  Batch batch{.rows = rows.size()};
  for (std::size_t i = 0; i < sample.columns.size(); ++i) {
    Column coded = Column::AllocateCodes(dictionaries[i], rows.size());
    std::ranges::copy(rows, coded.MutableValues<std::uint32_t>().begin());
    batch.columns.push_back(random() % 2 == 0 ? coded : sample.columns[i].Take(rows));
  }
  return batch;
}

// One program holds every case, so that they share subexpressions and cached entries.
TEST(SparkAnswers, DoNotDependOnEncodingOrBatching) {
  const SparkAnswers answers;
  Program program;
  std::vector<std::pair<std::string, Program::Slot>> slots;
  for (const auto& [sql, expected] : answers.cases) {
    if (expected != "error")
      slots.emplace_back(sql, Unwrap(program.Add(Unwrap(answers.Compile(sql)))));
  }
  std::vector<std::shared_ptr<const Column>> dictionaries;
  for (const Column& column : answers.sample.columns)
    dictionaries.push_back(std::make_shared<Column>(column));

  Evaluator flat(program, answers.requests);
  flat.SetBatch(answers.sample);
  Evaluator mixed(program, answers.requests);
  std::mt19937 random(1);
  for (const std::size_t size : {1, 2, 6, 67, 1, 3, 33, 6, 6, 17}) {
    std::vector<std::uint32_t> rows(size);
    for (std::uint32_t& row : rows) row = random() % answers.sample.rows;
    const Batch batch = Resampled(answers.sample, dictionaries, rows, random);
    mixed.SetBatch(batch);
    for (const auto& [sql, slot] : slots) {
      ASSERT_EQ(ShownCells(*Unwrap(mixed.Evaluate(slot))),
                ShownCells(Unwrap(flat.Evaluate(slot))->Take(rows)))
          << sql;
    }
  }
}

}  // namespace
}  // namespace fireline

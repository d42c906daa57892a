#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include <gtest/gtest.h>

#include "core/error.h"
#include "engines/local/eval/evaluator.h"
#include "expr/binder.h"
#include "expr/parser.h"
#include "testing/results.h"

namespace fireline {
namespace {

constexpr std::int64_t kYear2030 = 1'893'456'000'000'000;

/// The contents of tests/data/spark_answers.txt.
struct SparkAnswers {
  struct Case {
    std::string sql;
    std::string answer;
  };

  SparkAnswers() {
    const std::string_view source = __FILE__;
    const std::filesystem::path root = source.substr(0, source.rfind("src/engines"));
    std::ifstream file(root / "tests/data/spark_answers.txt");
    constexpr std::string_view kArrow = "  ==>  ";
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with("column ")) {
        const std::size_t space = line.find(' ', 7);
        AddColumn(line.substr(7, space - 7), line.substr(space));
      } else if (!line.empty() && !line.starts_with('#')) {
        const std::size_t arrow = line.find(kArrow);
        cases.push_back({line.substr(0, arrow), line.substr(arrow + kArrow.size())});
      }
    }
  }

  void AddColumn(const std::string& name, const std::string& sql) {
    const Value array = Unwrap(EvaluateConstant(Unwrap(Compile(sql))));
    const Type& type = array.type().children()[0].type;
    requests.push_back({schema.columns.size()});
    schema.columns.push_back({name, type});
    sample.rows = array.items().size();
    sample.columns.push_back(Column::FromValues(type, array.items()));
  }

  [[nodiscard]] Result<ExprPtr> Compile(const std::string& sql) const {
    return Bind(FIRELINE_TRY(ParseExpression(sql)), {schema, kYear2030});
  }

  Schema schema;
  std::vector<ColumnRequest> requests;
  Batch sample;
  std::vector<Case> cases;
};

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

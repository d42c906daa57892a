#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "core/error.h"
#include "engines/local/eval/evaluator.h"
#include "expr/binder.h"
#include "expr/parser.h"
#include "testing/results.h"

namespace fireline {

inline constexpr std::int64_t kYear2030 = 1'893'456'000'000'000;

/// The contents of tests/data/spark_answers.txt.
struct SparkAnswers {
  struct Case {
    std::string sql;
    std::string answer;
  };

  SparkAnswers() {
    // The compiler's cache makes this file's path relative to the build's folder.
    const std::filesystem::path build = std::filesystem::canonical("/proc/self/exe").parent_path();
    std::ifstream file((build / __FILE__).parent_path() / "../../tests/data/spark_answers.txt");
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

}  // namespace fireline

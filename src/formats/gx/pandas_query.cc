#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "expr/quoting.h"
#include "formats/gx/row_condition.h"
#include "formats/gx/token_reader.h"

namespace fireline::gx {
namespace {

/// In pandas a test of a missing value is false, and its negation true. SQL's null keeps out a row
/// as false does, so only a negation needs care.
std::string Negated(const std::string& sql) { return fmt::format("({}) IS NOT TRUE", sql); }

class PandasTranslator {
 public:
  explicit PandasTranslator(TokenReader tokens) : tokens_(std::move(tokens)) {}

  Result<std::string> Run() {
    std::string sql = FIRELINE_TRY(Either(0));
    FIRELINE_TRY(tokens_.ExpectEnd());
    return sql;
  }

 private:
  Result<std::string> Either(int depth) {
    std::string sql = FIRELINE_TRY(Both(depth));
    while (tokens_.Take("or") || tokens_.Take("|")) sql += " OR " + FIRELINE_TRY(Both(depth));
    return sql;
  }

  Result<std::string> Both(int depth) {
    std::string sql = FIRELINE_TRY(Test(depth));
    while (tokens_.Take("and") || tokens_.Take("&")) sql += " AND " + FIRELINE_TRY(Test(depth));
    return sql;
  }

  /// `a < b < c` is two comparisons.
  Result<std::string> Test(int depth) {
    FIRELINE_TRY(TokenReader::CheckDepth(depth));
    if (tokens_.Take("not")) return Negated(FIRELINE_TRY(Test(depth + 1)));
    static constexpr auto kRelations =
        std::to_array<std::string_view>({"==", "!=", "<=", ">=", "<", ">", "in", "not"});
    std::string left = FIRELINE_TRY(Arithmetic(depth));
    std::vector<std::string> tests;
    for (;;) {
      const auto* found = std::ranges::find_if(
          kRelations, [&](std::string_view relation) { return tokens_.Take(relation); });
      if (found == kRelations.end()) break;
      if (*found == "not") FIRELINE_TRY(tokens_.Expect("in"));
      const bool is_negation = *found == "!=" || *found == "not";
      const bool is_equality = *found == "==" || *found == "!=";
      std::string test;
      if (*found == "in" || *found == "not" || (is_equality && tokens_.Sees("["))) {
        test = FIRELINE_TRY(Membership(left, depth));
      } else {
        std::string right = FIRELINE_TRY(Arithmetic(depth));
        test = fmt::format("{} {} {}", left, is_equality ? "=" : *found, right);
        left = std::move(right);
      }
      tests.push_back(is_negation ? Negated(test) : test);
    }
    return tests.empty() ? left : fmt::format("{}", fmt::join(tests, " AND "));
  }

  Result<std::string> Membership(const std::string& value, int depth) {
    const char* close = tokens_.Sees("[") ? "]" : ")";
    if (!tokens_.Take("[")) FIRELINE_TRY(tokens_.Expect("("));
    std::vector<std::string> members;
    while (!tokens_.Take(close)) {
      members.push_back(FIRELINE_TRY(Arithmetic(depth + 1)));
      if (!tokens_.Sees(close)) FIRELINE_TRY(tokens_.Expect(","));
    }
    return members.empty() ? "false" : fmt::format("{} IN ({})", value, fmt::join(members, ", "));
  }

  /// These operators bind alike in both languages. Python's `%` and `//` round another way.
  Result<std::string> Arithmetic(int depth) {
    std::string sql = FIRELINE_TRY(Operand(depth));
    while (tokens_.Sees("+") || tokens_.Sees("-") || tokens_.Sees("*") || tokens_.Sees("/")) {
      sql += fmt::format(" {} ", *tokens_.Take(Token::Kind::kSymbol));
      sql += FIRELINE_TRY(Operand(depth));
    }
    return sql;
  }

  Result<std::string> Operand(int depth) {
    using enum Token::Kind;
    FIRELINE_TRY(TokenReader::CheckDepth(depth));
    if (tokens_.Take("~")) return '(' + Negated(FIRELINE_TRY(Operand(depth + 1))) + ')';
    if (tokens_.Take("-")) return "(-" + FIRELINE_TRY(Operand(depth + 1)) + ')';
    if (tokens_.Sees(kNumber) || tokens_.Sees("true") || tokens_.Sees("false"))
      return tokens_.Take(tokens_.Sees(kNumber) ? kNumber : kWord);
    if (tokens_.Sees(kString)) return InSqlQuotes(*tokens_.Take(kString));
    if (tokens_.Take("(")) {
      const std::string inner = FIRELINE_TRY(Either(depth + 1));
      FIRELINE_TRY(tokens_.Expect(")"));
      return '(' + inner + ')';
    }
    const std::string column =
        SqlName(FIRELINE_TRY(tokens_.Take(tokens_.Sees(kQuotedName) ? kQuotedName : kWord)));
    return tokens_.Take(".") ? Method(column, depth) : column;
  }

  Result<std::string> Method(const std::string& column, int depth) {
    const bool of_text = tokens_.Take("str");
    if (of_text) FIRELINE_TRY(tokens_.Expect("."));
    const std::string name = FIRELINE_TRY(tokens_.Take(Token::Kind::kWord));
    FIRELINE_TRY(tokens_.Expect("("));
    std::string sql;
    if (of_text && (name == "startswith" || name == "endswith" || name == "contains")) {
      sql = fmt::format("{}({}, {})", name == "contains" ? "regexp_like" : name, column,
                        InSqlQuotes(FIRELINE_TRY(tokens_.Take(Token::Kind::kString))));
    } else if (of_text && name == "len") {
      sql = fmt::format("length({})", column);
    } else if (name == "isin") {
      sql = '(' + FIRELINE_TRY(Membership(column, depth)) + ')';
    } else if (name == "isnull" || name == "isna" || name == "notnull" || name == "notna") {
      sql = fmt::format("({} IS {}NULL)", column, name.starts_with("not") ? "NOT " : "");
    } else {
      return EvaluationError("the method {} is not supported", Quoted(name));
    }
    FIRELINE_TRY(tokens_.Expect(")"));
    return sql;
  }

  TokenReader tokens_;
};

}  // namespace

Result<std::string> PandasQuerySql(std::string_view query) {
  return PandasTranslator(FIRELINE_TRY(TokenReader::Of(query))).Run();
}

}  // namespace fireline::gx

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/from_chars.h"
#include "core/loose_time.h"
#include "core/regex.h"
#include "core/text.h"
#include "core/utf8.h"
#include "expr/escapes.h"
#include "expr/quoting.h"
#include "formats/gx/row_condition.h"
#include "formats/gx/token_reader.h"

namespace fireline::gx {
namespace {

/// In pandas a test of a missing value is false, and its negation true. SQL's null keeps out a row
/// as false does, so only a negation needs care.
std::string Negated(const std::string& sql) { return fmt::format("({}) IS NOT TRUE", sql); }

/// Unlike Spark, Python keeps the backslash of an escape that it does not know, as in `\d`.
std::string PythonString(std::string_view written) {
  std::string text;
  for (std::size_t at = 0; at < written.size();) {
    const bool is_escape = written[at] == '\\';
    const std::string_view rest = written.substr(at + 1);
    if (is_escape && std::string_view("\\'\"bnrtuU01").contains(rest.front())) {
      at += 1 + AppendEscape(rest, text);
    } else if (const auto code = is_escape && rest.starts_with('x')
                                     ? NumberFromChars<std::uint8_t>(rest.substr(1, 2), 16)
                                     : std::nullopt) {
      AppendUtf8(*code, text);
      at += 4;
    } else {
      text += written[at++];
    }
  }
  return text;
}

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
        test = Compared(left, is_equality ? "=" : *found, right);
        left = std::move(right);
      }
      tests.push_back(is_negation ? Negated(test) : test);
    }
    return tests.empty() ? left : fmt::format("{}", fmt::join(tests, " AND "));
  }

  /// Beside times, pandas reads `1/2/2020` as one, where SQL's cast gives null.
  [[nodiscard]] std::string Compared(const std::string& left, std::string_view relation,
                                     const std::string& right) const {
    const auto in_iso = [&](const std::string& sql) {
      return times_.contains(sql) ? times_.at(sql) : sql;
    };
    const std::string as_written = fmt::format("{} {} {}", left, relation, right);
    const std::string as_times = fmt::format("{} {} {}", in_iso(left), relation, in_iso(right));
    return as_written == as_times ? as_written
                                  : fmt::format("coalesce({}, {})", as_written, as_times);
  }

  Result<std::string> Membership(const std::string& value, int depth) {
    const char* close = tokens_.Sees("[") ? "]" : ")";
    if (!tokens_.Take("[")) FIRELINE_TRY(tokens_.Expect("("));
    std::vector<std::string> members;
    std::vector<std::string> tests;
    while (!tokens_.Take(close)) {
      if (tokens_.Take("None")) {
        tests.push_back(value + " IS NULL");
      } else if (std::string member = FIRELINE_TRY(Arithmetic(depth + 1));
                 times_.contains(member)) {
        // SQL's IN would compare times as text.
        tests.push_back(Compared(value, "=", member));
      } else {
        members.push_back(std::move(member));
      }
      if (!tokens_.Sees(close)) FIRELINE_TRY(tokens_.Expect(","));
    }
    if (!members.empty())
      tests.push_back(fmt::format("{} IN ({})", value, fmt::join(members, ", ")));
    if (tests.size() < 2) return tests.empty() ? "false" : tests.front();
    return fmt::format("({})", fmt::join(tests, " OR "));
  }

  std::string StringSql(const std::string& text) {
    std::string sql = InSqlQuotes(text);
    if (const std::optional<std::int64_t> micros = ParseLooseTime(text))
      times_[sql] = ParseTimestamp(text) == micros ? sql : InSqlQuotes(FormatTimestamp(*micros));
    return sql;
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
    if (tokens_.Sees(kString)) return StringSql(*tokens_.Take(kString));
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
      sql = FIRELINE_TRY(TextTest(name, column));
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

  /// From the arguments of `startswith`, `endswith` or `contains`.
  Result<std::string> TextTest(const std::string& name, const std::string& column) {
    const std::string part = FIRELINE_TRY(tokens_.Take(Token::Kind::kString));
    std::map<std::string, bool> flags = {{"na", false}, {"case", true}, {"regex", true}};
    while (tokens_.Take(",")) {
      const std::string flag = FIRELINE_TRY(tokens_.Take(Token::Kind::kWord));
      if (!flags.contains(flag))
        return EvaluationError("the argument {} is not supported", Quoted(flag));
      FIRELINE_TRY(tokens_.Expect("="));
      flags[flag] = tokens_.Take("true");
      if (!flags[flag]) FIRELINE_TRY(tokens_.Expect("false"));
    }
    std::string regex = flags["regex"] ? part : QuoteRegex(part);
    // Trino can ignore the case of ASCII letters only.
    if (!flags["case"]) regex.insert(0, CountCodePoints(part) == part.size() ? "(?i)" : "(?iu)");
    const std::string sql = name == "contains"
                                ? fmt::format("regexp_like({}, {})", column, InSqlQuotes(regex))
                                : fmt::format("{}({}, {})", name, column, InSqlQuotes(part));
    return flags["na"] ? fmt::format("coalesce({}, true)", sql) : sql;
  }

  TokenReader tokens_;
  std::map<std::string, std::string> times_;  ///< The literals that spell one, each in ISO 8601.
};

}  // namespace

Result<std::string> PandasQuerySql(std::string_view query) {
  std::vector<Token> tokens = FIRELINE_TRY(Tokenize(query));
  for (Token& token : tokens) {
    const bool is_raw = IsAsciiLetter(query[token.offset]);
    if (token.kind == Token::Kind::kString && !is_raw)
      token.text = PythonString(query.substr(token.offset + 1, token.length - 2));
  }
  return PandasTranslator(TokenReader(std::move(tokens))).Run();
}

}  // namespace fireline::gx

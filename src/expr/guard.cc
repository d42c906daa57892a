#include "expr/guard.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/token_outline.h"

namespace fireline {
namespace {

constexpr auto kJavaCallers =
    std::to_array<std::string_view>({"reflect", "try_reflect", "java_method"});
/// These run SQL that is given as text, or start writing a log.
constexpr auto kDuckDbEscapes = std::to_array<std::string_view>(
    {"query", "json_execute_serialized_sql", "enable_logging", "enable_profiling"});
/// Any other may hand its text to another database, as `system.query` does.
constexpr auto kTrinoReadingTableFunctions =
    std::to_array<std::string_view>({"sequence", "exclude_columns", "table_changes"});

std::unexpected<Error> Refuse(std::string_view what) {
  return Fail(ErrorKind::kRefused, "the read-only guard refused {}", what);
}

/// Spark replaces `${…}` before it parses, even in strings and comments, and an unknown variable
/// with nothing. So `INS${x}ERT` inserts.
Status CheckNoVariable(std::string_view sql) {
  for (std::size_t open = sql.find("${"); open != std::string_view::npos;) {
    // A variable's name holds no blank, and may start with `}`.
    const std::size_t name = open + 2;
    const std::size_t end =
        sql.find_first_of("} \t\n\r\f\v", sql.substr(name).starts_with('}') ? name + 1 : name);
    if (end == std::string_view::npos) break;
    if (sql[end] == '}') {
      return Refuse(fmt::format("{}, which Spark would replace before it reads the statement",
                                Quoted(sql.substr(open, end + 1 - open))));
    }
    open = sql.find("${", end);
  }
  return {};
}

class StatementGuard {
 public:
  StatementGuard(std::vector<Token> tokens, Lexicon lexicon)
      : tokens_(std::move(tokens)), lexicon_(lexicon) {}

  [[nodiscard]] Status Check() const {
    if (tokens_.size() == 0) return Refuse("an empty statement");
    const std::size_t first = PastBrackets(explained_);
    if (first < tokens_.size() && !OpensQuery(first) && !OpensReport(first)) {
      return Refuse(fmt::format("a statement that begins with {}", Quoted(tokens_[first].text)));
    }
    FIRELINE_TRY(CheckNoWrite());
    for (std::size_t at = 0; at < tokens_.size(); ++at) FIRELINE_TRY(CheckNoEscape(at));
    return {};
  }

  [[nodiscard]] StatementKind Kind() const {
    const std::size_t first = PastBrackets(0);
    if (OpensReport(first) || tokens_.Is(first, {"explain"})) return StatementKind::kReport;
    return OpensQuery(first) && CheckNoWrite() ? StatementKind::kQuery : StatementKind::kCommand;
  }

 private:
  [[nodiscard]] bool OpensQuery(std::size_t at) const {
    return tokens_.Is(at, {"select", "with", "values", "table", "from"}) ||
           (lexicon_ == Lexicon::kDuckDb && tokens_.Is(at, {"pivot", "unpivot"}));
  }

  [[nodiscard]] bool OpensReport(std::size_t at) const {
    return tokens_.Is(at, {"show", "describe", "desc"}) ||
           (lexicon_ == Lexicon::kDuckDb && tokens_.Is(at, {"summarize"}));
  }

  [[nodiscard]] std::size_t PastBrackets(std::size_t at) const {
    while (tokens_.Is(at, {"("})) ++at;
    return at;
  }

  /// Where the statement that is explained starts. EXPLAIN ANALYZE runs it.
  [[nodiscard]] std::size_t PastExplain() const {
    std::size_t at = 0;
    if (!tokens_.Is(at, {"explain"})) return at;
    while (tokens_.Is(at, {"explain", "analyze", "analyse", "verbose", "logical", "formatted",
                           "extended", "codegen", "cost"}) ||
           (tokens_.Is(at, {"("}) && tokens_.Is(at + 1, {"type", "format", "analyze"}))) {
      at = tokens_.After(at);
    }
    return at;
  }

  [[nodiscard]] std::unexpected<Error> RefuseWrite(std::size_t at) const {
    return Refuse(fmt::format("the {} in this statement", Quoted(tokens_[at].text)));
  }

  /// The words of a write are not reserved, so each counts only where no name could stand.
  [[nodiscard]] Status CheckNoWrite() const {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_.Is(at, {";"})) return Refuse("a second statement");
      if (OpensInsertion(at) || OpensBracketedChange(at)) return RefuseWrite(at);
      const bool may_open = at == 0 || at == explained_ || tokens_.Is(at - 1, {"("});
      if (may_open && tokens_.Is(at, {"with"})) FIRELINE_TRY(CheckAfterWith(at));
    }
    return {};
  }

  /// Anywhere, since Spark takes `FROM t INSERT …` after any join.
  [[nodiscard]] bool OpensInsertion(std::size_t at) const {
    return tokens_.Is(at, {"insert", "merge"}) &&
           (tokens_.Is(at + 1, {"into", "overwrite"}) ||
            (tokens_.Is(at + 1, {"with"}) && tokens_.Is(at + 2, {"schema"})));
  }

  /// `AS (DELETE FROM …)`, but neither `trim(delete FROM x)` nor the names in `AS (update, b)`.
  [[nodiscard]] bool OpensBracketedChange(std::size_t at) const {
    if (!tokens_.Is(at - 1, {"("}) || !tokens_.Is(at - 2, {"as", "materialized", ")"}))
      return false;
    return IsWriteWord(at) && !tokens_.Is(at + 1, Token::Kind::kSymbol);
  }

  [[nodiscard]] bool IsWriteWord(std::size_t at) const {
    return tokens_.Is(at, {"insert", "update", "delete", "merge", "create", "replace", "drop",
                           "alter", "truncate", "copy", "call", "execute"});
  }

  /// The statement that WITH leads to starts right after a closing bracket.
  [[nodiscard]] Status CheckAfterWith(std::size_t with) const {
    for (std::size_t at = with; at < tokens_.size() && !tokens_.Is(at, {")"});
         at = tokens_.After(at)) {
      if (at == with || !tokens_.Is(at - 1, {")"})) continue;
      if (IsWriteWord(at)) return RefuseWrite(at);
      if (OpensQuery(at) && !tokens_.Is(at, {"with"})) break;
    }
    return {};
  }

  /// The ways in which a query can run something that we cannot see.
  [[nodiscard]] Status CheckNoEscape(std::size_t at) const {
    switch (lexicon_) {
      case Lexicon::kSpark:
        return CheckSparkEscapes(at);
      case Lexicon::kTrino:
        return CheckTableFunction(at);
      case Lexicon::kDuckDb:
        if (!IsCallOf(at, kDuckDbEscapes)) return {};
        return Refuse(fmt::format("a call of {}, which could write", tokens_.Name(at)));
    }
    std::unreachable();
  }

  /// A string counts as a name, since a setting makes double quotes enclose one.
  [[nodiscard]] bool IsCallOf(std::size_t at, std::span<const std::string_view> functions) const {
    return tokens_.Is(at + 1, {"("}) && std::ranges::contains(functions, tokens_.Name(at));
  }

  [[nodiscard]] Status CheckSparkEscapes(std::size_t at) const {
    if (IsCallOf(at, kJavaCallers)) {
      return Refuse(fmt::format("a call of {}, which runs any Java method", tokens_.Name(at)));
    }
    if (tokens_.Is(at, {"identifier"}) && tokens_.Is(at + 1, {"("}) &&
        tokens_.Is(tokens_.After(at + 1), {"("}) && !NamesHarmlessFunction(at + 2)) {
      return Refuse("a call through IDENTIFIER, which could run any Java method");
    }
    if (tokens_.Is(at, {"using"}) &&
        (tokens_.Is(at + 1, Token::Kind::kString) || tokens_.Is(at + 1, {":", "?"}))) {
      return Refuse("TRANSFORM, MAP or REDUCE with USING, which runs a program");
    }
    if (tokens_.Is(at, {"$"})) return Refuse("a '$' outside quotes");
    return {};
  }

  /// Whether the argument of IDENTIFIER is one string that plainly names another function.
  [[nodiscard]] bool NamesHarmlessFunction(std::size_t at) const {
    if (!tokens_.Is(at, Token::Kind::kString) || !tokens_.Is(at + 1, {")"})) return false;
    const std::string_view name = tokens_.Name(at);
    const auto is_plain = [](char c) {
      return IsDigit(c) || (c >= 'a' && c <= 'z') || c == '_' || c == '.';
    };
    return std::ranges::all_of(name, is_plain) &&
           !std::ranges::contains(kJavaCallers, name.substr(name.rfind('.') + 1));
  }

  /// `TABLE(catalog.schema.function(…))`. `TABLE(t)` and `TABLE(query)` are only arguments.
  [[nodiscard]] Status CheckTableFunction(std::size_t at) const {
    if (!tokens_.Is(at, {"table"}) || !tokens_.Is(at + 1, {"("})) return {};
    std::size_t name = at + 2;
    if (OpensQuery(name) || tokens_.Is(name, {"("})) return {};
    while (tokens_.Is(name + 1, {"."})) name += 2;
    if (!tokens_.Is(name + 1, {"("}) || IsCallOf(name, kTrinoReadingTableFunctions)) return {};
    return Refuse(fmt::format("the table function {}, which could pass a write to its database",
                              Quoted(tokens_[name].text)));
  }

  TokenOutline tokens_;
  Lexicon lexicon_;
  std::size_t explained_ = PastExplain();
};

}  // namespace

Status CheckReadOnly(std::string_view sql, Dialect dialect) {
  return CheckReadOnly(sql, LexiconOf(dialect));
}

Status CheckReadOnly(std::string_view sql, Lexicon lexicon) {
  if (lexicon == Lexicon::kSpark) FIRELINE_TRY(CheckNoVariable(sql));
  if (lexicon == Lexicon::kDuckDb && sql.contains('\0')) return Refuse("a zero byte");
  return StatementGuard(FIRELINE_TRY(TokenizeStatement(sql, lexicon)), lexicon).Check();
}

StatementKind KindOfStatement(std::string_view sql, Lexicon lexicon) {
  Result<std::vector<Token>> tokens = TokenizeStatement(sql, lexicon);
  return tokens ? StatementGuard(*std::move(tokens), lexicon).Kind() : StatementKind::kCommand;
}

Status CheckFunction(std::string_view function) {
  if (!std::ranges::contains(kJavaCallers, function)) return {};
  return Fail(ErrorKind::kRefused, "{} is refused, because it can run any Java method",
              Quoted(function));
}

Status CheckCalls(const ExprPtr& expr) {
  if (expr->kind == Expr::Kind::kCall) FIRELINE_TRY(CheckFunction(expr->name));
  for (const ExprPtr& arg : expr->args) FIRELINE_TRY(CheckCalls(arg));
  return {};
}

}  // namespace fireline

// What the guard lets through must stay one reading statement when it is put inside a query of
// ours.

#include "expr/guard.h"

#include <string>
#include <tuple>

#include "engines/sql/embedded_query.h"
#include "target.h"

namespace fireline {

void Fuzz(std::string_view input) {
  for (const Lexicon lexicon : {Lexicon::kSpark, Lexicon::kTrino, Lexicon::kDuckDb}) {
    std::ignore = CheckReadOnly(input, lexicon);
    std::ignore = KindOfStatement(input, lexicon);
  }
  for (const Dialect dialect : {Dialect::kSpark, Dialect::kTrino}) {
    if (const Result<std::string> query = EmbedQuery(input, dialect, {{"p", "'\\`;--"}}, 0)) {
      Require(CheckReadOnly("SELECT * FROM (" + *query + ") LIMIT 2", dialect).has_value(),
              "the guard refuses the query in brackets: " + *query);
    }
    if (const Result<std::string> table = TableNameSql(input, dialect)) {
      const Result<std::vector<Token>> tokens = Tokenize(*table, LexiconOf(dialect));
      Require(tokens && tokens->size() == (2 * SplitTableName(input)->size()) - 1,
              "a table's name is more than its parts: " + *table);
    }
  }
}

}  // namespace fireline

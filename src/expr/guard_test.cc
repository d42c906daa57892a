#include "expr/guard.h"

#include <initializer_list>

#include <gmock/gmock.h>

#include "testing/results.h"

namespace fireline {
namespace {

using Statements = std::initializer_list<std::string_view>;
constexpr auto kEveryLexicon = {Lexicon::kSpark, Lexicon::kTrino, Lexicon::kDuckDb};

void ExpectAllowed(Lexicon lexicon, Statements statements) {
  for (const std::string_view sql : statements) {
    EXPECT_EQ(MessageOf(CheckReadOnly(sql, lexicon)), "(no error)") << sql;
  }
}

void ExpectRefused(Lexicon lexicon, std::string_view reason, Statements statements) {
  for (const std::string_view sql : statements) {
    const Status checked = CheckReadOnly(sql, lexicon);
    EXPECT_TRUE(!checked && checked.error().kind == ErrorKind::kRefused) << sql;
    EXPECT_THAT(MessageOf(checked), testing::HasSubstr(reason)) << sql;
  }
}

TEST(Guard, AllowsEveryFormOfRead) {
  for (const Lexicon lexicon : kEveryLexicon) {
    ExpectAllowed(lexicon, {"SELECT*FROM t", "select 1;", "SELECT 1 ; ; -- done", "VALUES (1)",
                            "/* a */ -- b\n((SELECT 1)) UNION (SELECT 2)", "TABLE t",
                            "FROM t SELECT a", "SHOW CREATE TABLE t", "DESC t", "DESCRIBE t",
                            "EXPLAIN ANALYZE SELECT 1", "EXPLAIN (TYPE IO, FORMAT JSON) TABLE t",
                            "EXPLAIN (SELECT 1)", "WITH x AS (SELECT 1) (SELECT * FROM x)"});
  }
}

TEST(Guard, AllowsWhatIsOnlyNamedLikeAWrite) {
  for (const Lexicon lexicon : kEveryLexicon) {
    ExpectAllowed(lexicon,
                  {"WITH x AS (SELECT replace(a, 'b', 'c') FROM t) SELECT * FROM x",
                   "WITH update (delete) AS (SELECT 1) SELECT max(delete) merge FROM update",
                   "SELECT update, comment, insert FROM t AS delete",
                   "SELECT trim(delete FROM a), stack(1, 2, 3) AS (update, b) FROM t",
                   "SELECT 'x; INSERT INTO t' -- ; DROP TABLE t", "SELECT reflect FROM t",
                   "SELECT transform(a, x -> x) FROM t JOIN u USING (id)",
                   "SELECT CAST(a AS timestamp(3) with time zone), f(b) update FROM t"});
  }
}

TEST(Guard, RefusesWrites) {
  for (const Lexicon lexicon : kEveryLexicon) {
    ExpectRefused(lexicon, "begins with",
                  {"DROP TABLE t", "/* SELECT */ DELETE FROM t", "-- SELECT\rTRUNCATE TABLE t",
                   "((INSERT INTO t VALUES (1)))", "EXPLAIN ANALYZE INSERT INTO t VALUES (1)",
                   "EXPLAIN (ANALYZE, FORMAT JSON) DELETE FROM t", "EXPLAIN ANALYZE EXECUTE p",
                   "EXECUTE IMMEDIATE 'DROP TABLE t'", "CALL p()", "SET a = 1", "USE d",
                   "BEGIN DROP TABLE t; END", "; DROP TABLE t", "'select' 1"});
    ExpectRefused(lexicon, "in this statement",
                  {"WITH x AS (SELECT 1) INSERT INTO t SELECT * FROM x",
                   "WITH x AS (SELECT 1), y (values) (SELECT 2) DELETE FROM t",
                   "WITH x AS (SELECT 1) UPDATE t SET a = 1",
                   "WITH x AS (SELECT 1) MERGE WITH SCHEMA EVOLUTION INTO t USING x ON true",
                   "WITH x AS (DELETE FROM t RETURNING a) SELECT * FROM x",
                   "EXPLAIN ANALYZE WITH x AS (SELECT 1) UPDATE t SET a = 1",
                   "(WITH x AS (SELECT 1) DELETE FROM t)", "FROM t INSERT/**/OVERWRITE u SELECT a",
                   "FROM select INSERT INTO u SELECT a", "FROM t\u2003ınſert INTO u SELECT a",
                   "FROM t JOIN v ON a = 1e+0INSERT INTO u SELECT a"});
    ExpectRefused(lexicon, "second", {"SELECT 1; DROP TABLE t", "SHOW TABLES;SELECT 1"});
    ExpectRefused(lexicon, "empty", {"", " ; ", "-- SELECT 1"});
  }
}

TEST(Guard, EndsQuotesAndCommentsWhereEachEngineDoes) {
  const Statements backslash = {R"(SELECT '\'; DROP TABLE t --')",
                                R"(SELECT "\"; DROP TABLE t --")", "SELECT 1 --\\\n; DROP TABLE t"};
  ExpectAllowed(Lexicon::kSpark, backslash);
  ExpectRefused(Lexicon::kTrino, "second", backslash);
  ExpectRefused(Lexicon::kDuckDb, "second", backslash);

  const Statements nested = {"/* /* */ DROP TABLE t -- */ SELECT 1"};
  ExpectAllowed(Lexicon::kSpark, nested);
  ExpectAllowed(Lexicon::kDuckDb, nested);
  ExpectRefused(Lexicon::kTrino, "DROP", nested);

  ExpectAllowed(Lexicon::kSpark, {"SELECT /*+ COALESCE(1) */* FROM t", "SELECT `a;``b`"});
  ExpectRefused(Lexicon::kSpark, "INSERT",
                {R"(FROM (SELECT r'\') INSERT INTO u SELECT 1 --')",
                 "FROM (SELECT /*+ a */* FROM t) INSERT INTO u SELECT 1 -- */",
                 "FROM t a://-- INSERT INTO u SELECT 1"});

  ExpectAllowed(Lexicon::kDuckDb, {"SELECT $$;'$$, $a$ $$; $a$", R"(SELECT e'\';')"});
  ExpectRefused(Lexicon::kDuckDb, "second",
                {"SELECT $a$'$a$; DROP TABLE t --'", "SELECT 1 a$b$; DROP TABLE t --$b$",
                 "SELECT e''\n'\\''; DROP TABLE t --'", "SELECT 1 ` 2; DROP TABLE t --`"});
}

TEST(Guard, RefusesSparksWaysToRunOtherCode) {
  ExpectRefused(Lexicon::kSpark, "would replace",
                {"FROM t INS${x}ERT INTO u SELECT a", "SELECT '${env:HOME}'", "SELECT 1 /*${a}*/"});
  ExpectRefused(
      Lexicon::kSpark, "Java method",
      {"SELECT reflect('a', 'b')", "SELECT `Java_Method` /**/ ('a', 'b')",
       "SELECT system.builtin.try_reflect('a', 'b')", "SELECT \"reflect\"('a', 'b')",
       "SELECT IDENTIFIER('reflect')('a', 'b')", "SELECT IDENTIFIER('`reflect`')('a')",
       "SELECT IDENTIFIER('ref' || 'lect')('a')", "SELECT IDENTIFIER('ref' 'lect')('a')"});
  ExpectRefused(Lexicon::kSpark, "runs a program",
                {"SELECT TRANSFORM(a) USING 'cat' FROM t", "FROM t MAP a USING \"cat\"",
                 "FROM t REDUCE a ROW FORMAT DELIMITED USING r'cat'"});
  ExpectAllowed(Lexicon::kSpark, {"SELECT IDENTIFIER('abs')(-1) FROM IDENTIFIER('d.' || 't')",
                                  "SELECT '$' '{a}', '${ a}', get_json_object(a, '$.b')"});
}

TEST(Guard, RefusesFunctionsThatPassSqlOn) {
  ExpectRefused(Lexicon::kTrino, "table function",
                {"SELECT * FROM TABLE(pg.system.query(query => 'DELETE FROM t RETURNING a'))",
                 R"(SELECT * FROM TABLE("system"."procedure"('p')))",
                 "SELECT * FROM TABLE(exclude_columns(TABLE(SELECT * FROM TABLE(query('x')))))"});
  ExpectAllowed(Lexicon::kTrino, {"SELECT * FROM TABLE(sequence(1, 3))",
                                  "SELECT * FROM TABLE(exclude_columns(TABLE(t), DESCRIPTOR(a)))",
                                  "SELECT query FROM system.runtime.queries"});
  ExpectRefused(Lexicon::kDuckDb, "could write",
                {"FROM enable_logging(storage = 'file')", "FROM \"query\"('FROM t')"});
}

TEST(Guard, AnUnclosedQuoteIsASyntaxError) {
  const Status checked = CheckReadOnly("SELECT 'a", Dialect::kSpark);
  EXPECT_EQ(MessageOf(checked), "the quote at position 8 is not closed");
  EXPECT_EQ(checked.error().kind, ErrorKind::kEvaluation);
}

TEST(Guard, TakesAnyDepthOfBrackets) {
  std::string sql;
  for (int i = 0; i < 50'000; ++i) sql += "WITH x AS (";
  ExpectRefused(Lexicon::kSpark, "DELETE", {sql + "DELETE FROM t"});
}

TEST(Guard, TellsQueriesFromReportsAndCommands) {
  const auto kind = [](std::string_view sql) { return KindOfStatement(sql, Lexicon::kSpark); };
  EXPECT_EQ(kind("(SELECT reflect('a', 'b'));"), StatementKind::kQuery);
  EXPECT_EQ(kind("EXPLAIN INSERT INTO t VALUES (1)"), StatementKind::kReport);
  EXPECT_EQ(kind("WITH x AS (SELECT 1) INSERT INTO t TABLE x"), StatementKind::kCommand);
}

}  // namespace
}  // namespace fireline

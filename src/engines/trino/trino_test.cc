#include <gmock/gmock.h>

#include "engines/trino/cells.h"
#include "engines/trino/endpoint.h"
#include "engines/trino/session_state.h"

namespace fireline::trino {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Not;
using ::testing::Pair;

std::string OriginOrError(const std::string& url, const ConnectionOptions& options = {}) {
  const Result<Endpoint> endpoint = ParseEndpoint(url, options);
  return endpoint ? endpoint->origin : endpoint.error().message;
}

TEST(TrinoUrl, DecodesEveryPart) {
  const Endpoint endpoint = ParseEndpoint("trino://a%40b:p%2F+%25@Db:443/c%2Fd/e%20f/", {}).value();
  EXPECT_EQ(endpoint.origin, "https://db:443");
  EXPECT_EQ(endpoint.user, "a@b");
  EXPECT_EQ(endpoint.password, "p/+%");
  EXPECT_EQ(endpoint.catalog, "c/d");
  EXPECT_EQ(endpoint.schema, "e f");
}

TEST(TrinoUrl, ChoosesTlsAndPortFromEachOther) {
  EXPECT_EQ(OriginOrError("trino://a@db"), "http://db:8080");
  EXPECT_EQ(OriginOrError("trino://a@db:8443"), "https://db:8443");
  EXPECT_EQ(OriginOrError("trino://a@db:443?ssl=false"), "http://db:443");
  for (const std::string name : {"ssl", "SSL", "use_ssl", "tls"}) {
    EXPECT_EQ(OriginOrError("trino://a@db/c?" + name + "=true"), "https://db:443");
  }
}

TEST(TrinoUrl, SendsSecretsInClearOnlyToLoopback) {
  for (const std::string host : {"localhost", "127.0.0.1", "127.9.9.9", "[::1]"}) {
    EXPECT_EQ(OriginOrError("trino://a:p@" + host), "http://" + host + ":8080");
  }
  for (const std::string host : {"db", "127.0.0.1.example", "localhost.example", "192.0.2.1"}) {
    EXPECT_THAT(OriginOrError("trino://a:p@" + host), HasSubstr("only over TLS"));
    EXPECT_THAT(OriginOrError("trino://a@" + host, {.token = "t"}), HasSubstr("only over TLS"));
  }
}

TEST(TrinoUrl, PrefersItsOwnSecretAndThenThePassword) {
  const ConnectionOptions both{.token = "token", .password = "password"};
  const auto secrets = [&](const std::string& url) {
    const Endpoint endpoint = ParseEndpoint(url, both).value();
    return std::pair(endpoint.password, endpoint.token);
  };
  EXPECT_THAT(secrets("trino://a:own@db:443"), Pair("own", ""));
  EXPECT_THAT(secrets("trino://db:443?token=own"), Pair("", "own"));
  EXPECT_THAT(secrets("trino://a@db:443"), Pair("password", ""));
}

TEST(TrinoUrl, IsRefusedWithoutBeingRepeated) {
  for (const auto& [url, reason] : {
           std::pair{"trino://", "a Trino URL is"},
           {"trino://a:hunter2/x@db", "a Trino URL is"},
           {"trino://a:12/hunter2@db", "a Trino URL is"},
           {"trino://a:12?hunter2@db", "a Trino URL is"},
           {"trino://a:12#hunter2@db", "a Trino URL is"},
           {"trino://a:hunter2@db:99999", "a Trino URL is"},
           {"trino://a@db/b/c/hunter2", "a Trino URL is"},
           {"trino://a@db//hunter2", "a Trino URL is"},
           {"trino://a@db?password=hunter2", "no parameters but"},
           {"trino://a@db?ssl=hunter2", "true or false"},
           {"trino://:hunter2@db:443", "names no user"},
           {"trino://a%3Ab:hunter2@db:443", "cannot have ':'"},
           {"trino://a@db/c%0D%0Ahunter2", "catalog for Trino holds a control character"},
           {"trino://a%00hunter2@db", "user for Trino holds a control character"},
       }) {
    EXPECT_THAT(OriginOrError(url), AllOf(HasSubstr(reason), Not(HasSubstr("hunter2")))) << url;
  }
}

TEST(TrinoSessionState, SendsBackWhatTheServerSets) {
  SessionState state("hive", "");
  state.Update({{"x-trino-set-catalog", "tpch"},
                {"x-trino-set-session", "a=1"},
                {"x-trino-set-session", "b=x%2Cy"},
                {"x-trino-set-session", "c=3"},
                {"x-trino-added-prepare", "q=SELECT+1"}});
  state.Update({{"x-trino-set-session", "a=2"},
                {"x-trino-clear-session", "c"},
                {"x-trino-deallocated-prepare", "q"}});
  HttpHeaders headers;
  state.AddTo(headers);
  EXPECT_THAT(headers, AllOf(Contains(Pair("X-Trino-Catalog", "tpch")),
                             Contains(Pair("X-Trino-Session", "a=2,b=x%2Cy")),
                             Not(Contains(Key("X-Trino-Schema"))),
                             Not(Contains(Key("X-Trino-Prepared-Statement")))));
}

std::optional<Value> CellOf(const std::string& json, const Type& type) {
  simdjson::dom::parser parser;
  return ReadCell(parser.parse(json).value(), type);
}

TEST(TrinoCells, RoundARealOnce) {
  // The nearest double to these digits rounds to the next float.
  EXPECT_EQ(CellOf("7.038531E-26", TypeId::kFloat)->floating(), double{7.038531e-26F});
}

TEST(TrinoCells, ReadBinaryKeysInEitherSpelling) {
  const Type type = Type::Map(TypeId::kBinary, TypeId::kInt);
  for (const char* json : {R"({"YWI=": 1})", R"({"61 62": 1})"}) {
    EXPECT_EQ(CellOf(json, type)->items().front().string(), "ab") << json;
  }
}

TEST(TrinoCells, HaveNoValueIfTheyAreNotOfTheirType) {
  EXPECT_FALSE(CellOf("1.5", TypeId::kBigint));
  EXPECT_FALSE(CellOf("true", TypeId::kDouble));
  EXPECT_FALSE(CellOf("[1]", TypeId::kInt));
  EXPECT_FALSE(CellOf("{}", Type::Array(TypeId::kInt)));
  EXPECT_FALSE(CellOf("[1, 2]", Type::Struct({{"a", TypeId::kInt}})));
  EXPECT_FALSE(CellOf(R"("2024-01-01 00:00:00 Nowhere")", TypeId::kTimestamp));
  EXPECT_FALSE(CellOf(R"("61 6")", TypeId::kBinary));
}

}  // namespace
}  // namespace fireline::trino

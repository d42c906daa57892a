#include "engines/spark/endpoint.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "testing/results.h"

namespace fireline::spark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

Endpoint Parsed(std::string_view url, std::string_view token = "") {
  return Unwrap(ParseEndpoint(url, token));
}

TEST(SparkEndpoint, HasADefaultPort) {
  EXPECT_EQ(Parsed("sc://Lake.example").address, "lake.example:15002");
  EXPECT_EQ(Parsed("sc://lake.example:443/").address, "lake.example:443");
  EXPECT_EQ(Parsed("sc://[::1]").address, "[::1]:15002");
  EXPECT_EQ(Parsed("sc://[2001:db8::7]:80/;user_id=a").address, "[2001:db8::7]:80");
}

TEST(SparkEndpoint, DecodesValuesAndKeepsTheRestAsHeaders) {
  const Endpoint endpoint =
      Parsed("sc://h/;token=a%3Bb==;X-Id=1;x-id=50%+%2x;user_id=%C3%A9;", "t");
  EXPECT_EQ(endpoint.token, "a;b==");
  EXPECT_EQ(endpoint.user_id, "é");
  EXPECT_THAT(endpoint.headers, ElementsAre(Pair("x-id", "50%+%2x")));
}

TEST(SparkEndpoint, ATokenLeavesThisMachineOnlyOverTls) {
  for (const std::string host : {"localhost", "127.0.0.1", "127.8.0.1", "[::1]"}) {
    EXPECT_FALSE(Parsed("sc://" + host, "t").tls) << host;
    EXPECT_TRUE(Parsed("sc://" + host + "/;use_ssl=TRUE").tls) << host;
  }
  for (const std::string host : {"lake", "127.0.0.1.example", "localhost.example", "[::2]"}) {
    EXPECT_FALSE(Parsed("sc://" + host).tls) << host;
    EXPECT_TRUE(Parsed("sc://" + host, "t").tls) << host;
    EXPECT_TRUE(Parsed("sc://" + host + "/;token=t;use_ssl=false").tls) << host;
  }
}

TEST(SparkEndpoint, NamesAFaultWithoutRepeatingTheUrl) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"sc://", "no valid host"},
      {"sc://hunter2@h", "no valid host"},
      {"sc://me:hunter2@h", "no port"},
      {"sc://h:65536", "no port"},
      {"sc://h:0", "no port"},
      {"sc://[::1", "no IPv6 address"},
      {"sc://h/token=hunter2", "cannot have a path"},
      {"sc://h/;a=b;hunter2", "parameter 2 of the Spark URL is not KEY=VALUE"},
      {"sc://h/;use_ssl=hunter2", "neither true nor false"},
      {"sc://h/;session_id=hunter2", "UUID"},
      {"sc://h/;user_id=%FF", "not UTF-8"},
      {"sc://h/;key=hunter2%0D%0Aa:b", "printable ASCII"},
      {"sc://h/;token=hunter2%0A", "printable ASCII"},
  };
  for (const auto& [url, fault] : cases) {
    const std::string message = MessageOf(ParseEndpoint(url, ""));
    EXPECT_THAT(message, HasSubstr(fault)) << url;
    EXPECT_THAT(message, Not(HasSubstr("hunter2")));
  }
}

}  // namespace
}  // namespace fireline::spark

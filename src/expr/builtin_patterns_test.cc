#include "expr/builtin_patterns.h"

#include <gtest/gtest.h>

#include "core/regex.h"
#include "testing/results.h"

namespace fireline {
namespace {

using Texts = std::initializer_list<const char*>;

void ExpectBuiltin(std::string_view name, Texts found, Texts not_found) {
  const Regex regex = Unwrap(Regex::Compile(BuiltinPattern(name).value()));
  for (const char* text : found) EXPECT_TRUE(Unwrap(regex.Find(text))) << text;
  for (const char* text : not_found) EXPECT_FALSE(Unwrap(regex.Find(text))) << text;
}

TEST(BuiltinPatterns, Email) {
  ExpectBuiltin("email",
                {"ann.o'hara+x@mail.a-b.org", R"("a\"b"@x.no)", "a@[10.0.0.255]", "a@[ipv6:::1]"},
                {"ann@localhost", "@x.no", "a@-x.no", "A@X.NO", "a@[10.0.0.256]", "a@[1.2.3]"});
}

TEST(BuiltinPatterns, Url) {
  ExpectBuiltin("url", {"see https://a.no/b?c", "ftp://日本"},
                {"http://.a.no", "http://a", "file://a.no", "http:// a"});
}

TEST(BuiltinPatterns, CreditCard) {
  ExpectBuiltin(
      "credit_card",
      {"4000000000000002", "no. 5100 0000 0000 0008.", "3400-000000-00009", "6500000000000002"},
      {"4000-0000 0000-0002", "5600000000000003", "40000000000000021", "3400 0000 0000 009"});
}

TEST(BuiltinPatterns, Ssn) {
  ExpectBuiltin("ssn", {"123-45-6789", "123 45 6789", "x123456789"},
                {"123-45 6789", "000-45-6789", "123-00-6789", "123-45-0000", "666-45-6789",
                 "900-45-6789", "078-05-1120", "219099999"});
}

}  // namespace
}  // namespace fireline

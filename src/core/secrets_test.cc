#include "core/secrets.h"

#include <gtest/gtest.h>

namespace fireline {
namespace {

TEST(Secrets, AreMaskedInEveryPlaceThatAUrlHasForThem) {
  EXPECT_EQ(MaskSecrets("jdbc:clickhouse://ch:8123/db?user=ana&password=a;b@c&ssl=true"),
            "jdbc:clickhouse://ch:8123/db?user=ana&password=***&ssl=true");
  EXPECT_EQ(MaskSecrets("no route to trino://ana:p@ss/w@trino:8443/hive today"),
            "no route to trino://ana:***@trino:8443/hive today");
  EXPECT_EQ(MaskSecrets("--engine=sc://h:1/;use_ssl=true;token=abc;x-auth=Basic YQ=="),
            "--engine=sc://h:1/;use_ssl=true;token=***;x-auth=***");
  for (const std::string user : {"l:it's-one", "l:2024/One", "me@corp:One"})
    EXPECT_EQ(MaskSecrets("s://" + user + "@h"),
              "s://" + user.substr(0, user.find(':')) + ":***@h");
  EXPECT_EQ(MaskSecrets("USING jdbc OPTIONS (user 'ana', PASSWORD 'a b')"),
            "USING jdbc OPTIONS (user 'ana', PASSWORD '***')");
}

TEST(Secrets, LeaveOtherTextAlone) {
  for (const char* text : {"trino://ana@trino:8080/hive", "SELECT 1 WHERE key='a';x=1",
                           "http://rm:8088/proxy?user=ana@example.com"})
    EXPECT_EQ(MaskSecrets(text), text);
}

TEST(Secrets, OfAUrlAreMaskedWhereverTheyAreQuoted) {
  const char* with_blank = "jdbc:ch://h/?password=5%zz off&ssl=true";
  EXPECT_EQ(MaskSecretsOf(with_blank, with_blank), "jdbc:ch://h/?password=***&ssl=true");
  EXPECT_EQ(MaskSecretsOf("jdbc:ch://h/?password=open%20sesame", "bad: open sesame, open%20sesame"),
            "bad: ***, ***");
}

}  // namespace
}  // namespace fireline

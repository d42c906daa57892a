#include <array>
#include <bit>
#include <cmath>
#include <filesystem>
#include <limits>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/decimal.h"
#include "store/file_store.h"
#include "store/stored_history.h"
#include "store/stored_json.h"
#include "testing/results.h"

namespace fireline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RunStoreTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  const std::string path_ =
      testing::TempDir() + "fireline-" + std::to_string(std::random_device()()) + ".db";
};

TEST_F(RunStoreTest, MigratesAnOlderFileWholeOrNotAtAll) {
  const std::array<std::string_view, 3> steps = {"CREATE TABLE t (a); INSERT INTO t VALUES (7)",
                                                 "ALTER TABLE t ADD b DEFAULT 1", "NONSENSE"};
  const auto open = [&](std::size_t version) {
    return OpenStoreFile(path_, StoreAccess::kCreate, std::span(steps).first(version));
  };
  Unwrap(open(1));
  EXPECT_THAT(MessageOf(open(3)), HasSubstr("NONSENSE"));
  EXPECT_THAT(MessageOf(Unwrap(open(1)).Integer("SELECT b FROM t")), HasSubstr("no such column"));
  EXPECT_EQ(Unwrap(Unwrap(open(2)).Integer("SELECT a + b FROM t")), 8);
  EXPECT_THAT(MessageOf(open(1)), HasSubstr("has format version 2"));
}

TEST_F(RunStoreTest, UndoesSavesInsideATransactionThatFails) {
  FileStore store = Unwrap(FileStore::Open(path_, StoreAccess::kCreate));
  EXPECT_FALSE(store.database().Write([&]() -> Status {
    Unwrap(store.Save({"d", 1}, {}, {}));
    return store.SetExcluded(std::array<std::int64_t, 1>{9}, true);
  }));
  EXPECT_TRUE(Unwrap(store.List({})).empty());
}

TEST_F(RunStoreTest, BaselinesHoldOnlyEarlierRunsThatCount) {
  FileStore store = Unwrap(FileStore::Open(path_, StoreAccess::kCreate));
  const Metric size{"Dataset", "*", "Size"};
  const auto save = [&](const RunKey& key, Metric metric, std::optional<std::int64_t> value) {
    if (value) metric.value = Value::Integer(*value);
    return Unwrap(store.Save(key, {.metrics = {metric}}, {})).id;
  };
  save({"d", 3, {{"k", "v"}, {"j", "w"}}}, size, 30);
  save({"d", 1}, size, 10);
  Unwrap(store.SetExcluded(std::array{save({"d", 2}, size, 20)}, true));
  save({"d", 4}, size, std::nullopt);
  save({"d", 5}, {.entity = "Dataset", .instance = "*", .name = "Size", .variant = "x"}, 50);
  save({"other", 6}, size, 60);
  save({"d", 7}, size, 70);
  save({"d", 8}, size, 80);

  const StoredHistory history(store, {"d", 7});
  const auto values = [&](const HistoryFilter& filter) {
    std::vector<double> numbers;
    for (const PastValue& past : Unwrap(history.ValuesOf(size, filter)))
      numbers.push_back(past.value);
    return numbers;
  };
  EXPECT_THAT(values({}), ElementsAre(10, 30));
  EXPECT_THAT(values({.tags = {{"k", "v"}}}), ElementsAre(30));
  EXPECT_THAT(values({.from = 3, .to = 9}), ElementsAre(30));
  EXPECT_THAT(values({.to = 1}), ElementsAre(10));
}

TEST(StoredValueTest, ReadsBackWithItsType) {
  std::vector<Value> values = {Value(),
                               Value::Null(Type::Decimal(5, 2)),
                               Value::Boolean(true),
                               Value::Integer(std::numeric_limits<std::int64_t>::min()),
                               Value::Integer(-3, TypeId::kDate),
                               Value::Integer(14, TypeId::kMonthInterval),
                               Value::Decimal(1 - PowerOfTen(38), Type::Decimal(38, 20)),
                               Value::Double(-0.0),
                               Value::Double(0.1F, TypeId::kFloat),
                               Value::Double(std::nan("")),
                               Value::Double(-std::numeric_limits<double>::infinity()),
                               Value::Double(std::numeric_limits<double>::denorm_min()),
                               Value::String(std::string("a\0\"\xff", 4)),
                               Value::String("", TypeId::kBinary),
                               Value::Nested({Value::String("k"), Value::Integer(1)},
                                             Type::Map(TypeId::kString, TypeId::kBigint)),
                               Value::Nested({}, Type::Array(TypeId::kInt))};
  std::mt19937_64 random(1);
  for (int i = 0; i < 500; ++i) values.push_back(Value::Double(std::bit_cast<double>(random())));
  std::vector<Field> fields;
  for (const Value& value : values) fields.push_back({"a:b,<c>", value.type()});
  values.push_back(Value::Nested(values, Type::Struct(fields)));

  for (const Value& value : values) {
    const Value read = Unwrap(DecodeStoredValue(EncodeStoredValue(value)));
    EXPECT_EQ(read.type(), value.type());
    EXPECT_EQ(read.ToString(), value.ToString());
  }
}

TEST(StoredValueTest, RefusesAMapWithAKeyButNoValue) {
  const Value map =
      Value::Nested({Value::String("k")}, Type::Map(TypeId::kString, TypeId::kBigint));
  EXPECT_THAT(MessageOf(DecodeStoredValue(EncodeStoredValue(map))), HasSubstr("damaged"));
}

}  // namespace
}  // namespace fireline

#include "engines/local/scan/hashing.h"

#include <random>
#include <set>

#include <gtest/gtest.h>

#include "metrics/bytes/state_bytes.h"

namespace fireline {
namespace {

Key KeyOfRow(std::span<const Value> row) {
  std::vector<Column> columns;
  for (const Value& value : row) columns.push_back(Column::FromValues(value.type(), {&value, 1}));
  return KeysOf(columns)[0];
}

// Stored key counts are worthless once these change: raise the version with them.
TEST(Keys, AreThoseOfTheirHashVersion) {
  EXPECT_EQ(kKeyHashVersion, 2);
  EXPECT_EQ(KeyOfRow({{Value::Integer(1)}}).low, 0xB456BCFC34C2CB2C);  // Murmur3's finaliser.
  EXPECT_EQ(KeyOfRow({{Value::String("")}}),
            (Key{0x6001C324468D497F, 0x99AA06D3014798D8}));  // XXH3.
  EXPECT_EQ(KeyOfRow({{Value::Integer(1), Value::Null(TypeId::kBigint)}}),
            (Key{0x2D0E3AD76AD54E4E, 0x00EE47D648C2C8BF}));  // Worked out in Python.
}

TEST(Keys, DifferForEveryTupleOfAFewLikeValues) {
  const std::vector<Value> few = {Value::Null(TypeId::kBigint), Value::Integer(0),
                                  Value::Integer(1), Value::Integer(-1)};
  constexpr std::size_t kColumns = 8;
  constexpr std::size_t kTuples = 1 << (2 * kColumns);
  std::vector<Column> columns;
  for (std::size_t column = 0; column < kColumns; ++column) {
    std::vector<Value> values;
    for (std::size_t row = 0; row < kTuples; ++row) values.push_back(few[row >> (2 * column) & 3]);
    columns.push_back(Column::FromValues(TypeId::kBigint, values));
  }
  std::set<std::uint64_t> lows;
  for (const Key key : KeysOf(columns)) lows.insert(key.low);
  EXPECT_EQ(lows.size(), kTuples);
}

TEST(Keys, DoNotDependOnDictionariesOrBatches) {
  std::mt19937 random(1);
  KeyMaker maker;
  for (int round = 0; round < 50; ++round) {
    std::vector<Value> words = {Value::Null(TypeId::kString)};
    words.resize(1 + (random() % 40), Value::String(""));
    for (Value& word : std::span(words).subspan(1)) word = Value::String(std::to_string(random()));
    const auto entries = std::make_shared<Column>(Column::FromValues(TypeId::kString, words));
    for (int batch = 0; batch < 5; ++batch) {
      Column coded = Column::AllocateCodes(entries, random() % 20);
      for (std::uint32_t& code : coded.MutableValues<std::uint32_t>())
        code = random() % words.size();
      const Column number = Column::Constant(Value::Integer(batch), coded.rows);
      std::vector<Key> keys;
      maker.Append({{coded, number}}, keys);
      ASSERT_EQ(keys.size(), coded.rows);
      for (std::size_t row = 0; row < coded.rows; ++row)
        ASSERT_EQ(keys[row], KeyOfRow({{coded.At(row), number.At(row)}}));
    }
  }
}

}  // namespace
}  // namespace fireline

#include "engines/local/scan/hashing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/floating.h"
#include "core/length_order.h"

namespace fireline {
namespace {

/// No decimal of 38 digits has this upper half.
constexpr Key kNullKey = {0x9E3779B97F4A7C15, 0x7F4A7C159E3779B9};

/// Murmur3's finaliser. It is one-to-one, so different numbers never share a key.
constexpr std::uint64_t Scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 33)) * 0xFF51AFD7ED558CCD;
  bits = (bits ^ (bits >> 33)) * 0xC4CEB9FE1A85EC53;
  return bits ^ (bits >> 33);
}

Key KeyOfBytes(const void* bytes, std::size_t size) {
  const XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return {hash.low64, hash.high64};
}

Key CombineKeys(Key first, Key second) {
  const std::array<Key, 2> both = {first, second};
  return KeyOfBytes(both.data(), sizeof both);
}

Key KeyOf(std::uint8_t value) { return {Scramble(value)}; }
Key KeyOf(std::int64_t value) { return {Scramble(value)}; }
Key KeyOf(double value) { return {Scramble(std::bit_cast<std::uint64_t>(Canonical(value)))}; }
Key KeyOf(std::string_view text) { return KeyOfBytes(text.data(), text.size()); }
Key KeyOf(ItemRange range) { return {Scramble(range.size)}; }
Key KeyOf(Int128 value) {
  const auto high = static_cast<std::uint64_t>(value >> 64);
  return {Scramble(static_cast<std::uint64_t>(value) ^ Scramble(high)), high};
}

/// One step of a polynomial modulo 2^128, whose coefficients are the keys of a row's columns. They
/// are well mixed already, so three multiplications do what a hash of 32 bytes would.
Key Extended(Key tuple, Key next) {
  using Wide = unsigned __int128;
  constexpr Wide kBase = (Wide{0x2360ED051FC65DA4} << 64) | 0x4385DF649FCCF645;
  const auto wide = [](Key key) { return (Wide{key.high} << 64) | key.low; };
  const Wide sum = (wide(tuple) * kBase) + wide(next);
  return {static_cast<std::uint64_t>(sum), static_cast<std::uint64_t>(sum >> 64)};
}

std::vector<Key> KeysOfNested(const Column& column) {
  const std::vector<Key> items = KeysOf(column.children);
  std::vector<Key> keys(column.rows);
  for (std::size_t row = 0; row < column.rows; ++row) {
    const ItemRange range = column.ItemsOf(row);
    keys[row] = KeyOf(range);
    // Long sequences can be made to cancel in a polynomial.
    for (const Key& item : std::span(items).subspan(range.begin, range.size))
      keys[row] = CombineKeys(keys[row], item);
  }
  return keys;
}

/// Calls `take(row, key)` for each row.
template <class Take>
void VisitKeys(const Column& column, PerEntry<Key>& entries, const Take& take) {
  const auto keys_of = [](const Column& dictionary) { return KeysOf({&dictionary, 1}); };
  if (const std::vector<Key>* known = entries.Of(column, keys_of)) {
    for (std::size_t row = 0; const std::uint32_t code : column.Codes())
      take(row++, (*known)[code]);
    return;
  }
  const Column flat = column.Flat();
  const auto visit = [&, valid = flat.valid.get()](const auto& values, const auto& key_of) {
    for (std::size_t row = 0; row < values.size(); ++row)
      take(row, valid == nullptr || valid[row] != 0 ? key_of(values[row]) : kNullKey);
  };
  if (!flat.children.empty()) return visit(KeysOfNested(flat), std::identity());
  VisitStorage(flat.type, [&]<class T>(std::type_identity<T>) {
    visit(flat.Values<T>(), [](T value) { return KeyOf(value); });
  });
}

/// Flattened, so that the hash is compiled for one length and keeps none of its branches.
template <class T>
[[gnu::flatten]] std::uint64_t SparkHashOf(T value, std::uint64_t seed) {
  return XXH64(&value, sizeof value, seed);
}

/// Over the fewest big-endian bytes that hold the number and its sign, as Java's BigInteger.
std::uint64_t SparkHashOfWideDecimal(Int128 value, std::uint64_t seed) {
  const auto bytes = std::bit_cast<std::array<std::int8_t, 16>>(std::byteswap(value));
  std::size_t first = 0;
  while (first + 1 < bytes.size() && bytes.at(first) == (bytes.at(first + 1) < 0 ? -1 : 0)) ++first;
  return XXH64(bytes.data() + first, bytes.size() - first, seed);
}

[[gnu::noinline]] std::uint64_t SparkHashAt(const Column& column, std::size_t row,
                                            std::uint64_t seed) {
  if (!column.IsValid(row)) return seed;
  switch (column.type.id()) {
    case TypeId::kNull:
      return seed;
    case TypeId::kBoolean:
      return SparkHashOf<std::int32_t>(column.Values<std::uint8_t>()[row], seed);
    case TypeId::kBigint:
    case TypeId::kTimestamp:
    case TypeId::kInterval:
      return SparkHashOf(column.Values<std::int64_t>()[row], seed);
    case TypeId::kFloat:
      return SparkHashOf(static_cast<float>(Canonical(column.Values<double>()[row])), seed);
    case TypeId::kDouble:
      return SparkHashOf(Canonical(column.Values<double>()[row]), seed);
    case TypeId::kDecimal:
      if (column.type.precision() > 18)
        return SparkHashOfWideDecimal(column.Values<Int128>()[row], seed);
      return SparkHashOf(static_cast<std::int64_t>(column.Values<Int128>()[row]), seed);
    case TypeId::kString:
    case TypeId::kBinary: {
      const std::string_view text = column.Values<std::string_view>()[row];
      return XXH64(text.data(), text.size(), seed);
    }
    case TypeId::kArray:
    case TypeId::kMap:
    case TypeId::kStruct: {
      const ItemRange range = column.ItemsOf(row);
      for (std::size_t item = range.begin; item < range.begin + range.size; ++item) {
        for (const Column& child : column.children) seed = SparkHashAt(child, item, seed);
      }
      return seed;
    }
    default:
      return SparkHashOf(static_cast<std::int32_t>(column.Values<std::int64_t>()[row]), seed);
  }
}

}  // namespace

void KeyMaker::Append(std::span<const Column> columns, std::vector<Key>& keys) {
  entries_.resize(columns.size());
  const std::size_t before = keys.size();
  keys.resize(before + columns.front().rows);
  Key* made = keys.data() + before;
  VisitKeys(columns.front(), entries_.front(),
            [made](std::size_t row, Key key) { made[row] = key; });
  for (std::size_t i = 1; i < columns.size(); ++i) {
    VisitKeys(columns[i], entries_[i],
              [made](std::size_t row, Key key) { made[row] = Extended(made[row], key); });
  }
  // Equal columns leave the lowest bits of a polynomial alike.
  if (columns.size() > 1) {
    for (Key& key : std::span(keys).subspan(before)) key.low ^= key.high;
  }
}

std::vector<Key> KeysOf(std::span<const Column> columns) {
  std::vector<Key> keys;
  KeyMaker().Append(columns, keys);
  return keys;
}

[[gnu::flatten]] std::vector<std::uint64_t> SparkHashes(const Column& column) {
  constexpr std::uint64_t kSparkSeed = 42;
  std::vector<std::uint64_t> hashes(column.rows);
  const auto rows = std::views::iota(0U, static_cast<std::uint32_t>(column.rows));
  if (!column.valid && StorageOf(column.type) == Storage::kText) {
    const auto texts = column.Values<std::string_view>();
    for (const std::uint32_t row : InOrderOfLength(texts, rows))
      hashes[row] = XXH64(texts[row].data(), texts[row].size(), kSparkSeed);
  } else if (!column.valid && column.type.id() == TypeId::kBigint) {
    for (const std::uint32_t row : rows)
      hashes[row] = SparkHashOf(column.Values<std::int64_t>()[row], kSparkSeed);
  } else {
    for (const std::uint32_t row : rows) hashes[row] = SparkHashAt(column, row, kSparkSeed);
  }
  return hashes;
}

}  // namespace fireline

#include "engines/local/columnar/snappy.h"

#include <random>
#include <vector>

#include <arrow/result.h>
#include <arrow/util/compression.h>
#include <gtest/gtest.h>

namespace fireline {
namespace {

using Bytes = std::vector<std::uint8_t>;

std::optional<Bytes> Expand(const Bytes& compressed) {
  const std::optional<SnappyBlock> block = SnappyBlock::Parse(compressed);
  if (!block) return std::nullopt;
  Bytes output(block->size());
  return block->Decompress(output.data()) ? std::optional(output) : std::nullopt;
}

/// Noise, runs and repeats at every distance, so that each kind of element occurs.
Bytes MixedBytes(std::mt19937& random) {
  Bytes bytes;
  for (unsigned pieces = random() % 200; pieces > 0; --pieces) {
    const std::size_t length = random() % (random() % 4 == 0 ? 400 : 12);
    const std::size_t distance = random() % 3 == 0 ? 0 : random() % (random() % 2 == 0 ? 70 : 5000);
    for (std::size_t count = 0; count < length; ++count) {
      const bool repeats = distance > 0 && distance <= bytes.size();
      bytes.push_back(repeats ? bytes[bytes.size() - distance] : random());
    }
  }
  return bytes;
}

class Snappy : public testing::Test {
 protected:
  Bytes Compress(const Bytes& plain) {
    Bytes bytes(library_->MaxCompressedLen(plain.size(), plain.data()));
    bytes.resize(*library_->Compress(plain.size(), plain.data(), bytes.size(), bytes.data()));
    return bytes;
  }

  std::optional<Bytes> ExpandWithLibrary(const Bytes& bytes) {
    Bytes plain(bytes.size() * 32 + 1);
    const auto size = library_->Decompress(bytes.size(), bytes.data(), plain.size(), plain.data());
    return size.ok() ? std::optional(Bytes(plain.begin(), plain.begin() + *size)) : std::nullopt;
  }

  std::mt19937 random_{1};
  std::unique_ptr<arrow::util::Codec> library_ =
      *arrow::util::Codec::Create(arrow::Compression::SNAPPY);
};

TEST_F(Snappy, ExpandsWhatTheLibraryCompresses) {
  for (int round = 0; round < 300; ++round) {
    const Bytes plain = MixedBytes(random_);
    ASSERT_EQ(Expand(Compress(plain)), plain);
  }
  const Bytes zeros(1 << 20);
  EXPECT_EQ(Expand(Compress(zeros)), zeros);
}

TEST_F(Snappy, JudgesDamageAsTheLibraryDoes) {
  for (int round = 0; round < 1000; ++round) {
    Bytes damaged = Compress(MixedBytes(random_));
    damaged[random_() % damaged.size()] = random_();
    if (round % 10 == 0) damaged.resize(1 + random_() % damaged.size());
    ASSERT_EQ(Expand(damaged), ExpandWithLibrary(damaged)) << "round " << round;
  }
}

TEST_F(Snappy, ExpandsTwoBlocksAtOnceAsTheLibraryDoesEach) {
  for (int round = 0; round < 600; ++round) {
    std::array pair = {Compress(MixedBytes(random_)), Compress(MixedBytes(random_))};
    if (Bytes& damaged = pair.at(round % 2); round % 3 == 0)
      damaged[random_() % damaged.size()] = random_();
    const auto first = SnappyBlock::Parse(pair[0]);
    const auto second = SnappyBlock::Parse(pair[1]);
    if (!first || !second) continue;
    std::array outputs = {Bytes(first->size()), Bytes(second->size())};
    const std::array expected = {ExpandWithLibrary(pair[0]), ExpandWithLibrary(pair[1])};
    const bool is_sound = first->DecompressWith(outputs[0].data(), *second, outputs[1].data());
    ASSERT_EQ(is_sound, expected[0] && expected[1]) << "round " << round;
    ASSERT_TRUE(!is_sound || (outputs[0] == expected[0] && outputs[1] == expected[1]));
  }
}

TEST_F(Snappy, ReadsOffsetsOfFourBytes) {
  // Size 5; the literal "ab"; a copy of 3 bytes from 2 back.
  EXPECT_EQ(Expand({5, 1 << 2, 'a', 'b', 2 << 2 | 3, 2, 0, 0, 0}),
            (Bytes{'a', 'b', 'a', 'b', 'a'}));
}

}  // namespace
}  // namespace fireline

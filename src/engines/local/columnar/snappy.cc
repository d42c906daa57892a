#include "engines/local/columnar/snappy.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

namespace fireline {
namespace {

// A block is a series of elements. The low two bits of an element's tag byte say whether it is a
// literal, whose bytes follow, or a copy of earlier output, whose offset follows in 1, 2 or 4
// bytes.
constexpr unsigned kLiteral = 0;
constexpr unsigned kNearCopy = 1;
constexpr unsigned kFarCopy = 3;

constexpr std::size_t kLongestInlineLiteral = 60;
/// No copy is longer, and it takes 3 bytes, which bounds the ratio of compression.
constexpr std::size_t kLongestCopy = 64;
/// The most that an ordinary element reads or writes, overruns included.
constexpr std::size_t kElementRoom = kLongestCopy + 3;

constexpr std::size_t LengthOfTag(unsigned tag) {
  return (tag & 3) == kNearCopy ? 4 + (tag >> 2 & 7) : 1 + (tag >> 2);
}

constexpr std::size_t OffsetInTag(unsigned tag) {
  return (tag & 3) == kNearCopy ? tag >> 5 << 8 : 0;
}

/// For each tag, its length less the part of the offset that it holds, so the length is the low
/// byte. With the rest of the offset taken off, it is positive only for what is not ordinary: a
/// long literal, a far copy, or a copy that reads what it writes.
constexpr auto kLengthLessOffset = [] {
  std::array<std::int16_t, 256> table{};
  for (unsigned tag = 0; tag < table.size(); ++tag) {
    const bool is_literal = (tag & 3) == kLiteral;
    const bool is_rare =
        (tag & 3) == kFarCopy || (is_literal && LengthOfTag(tag) > kLongestInlineLiteral);
    table[tag] = static_cast<std::int16_t>(
        is_rare ? INT16_MAX : LengthOfTag(tag) - (is_literal ? 256 : OffsetInTag(tag)));
  }
  return table;
}();

/// Reads before it writes, so the two may overlap.
void MoveSixteen(std::uint8_t* to, const std::uint8_t* from) {
  std::array<std::uint8_t, 16> bytes;
  std::memcpy(bytes.data(), from, bytes.size());
  std::memcpy(to, bytes.data(), bytes.size());
}

/// A place in a block, small enough that two fit in registers.
struct SnappyLane {
  const std::uint8_t* in;
  std::uint8_t* out;
  const std::uint8_t* out_begin;
  std::size_t tag = *in;

  /// Decodes an element if it is ordinary. There must be `kElementRoom` in both buffers.
  [[gnu::always_inline]] bool Step() {
    static constexpr std::array<std::uint16_t, 4> kOffsetMasks = {0, 0xFF, 0xFFFF, 0};
    const std::size_t kind = tag & 3;
    const std::ptrdiff_t length = kLengthLessOffset[tag] & 0xFF;
    std::uint16_t trailer = 0;
    std::memcpy(&trailer, in + 1, sizeof trailer);
    const std::ptrdiff_t overlap = kLengthLessOffset[tag] - (trailer & kOffsetMasks[kind]);
    if (overlap > 0 || length - overlap > out - out_begin) [[unlikely]]
      return false;
    // Which kind comes next is unpredictable, so both are worked out, and one is chosen.
    const std::uint8_t* from = out + (overlap - length);
    std::size_t size = kind + 1;
    const std::size_t literal_size = (tag >> 2) + 2;
    const std::size_t tag_after_literal = in[literal_size];
    tag = in[size];
#ifdef __x86_64__
    // The compiler would make a branch of this.
    asm("test %3, %3; cmovz %4, %0; cmovz %5, %1; cmovz %6, %2"
        : "+&r"(from), "+&r"(size), "+&r"(tag)
        : "r"(kind), "r"(in + 1), "r"(literal_size), "r"(tag_after_literal)
        : "cc");
#else
    if (kind == kLiteral)
      std::tie(from, size, tag) = std::tuple(in + 1, literal_size, tag_after_literal);
#endif
    MoveSixteen(out, from);
    if (length > 16) [[unlikely]] {
      for (std::ptrdiff_t at = 16; at < length; at += 16) MoveSixteen(out + at, from + at);
    }
    out += length;
    in += size;
    return true;
  }
};

struct SnappyCursor {
  const std::uint8_t* in;
  const std::uint8_t* in_end;
  std::uint8_t* out_begin;
  std::uint8_t* out;
  std::uint8_t* out_end;

  /// How many ordinary elements surely fit.
  [[nodiscard]] std::size_t Room() const {
    return std::min(in_end - in, out_end - out) / kElementRoom;
  }
  [[nodiscard]] SnappyLane Lane() const { return {in, out, out_begin}; }

  /// Takes the lane's place, and goes past the element that it stopped at, if it did.
  bool Resume(const SnappyLane& lane, bool stopped) {
    in = lane.in;
    out = lane.out;
    return !stopped || DecodeOne();
  }

  bool Finish() {
    while (in < in_end) {
      SnappyLane lane = Lane();
      const std::size_t room = Room();
      std::size_t left = room;
      while (left > 0 && lane.Step()) --left;
      if (!Resume(lane, left > 0 || room == 0)) return false;
    }
    return out == out_end;
  }

  /// Decodes one element of any kind, with every bound checked.
  bool DecodeOne() {
    const unsigned byte = *in++;
    const unsigned kind = byte & 3;
    std::size_t length = LengthOfTag(byte);
    if (kind == kLiteral) {
      if (length > kLongestInlineLiteral) {
        const std::optional<std::size_t> stored = ReadNumber(length - kLongestInlineLiteral);
        if (!stored) return false;
        length = *stored + 1;
      }
      if (length > static_cast<std::size_t>(std::min(in_end - in, out_end - out))) return false;
      out = std::copy_n(in, length, out);
      in += length;
      return true;
    }
    const std::optional<std::size_t> stored = ReadNumber(kind == kFarCopy ? 4 : kind);
    if (!stored) return false;
    const std::size_t offset = OffsetInTag(byte) + *stored;
    if (offset == 0 || offset > static_cast<std::size_t>(out - out_begin) ||
        length > static_cast<std::size_t>(out_end - out)) {
      return false;
    }
    // A copy that overlaps itself repeats a pattern, of which twice as much is there each time.
    const std::uint8_t* const pattern = out - offset;
    for (const std::uint8_t* const end = out + length; out < end;) {
      out = std::copy_n(pattern, std::min(out - pattern, end - out), out);
    }
    return true;
  }

  std::optional<std::size_t> ReadNumber(std::size_t bytes) {
    if (bytes > static_cast<std::size_t>(in_end - in)) return std::nullopt;
    std::size_t number = 0;
    for (std::size_t at = 0; at < bytes; ++at) number |= std::size_t{*in++} << (8 * at);
    return number;
  }
};

SnappyCursor CursorOf(std::span<const std::uint8_t> elements, std::uint8_t* output,
                      std::size_t size) {
  return {elements.data(), elements.data() + elements.size(), output, output, output + size};
}

}  // namespace

std::optional<SnappyBlock> SnappyBlock::Parse(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t kLongestVarint = 5;
  std::size_t size = 0;
  for (std::size_t at = 0; at < std::min(bytes.size(), kLongestVarint); ++at) {
    size |= std::size_t{bytes[at] & 0x7FU} << (7 * at);
    if (bytes[at] >= 0x80) continue;
    if (size > bytes.size() * kLongestCopy / 3) break;
    return SnappyBlock(size, bytes.subspan(at + 1));
  }
  return std::nullopt;
}

bool SnappyBlock::Decompress(std::uint8_t* output) const {
  return CursorOf(elements_, output, size_).Finish();
}

bool SnappyBlock::DecompressWith(std::uint8_t* output, const SnappyBlock& other,
                                 std::uint8_t* other_output) const {
  SnappyCursor first = CursorOf(elements_, output, size_);
  SnappyCursor second = CursorOf(other.elements_, other_output, other.size_);
  while (std::size_t left = std::min(first.Room(), second.Room())) {
    SnappyLane one = first.Lane();
    SnappyLane two = second.Lane();
    bool first_stopped = false;
    for (; left > 0; --left) {
      first_stopped = !one.Step();
      if (first_stopped || !two.Step()) break;
    }
    if (!first.Resume(one, first_stopped) || !second.Resume(two, left > 0 && !first_stopped))
      return false;
  }
  return first.Finish() && second.Finish();
}

}  // namespace fireline

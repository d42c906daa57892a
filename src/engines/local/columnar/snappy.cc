#include "engines/local/columnar/snappy.h"

#include <algorithm>
#include <array>
#include <cstring>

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
constexpr std::size_t kStride = 32;

struct SnappyTag {
  std::uint8_t length = 0;
  std::uint8_t is_rare = 0;        ///< Long literals and far copies.
  std::uint16_t offset_base = 0;   ///< The bits of the offset that lie in the tag.
  std::uint16_t offset_mask = 0;   ///< Of the two bytes after the tag.
  std::uint16_t least_offset = 0;  ///< Below this, a copy reads what it writes.
};

constexpr std::array<SnappyTag, 256> kSnappyTags = [] {
  std::array<SnappyTag, 256> tags;
  for (unsigned byte = 0; byte < tags.size(); ++byte) {
    SnappyTag& tag = tags[byte];
    const unsigned kind = byte & 3;
    tag.length = kind == kNearCopy ? 4 + (byte >> 2 & 7) : 1 + (byte >> 2);
    tag.is_rare = kind == kFarCopy || (kind == kLiteral && tag.length > kLongestInlineLiteral);
    if (kind == kLiteral) continue;
    tag.offset_base = kind == kNearCopy ? byte >> 5 << 8 : 0;
    tag.offset_mask = kind == kNearCopy ? 0xFF : 0xFFFF;
    tag.least_offset = tag.length;
  }
  return tags;
}();

/// Reads before it writes, so the two may overlap.
void MoveStride(std::uint8_t* to, const std::uint8_t* from) {
  using Half = std::uint8_t __attribute__((vector_size(kStride / 2)));
  Half low;
  Half high;
  std::memcpy(&low, from, sizeof low);
  std::memcpy(&high, from + sizeof low, sizeof high);
  std::memcpy(to, &low, sizeof low);
  std::memcpy(to + sizeof low, &high, sizeof high);
}

struct SnappyCursor {
  const std::uint8_t* in;
  const std::uint8_t* in_end;
  std::uint8_t* out_begin;
  std::uint8_t* out;
  std::uint8_t* out_end;

  /// Decodes ordinary elements while both buffers have room to be overrun by whole strides. Which
  /// kind comes next is unpredictable, so literals and copies share one path with no branch.
  void DecodeOrdinary() {
    const std::uint8_t* next = in;
    std::uint8_t* to = out;
    const std::uint8_t* const next_end = in_end;
    const std::uint8_t* const to_begin = out_begin;
    const std::uint8_t* const to_end = out_end;
    if (next == next_end) return;
    std::size_t byte = *next;
    while (static_cast<std::size_t>(next_end - next) > kLongestCopy + 1 &&
           static_cast<std::size_t>(to_end - to) >= kLongestCopy) {
      const SnappyTag& tag = kSnappyTags[byte];
      std::uint16_t trailer = 0;
      std::memcpy(&trailer, next + 1, sizeof trailer);
      const std::size_t offset = tag.offset_base + (trailer & tag.offset_mask);
      if (tag.is_rare != 0 || offset < tag.least_offset ||
          offset > static_cast<std::size_t>(to - to_begin)) [[unlikely]] {
        break;
      }
      const std::size_t kind = byte & 3;
      const std::size_t if_literal = -static_cast<std::size_t>(kind == kLiteral);
      const std::array<const std::uint8_t*, 2> sources = {to - offset, next + 1};
      const std::uint8_t* from = sources[if_literal & 1];
      const std::size_t length = tag.length;
      MoveStride(to, from);
      if (length > kStride) [[unlikely]]
        MoveStride(to + kStride, from + kStride);
      to += length;
      // Finding the next tag is the critical path, so both candidates are loaded at once.
      const std::size_t literal_size = 2 + (byte >> 2);
      byte = (next[literal_size] & if_literal) | (next[1 + kind] & ~if_literal);
      next += (literal_size & if_literal) | ((1 + kind) & ~if_literal);
    }
    in = next;
    out = to;
  }

  /// Decodes one element of any kind, with every bound checked.
  bool DecodeOne() {
    const unsigned byte = *in++;
    const unsigned kind = byte & 3;
    std::size_t length = kSnappyTags[byte].length;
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
    const std::size_t offset = kSnappyTags[byte].offset_base + *stored;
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
  SnappyCursor cursor{.in = elements_.data(),
                      .in_end = elements_.data() + elements_.size(),
                      .out_begin = output,
                      .out = output,
                      .out_end = output + size_};
  for (cursor.DecodeOrdinary(); cursor.in < cursor.in_end; cursor.DecodeOrdinary()) {
    if (!cursor.DecodeOne()) return false;
  }
  return cursor.out == cursor.out_end;
}

}  // namespace fireline

#include "engines/local/rows/sort_bytes.h"

#include <array>
#include <bit>

#include "core/floating.h"

namespace fireline {
namespace {

template <class Signed>
void AppendSortable(Signed number, std::string& bytes) {
  auto big_endian = std::bit_cast<std::array<char, sizeof number>>(std::byteswap(number));
  big_endian[0] ^= '\x80';
  bytes.append(big_endian.data(), big_endian.size());
}

void AppendSortable(std::uint8_t flag, std::string& bytes) { bytes += static_cast<char>(flag); }

void AppendSortable(double number, std::string& bytes) {
  const auto bits = std::bit_cast<std::int64_t>(Canonical(number));
  AppendSortable(bits < 0 ? bits ^ INT64_MAX : bits, bytes);
}

/// Two zeros end the text, so a zero within it is followed by a one.
void AppendSortable(std::string_view text, std::string& bytes) {
  for (const char byte : text) {
    bytes += byte;
    if (byte == '\0') bytes += '\1';
  }
  bytes.append(2, '\0');
}

}  // namespace

void AppendSortBytes(const Column& column, std::size_t row, bool descending, std::string& bytes) {
  const std::size_t start = bytes.size();
  bytes += static_cast<char>(column.IsValid(row));
  VisitStorage(column.type, [&]<class T>(std::type_identity<T>) {
    if constexpr (!std::is_same_v<T, ItemRange>) {
      if (column.IsValid(row)) AppendSortable(column.Values<T>()[row], bytes);
    }
  });
  if (!descending) return;
  for (char& byte : std::span(bytes).subspan(start)) byte = static_cast<char>(~byte);
}

}  // namespace fireline

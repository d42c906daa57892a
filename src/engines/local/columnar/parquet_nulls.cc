#include "engines/local/columnar/parquet_nulls.h"

#include <utility>

#include "core/error.h"

namespace fireline {
namespace {

/// Whether run-length encoded levels open with a run of at least `rows` ones, which is how
/// writers store a page without nulls. Unlike a count in a header, this cannot be wrong.
bool IsOneRunOfValues(std::span<const std::uint8_t> levels, int rows) {
  constexpr std::size_t kLongestVarint = 5;
  std::uint64_t header = 0;
  for (std::size_t at = 0; at + 1 < levels.size() && at < kLongestVarint; ++at) {
    header |= std::uint64_t{levels[at] & 0x7FU} << (7 * at);
    if (levels[at] >= 0x80) continue;
    const bool is_run = header % 2 == 0;
    return is_run && std::cmp_greater_equal(header / 2, rows) && levels[at + 1] == 1;
  }
  return false;
}

}  // namespace

Result<std::span<const std::uint8_t>> DefinitionLevels::Start(const parquet::DataPage& page,
                                                              bool is_optional) {
  const std::span<const std::uint8_t> bytes(page.data(), page.size());
  const int rows = page.num_values();
  page_has_nulls_ = false;

  if (page.type() == parquet::PageType::DATA_PAGE_V2) {
    const auto& v2 = static_cast<const parquet::DataPageV2&>(page);
    const std::int64_t first = v2.repetition_levels_byte_length();
    const std::int64_t size = v2.definition_levels_byte_length();
    if (first < 0 || size < 0 || first + size > page.size()) {
      return SourceError("a page's levels are longer than the page");
    }
    page_has_nulls_ = is_optional && !IsOneRunOfValues(bytes.subspan(first, size), rows);
    if (page_has_nulls_) decoder_.SetDataV2(size, 1, rows, bytes.data() + first);
    return bytes.subspan(first + size);
  }

  if (!is_optional) return bytes;
  const auto encoding = static_cast<const parquet::DataPageV1&>(page).definition_level_encoding();
  const int size = decoder_.SetData(encoding, 1, rows, bytes.data(), page.size());
  page_has_nulls_ = encoding != parquet::Encoding::RLE ||
                    !IsOneRunOfValues(bytes.first(size).subspan(sizeof(std::int32_t)), rows);
  return bytes.subspan(size);
}

Result<std::size_t> DefinitionLevels::Decode(std::span<std::uint8_t> valid) {
  if (!page_has_nulls_) {
    std::ranges::fill(valid, std::uint8_t{1});
    return valid.size();
  }
  levels_.resize(std::max(levels_.size(), valid.size()));
  const std::int16_t* const levels = levels_.data();
  // The library checks that each level is 0 or 1.
  if (std::cmp_not_equal(decoder_.Decode(valid.size(), levels_.data()), valid.size())) {
    return SourceError("a page has fewer levels than rows");
  }
  std::uint16_t present = 0;  // Holds a batch's rows, and keeps the vector lanes narrow.
  for (std::size_t row = 0; row < valid.size(); ++row) {
    valid[row] = levels[row];
    present += levels[row];
  }
  return present;
}

}  // namespace fireline

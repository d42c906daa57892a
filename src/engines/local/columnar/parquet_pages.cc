#include "engines/local/columnar/parquet_pages.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/error.h"
#include "engines/arrow/arrow_status.h"
#include "engines/local/column/text_arena.h"

namespace fireline {
namespace {

bool IsDictionaryEncoding(parquet::Encoding::type encoding) {
  return encoding == parquet::Encoding::RLE_DICTIONARY ||
         encoding == parquet::Encoding::PLAIN_DICTIONARY;
}

/// Writers fall back on plain pages once a dictionary grows large.
bool IsWhollyDictionaryEncoded(const parquet::ColumnChunkMetaData& chunk) {
  if (chunk.encoding_stats().empty()) {
    // An old writer, which lists PLAIN only if it fell back. The other two encode levels.
    using parquet::Encoding;
    return std::ranges::contains(chunk.encodings(), Encoding::PLAIN_DICTIONARY) &&
           std::ranges::all_of(chunk.encodings(), [](Encoding::type encoding) {
             return encoding == Encoding::PLAIN_DICTIONARY || encoding == Encoding::RLE ||
                    encoding == Encoding::BIT_PACKED;
           });
  }
  return std::ranges::all_of(chunk.encoding_stats(), [](const parquet::PageEncodingStats& pages) {
    return pages.page_type == parquet::PageType::DICTIONARY_PAGE || pages.count == 0 ||
           IsDictionaryEncoding(pages.encoding);
  });
}

/// Copies the text of some rows into the column's care, before the page under it is reused.
void RescueText(Column& column, std::size_t first, std::size_t count,
                std::shared_ptr<TextArena>& arena) {
  if (StorageOf(column.type) != Storage::kText) return;
  const auto texts = column.MutableValues<std::string_view>().subspan(first, count);
  std::size_t size = 0;
  for (const std::string_view text : texts) size += text.size();
  if (size == 0) return;
  if (!arena) column.text_owner = arena = std::make_shared<TextArena>();
  char* next = arena->Allocate(size).data();
  for (std::string_view& text : texts) {
    text = {next, text.copy(next, text.size())};
    next += text.size();
  }
}

/// Dictionary entries that are yet to be set, and the null after them.
Column AllocateEntries(const Type& type, std::size_t count) {
  Column entries = Column::Allocate(type, count + 1);
  entries.AllocateValid().back() = 0;
  VisitStorage(type,
               [&]<class T>(std::type_identity<T>) { entries.MutableValues<T>().back() = {}; });
  return entries;
}

}  // namespace

PagedColumnReader::PagedColumnReader(std::unique_ptr<parquet::PageReader> pages,
                                     const parquet::ColumnChunkMetaData& chunk,
                                     const ParquetLeaf& leaf, std::size_t batch_rows,
                                     bool& nanoseconds_cut)
    : type_(leaf.type),
      is_optional_(leaf.descriptor->max_definition_level() > 0),
      keeps_codes_(StorageOf(type_) == Storage::kText && IsWhollyDictionaryEncoded(chunk)),
      pages_(std::move(pages)),
      values_(ValueDecoder::Make(leaf, nanoseconds_cut)),
      code_decoder_(parquet::MakeDictDecoder<parquet::Int32Type>()),
      entries_(std::make_shared<Column>(AllocateEntries(type_, 0))),
      batch_(Column::Allocate(type_, batch_rows)),
      codes_(std::make_shared_for_overwrite<std::uint32_t[]>(batch_.rows)) {
  batch_.AllocateValid();
}

Result<Column> PagedColumnReader::Next(std::size_t rows) {
  std::shared_ptr<TextArena> arena;
  batch_.text_owner.reset();
  std::size_t present = 0;
  for (std::size_t first = 0; first < rows;) {
    while (rows_in_page_ == 0) FIRELINE_TRY(TurnPage());
    const std::size_t count = std::min(rows - first, rows_in_page_);
    present += FIRELINE_TRY(ReadRun(first, count));
    // Batches ignore page ends, so that they do not depend on which columns are read.
    const bool page_ends_first = first + count < rows;
    if (page_ends_first && !page_has_codes_ && !keeps_codes_) {
      RescueText(batch_, first, count, arena);
    }
    rows_in_page_ -= count;
    first += count;
  }
  if (keeps_codes_)
    return Column{.type = type_, .rows = rows, .data = codes_, .dictionary = entries_};
  Column column = batch_;
  column.rows = rows;
  if (present == rows) column.valid.reset();
  return column;
}

Result<std::size_t> PagedColumnReader::ReadRun(std::size_t first, std::size_t count) {
  const std::span<std::uint8_t> valid(batch_.valid.get() + first, count);
  const std::size_t present = FIRELINE_TRY(levels_.Decode(valid));

  if (page_has_codes_ || present == 0) {
    const std::span<std::uint32_t> codes(codes_.get() + first, count);
    FIRELINE_TRY(DecodeCodes(codes.first(present)));
    SpreadValues<std::uint32_t>(codes, valid, present, entries_->rows - 1);
    if (keeps_codes_) return present;
    VisitStorage(type_, [&]<class T>(std::type_identity<T>) {
      std::ranges::transform(
          codes, batch_.MutableValues<T>().data() + first,
          [entries = entries_->Values<T>().data()](std::uint32_t code) { return entries[code]; });
    });
    return present;
  }

  if (keeps_codes_) return SourceError("a page's encoding is not the one that the footer gives");
  if (!values_->Decode(batch_, first, present)) return SourceError("a page lacks some values");
  VisitStorage(type_, [&]<class T>(std::type_identity<T>) {
    SpreadValues(batch_.MutableValues<T>().subspan(first, count), valid, present, T{});
  });
  return present;
}

Status PagedColumnReader::DecodeCodes(std::span<std::uint32_t> codes) {
  if (codes.empty()) return {};
  // Throws if the page has fewer, but leaves it to us to check their range.
  code_decoder_->DecodeIndices(codes.size(), reinterpret_cast<std::int32_t*>(codes.data()));
  const std::uint32_t limit = entries_->rows - 1;
  std::uint32_t beyond = 0;
  for (const std::uint32_t code : codes) beyond |= static_cast<std::uint32_t>(code >= limit);
  if (beyond != 0) return SourceError("a page refers to an entry that its dictionary lacks");
  return {};
}

Status PagedColumnReader::TurnPage() {
  const bool is_first = !page_;
  page_ = pages_->NextPage();
  if (!page_) return SourceError("its pages hold fewer rows than the footer says");
  if (page_->type() == parquet::PageType::DICTIONARY_PAGE) {
    if (!is_first) return SourceError("a dictionary page is out of place");
    return ReadDictionary(static_cast<const parquet::DictionaryPage&>(*page_));
  }

  // The library skips pages of other kinds, and refuses negative counts.
  const auto& page = static_cast<const parquet::DataPage&>(*page_);
  rows_in_page_ = page.num_values();
  if (rows_in_page_ == 0) return {};
  const std::span<const std::uint8_t> bytes = FIRELINE_TRY(levels_.Start(page, is_optional_));
  page_has_codes_ = IsDictionaryEncoding(page.encoding());
  if (page_has_codes_) {
    code_decoder_->SetData(page.num_values(), bytes.data(), bytes.size());
  } else {
    values_->Start(page.encoding(), page.num_values(), bytes);
  }
  return {};
}

Status PagedColumnReader::ReadDictionary(const parquet::DictionaryPage& page) {
  // No value takes less than a bit, so a corrupt count cannot claim memory that the page lacks.
  const std::size_t count = page.num_values();
  if (count > std::size_t{8} * page.size()) return SourceError("a dictionary lacks some values");

  Column entries = AllocateEntries(type_, count);
  std::span<const std::uint8_t> bytes(page.data(), page.size());
  if (StorageOf(type_) == Storage::kText) {
    auto copy = FIRELINE_TRY(FromArrow(page.buffer()->CopySlice(0, page.size())));
    bytes = {copy->data(), bytes.size()};
    entries.text_owner = std::move(copy);
  }
  values_->Start(parquet::Encoding::PLAIN, page.num_values(), bytes);
  if (!values_->Decode(entries, 0, count)) return SourceError("a dictionary lacks some values");
  entries_ = std::make_shared<Column>(std::move(entries));
  return {};
}

}  // namespace fireline

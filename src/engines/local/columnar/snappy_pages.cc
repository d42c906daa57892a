#include "engines/local/columnar/snappy_pages.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include <arrow/io/interfaces.h>
#include <parquet/column_page.h>

#include "engines/arrow/arrow_status.h"
#include "engines/local/columnar/snappy.h"

namespace fireline {
namespace {

/// A page on its way from the file to a buffer of its own.
struct PageExpansion {
  std::shared_ptr<parquet::Page> page;
  std::optional<SnappyBlock> block;  ///< None if the page is not compressed.
  std::shared_ptr<arrow::ResizableBuffer> buffer = parquet::AllocateBuffer();
  std::uint8_t* output = nullptr;

  [[noreturn]] static void Refuse() {
    throw parquet::ParquetException("a page is not valid Snappy data");
  }

  /// Makes room, and copies any levels, which are never compressed.
  void Prepare(std::shared_ptr<parquet::Page> next) {
    page = std::move(next);
    block.reset();
    if (!page) return;
    std::int64_t plain = 0;
    if (page->type() == parquet::PageType::DATA_PAGE_V2) {
      const auto& v2 = static_cast<const parquet::DataPageV2&>(*page);
      plain = std::int64_t{v2.definition_levels_byte_length()} + v2.repetition_levels_byte_length();
      // A page of nulls may have nothing after its levels.
      if (!v2.is_compressed() || plain < 0 || plain >= v2.size()) return;
    }
    block = SnappyBlock::Parse(std::span(page->data(), page->size()).subspan(plain));
    if (!block || plain + block->size() > std::numeric_limits<std::int32_t>::max()) Refuse();
    PARQUET_THROW_NOT_OK(buffer->Resize(plain + block->size(), /*shrink_to_fit=*/false));
    output = std::copy_n(page->data(), plain, buffer->mutable_data());
  }

  /// The same page over the buffer, once that is filled.
  std::shared_ptr<parquet::Page> Take() {
    std::shared_ptr<parquet::Page> taken = std::move(page);
    if (!block) return taken;
    if (taken->type() == parquet::PageType::DICTIONARY_PAGE) {
      const auto& dictionary = static_cast<const parquet::DictionaryPage&>(*taken);
      return std::make_shared<parquet::DictionaryPage>(buffer, dictionary.num_values(),
                                                       dictionary.encoding());
    }
    if (taken->type() == parquet::PageType::DATA_PAGE) {
      const auto& v1 = static_cast<const parquet::DataPageV1&>(*taken);
      return std::make_shared<parquet::DataPageV1>(buffer, v1.num_values(), v1.encoding(),
                                                   v1.definition_level_encoding(),
                                                   v1.repetition_level_encoding(), buffer->size());
    }
    const auto& v2 = static_cast<const parquet::DataPageV2&>(*taken);
    return std::make_shared<parquet::DataPageV2>(
        buffer, v2.num_values(), v2.num_nulls(), v2.num_rows(), v2.encoding(),
        v2.definition_levels_byte_length(), v2.repetition_levels_byte_length(), buffer->size());
  }
};

/// Expands pages two at a time. A page that the library need not expand has a buffer of its own, so
/// it outlasts the reading of the next.
class SnappyPageReader final : public parquet::PageReader {
 public:
  explicit SnappyPageReader(std::unique_ptr<parquet::PageReader> compressed)
      : compressed_(std::move(compressed)) {}

  void set_max_page_header_size(std::uint32_t size) override {
    compressed_->set_max_page_header_size(size);
  }

  std::shared_ptr<parquet::Page> NextPage() override {
    if (second_.page) return second_.Take();
    first_.Prepare(compressed_->NextPage());
    if (!first_.block) return first_.Take();
    second_.Prepare(compressed_->NextPage());
    const bool is_sound =
        second_.block ? first_.block->DecompressWith(first_.output, *second_.block, second_.output)
                      : first_.block->Decompress(first_.output);
    if (!is_sound) PageExpansion::Refuse();
    return first_.Take();
  }

 private:
  std::unique_ptr<parquet::PageReader> compressed_;
  PageExpansion first_;
  PageExpansion second_;
};

}  // namespace

Result<std::unique_ptr<parquet::PageReader>> OpenSnappyPages(
    const std::shared_ptr<arrow::io::RandomAccessFile>& input,
    const parquet::ColumnChunkMetaData& chunk, const parquet::ColumnDescriptor& column,
    const parquet::ApplicationVersion& writer, parquet::ReaderProperties properties) {
  // Some writers give 0 as the offset of a dictionary that they did not write.
  std::int64_t start = chunk.data_page_offset();
  if (chunk.has_dictionary_page() && chunk.dictionary_page_offset() > 0) {
    start = std::min(start, chunk.dictionary_page_offset());
  }
  const std::int64_t file_size = FIRELINE_TRY(FromArrow(input->GetSize()));
  std::int64_t size = chunk.total_compressed_size();
  if (start < 0 || size < 0 || size > file_size - start) {
    return SourceError("its footer places a column outside the file");
  }
  // The first Java writers left a header out of the size, and old C++ ones mislabelled pages.
  using Version = parquet::ApplicationVersion;
  if (writer.VersionLt(Version::PARQUET_816_FIXED_VERSION())) size = file_size - start;
  const bool always_compressed = writer.VersionLt(Version::PARQUET_CPP_10353_FIXED_VERSION());

  return std::make_unique<SnappyPageReader>(parquet::PageReader::Open(
      properties.GetStream(input, start, size), chunk.num_values(),
      parquet::Compression::UNCOMPRESSED, properties, column, always_compressed));
}

}  // namespace fireline

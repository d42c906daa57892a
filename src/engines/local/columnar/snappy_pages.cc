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

class SnappyPageReader final : public parquet::PageReader {
 public:
  explicit SnappyPageReader(std::unique_ptr<parquet::PageReader> compressed)
      : compressed_(std::move(compressed)), buffer_(parquet::AllocateBuffer()) {}

  void set_max_page_header_size(std::uint32_t size) override {
    compressed_->set_max_page_header_size(size);
  }

  std::shared_ptr<parquet::Page> NextPage() override {
    std::shared_ptr<parquet::Page> page = compressed_->NextPage();
    if (!page) return page;
    if (page->type() == parquet::PageType::DICTIONARY_PAGE) {
      const auto& dictionary = static_cast<const parquet::DictionaryPage&>(*page);
      Expand(dictionary, 0);
      return std::make_shared<parquet::DictionaryPage>(buffer_, dictionary.num_values(),
                                                       dictionary.encoding());
    }
    if (page->type() == parquet::PageType::DATA_PAGE) {
      const auto& v1 = static_cast<const parquet::DataPageV1&>(*page);
      Expand(v1, 0);
      return std::make_shared<parquet::DataPageV1>(buffer_, v1.num_values(), v1.encoding(),
                                                   v1.definition_level_encoding(),
                                                   v1.repetition_level_encoding(), buffer_->size());
    }
    const auto& v2 = static_cast<const parquet::DataPageV2&>(*page);
    const std::int64_t levels =
        std::int64_t{v2.definition_levels_byte_length()} + v2.repetition_levels_byte_length();
    // The levels are never compressed, and a page of nulls may have nothing after them.
    if (!v2.is_compressed() || levels < 0 || levels >= v2.size()) return page;
    Expand(v2, levels);
    return std::make_shared<parquet::DataPageV2>(
        buffer_, v2.num_values(), v2.num_nulls(), v2.num_rows(), v2.encoding(),
        v2.definition_levels_byte_length(), v2.repetition_levels_byte_length(), buffer_->size());
  }

 private:
  /// Fills the buffer with the page, whose first `plain` bytes are not compressed.
  void Expand(const parquet::Page& page, std::size_t plain) {
    const std::span<const std::uint8_t> bytes(page.data(), page.size());
    const std::optional<SnappyBlock> block = SnappyBlock::Parse(bytes.subspan(plain));
    if (block && plain + block->size() <= std::numeric_limits<std::int32_t>::max()) {
      PARQUET_THROW_NOT_OK(buffer_->Resize(plain + block->size(), /*shrink_to_fit=*/false));
      if (block->Decompress(std::copy_n(bytes.data(), plain, buffer_->mutable_data()))) return;
    }
    throw parquet::ParquetException("a page is not valid Snappy data");
  }

  std::unique_ptr<parquet::PageReader> compressed_;
  std::shared_ptr<arrow::ResizableBuffer> buffer_;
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

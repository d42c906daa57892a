#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <parquet/column_reader.h>
#include <parquet/encoding.h>

#include "engines/local/columnar/parquet_nulls.h"
#include "engines/local/columnar/parquet_values.h"

namespace fireline {

/// Reads one field of a row group, batch after batch.
class ParquetFieldReader {
 public:
  virtual ~ParquetFieldReader() = default;

  /// Exactly `rows` rows, at most `kBatchRows`, valid until the next call.
  virtual Result<Column> Next(std::size_t rows) = 0;
};

/// Reads a flat column from its pages, holding one page at a time and reusing its buffers.
/// Text points into the page. Text that is dictionary-encoded throughout stays so.
class PagedColumnReader final : public ParquetFieldReader {
 public:
  /// `ValueDecoder` must support the leaf. No batch may be longer than `batch_rows`.
  PagedColumnReader(std::unique_ptr<parquet::PageReader> pages,
                    const parquet::ColumnChunkMetaData& chunk, const ParquetLeaf& leaf,
                    std::size_t batch_rows, bool& nanoseconds_cut);

  Result<Column> Next(std::size_t rows) override;

 private:
  Status TurnPage();
  Status ReadDictionary(const parquet::DictionaryPage& page);
  /// Fills `count` rows of the batch from the current page, and gives how many have a value.
  Result<std::size_t> ReadRun(std::size_t first, std::size_t count);
  Status DecodeCodes(std::span<std::uint32_t> codes);

  Type type_;
  bool is_optional_;
  bool keeps_codes_;

  std::unique_ptr<parquet::PageReader> pages_;
  std::shared_ptr<parquet::Page> page_;
  std::size_t rows_in_page_ = 0;  ///< Those not yet read.
  bool page_has_codes_ = false;

  DefinitionLevels levels_;
  std::unique_ptr<ValueDecoder> values_;
  std::unique_ptr<parquet::DictDecoder<parquet::Int32Type>> code_decoder_;
  std::shared_ptr<const Column> entries_;  ///< The dictionary's values, and then a null.

  Column batch_;  ///< Flat, and as long as the longest batch.
  std::shared_ptr<std::uint32_t[]> codes_;
};

}  // namespace fireline

#include "engines/local/columnar/parquet_statistics.h"

#include <cmath>
#include <limits>
#include <optional>
#include <string>

#include <parquet/schema.h>
#include <parquet/statistics.h>

namespace fireline {
namespace {

bool IsWriterSince(const parquet::ApplicationVersion& writer, const std::string& name, int major,
                   int minor) {
  return writer.application_ == name && !writer.VersionLt({name, major, minor, 0});
}

/// The library has already dropped the statistics of writers that it knows to be wrong.
bool HasSoundOrder(const ParquetLeaf& leaf, const parquet::ApplicationVersion& writer) {
  const parquet::ColumnDescriptor& column = *leaf.descriptor;
  if (column.physical_type() == parquet::Type::INT96) return false;
  const bool is_bytes = column.physical_type() == parquet::Type::BYTE_ARRAY ||
                        column.physical_type() == parquet::Type::FIXED_LEN_BYTE_ARRAY;
  switch (column.column_order().get_order()) {
    case parquet::ColumnOrder::UNDEFINED:  // Everything was compared as signed, bytes too.
      return !is_bytes && column.sort_order() == parquet::SortOrder::SIGNED;
    case parquet::ColumnOrder::TYPE_DEFINED_ORDER:  // Arrow misordered decimals until 4.0.
      return !is_bytes || leaf.type.id() != TypeId::kDecimal ||
             !writer.application_.starts_with("parquet-cpp") ||
             IsWriterSince(writer, "parquet-cpp-arrow", 4, 0);
    default:
      return false;
  }
}

std::optional<Value> DecodeBound(std::string bytes, const ParquetLeaf& leaf) {
  if (leaf.descriptor->physical_type() == parquet::Type::BYTE_ARRAY) {
    const auto size = static_cast<std::uint32_t>(bytes.size());  // A page would store it first.
    bytes.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
  }
  bool nanoseconds_cut = false;
  const auto decoder = ValueDecoder::Make(leaf, nanoseconds_cut);
  decoder->Start(parquet::Encoding::PLAIN, 1,
                 {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  Column column = Column::Allocate(leaf.type, 1);
  // A bound that was cut is left to the scan, which makes a note of it.
  if (!decoder->Decode(column, 0, 1) || nanoseconds_cut) return std::nullopt;
  return column.At(0);
}

/// A writer that compares with `<` alone loses the minimum of a page that opens with NaN, and the
/// footer need not show it, so only the writers known to take care are believed.
bool IsSoundFloatingMinimum(double min, double max, const parquet::ApplicationVersion& writer) {
  const bool minds_nan = IsWriterSince(writer, "parquet-cpp-arrow", 4, 0) ||
                         IsWriterSince(writer, "parquet-mr", 1, 10);
  // Zero is always written as -0.0, and Arrow writes the largest finite number for infinity.
  return minds_nan && !std::isnan(max) && min != 0 && min < std::numeric_limits<float>::max();
}

}  // namespace

ColumnFacts FactsFromStatistics(const parquet::ColumnChunkMetaData& chunk, const ParquetLeaf& leaf,
                                const parquet::ApplicationVersion& writer, std::int64_t rows) {
  const std::shared_ptr<parquet::Statistics> statistics = chunk.statistics();
  if (!statistics || chunk.num_values() != rows) return {};

  ColumnFacts facts;
  if (statistics->HasNullCount()) {
    if (statistics->null_count() < 0 || statistics->null_count() > rows) return {};
    facts.nulls = statistics->null_count();
  }
  if (facts.nulls == rows || !statistics->HasMinMax() || !ValueDecoder::Supports(leaf) ||
      !HasSoundOrder(leaf, writer)) {
    return facts;
  }

  const std::optional<Value> min = DecodeBound(statistics->EncodeMin(), leaf);
  const std::optional<Value> max = DecodeBound(statistics->EncodeMax(), leaf);
  if (!min || !max || *min > *max) return facts;
  if (leaf.type.IsFloating()) {
    // Never the maximum: statistics leave out NaN, which is the largest number in Spark.
    if (IsSoundFloatingMinimum(min->floating(), max->floating(), writer)) facts.min = min;
    return facts;
  }
  // Writers shorten long text, and only recent ones say whether they did.
  const bool exact_unless_told = StorageOf(leaf.type) != Storage::kText;
  if (statistics->is_min_value_exact().value_or(exact_unless_told)) facts.min = min;
  if (statistics->is_max_value_exact().value_or(exact_unless_told)) facts.max = max;
  return facts;
}

}  // namespace fireline

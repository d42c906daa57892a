#pragma once

#include <cstdint>

#include <parquet/metadata.h>

#include "engines/local/columnar/parquet_values.h"
#include "engines/local/table.h"

namespace fireline {

/// What a footer proves about a flat column of a row group with `rows` rows.
ColumnFacts FactsFromStatistics(const parquet::ColumnChunkMetaData& chunk, const ParquetLeaf& leaf,
                                const parquet::ApplicationVersion& writer, std::int64_t rows);

}  // namespace fireline

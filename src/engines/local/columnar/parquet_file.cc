#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <arrow/io/file.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include "engines/arrow/arrow_status.h"
#include "engines/arrow/arrow_values.h"
#include "engines/local/columnar/columnar_tables.h"
#include "engines/local/columnar/merged_table.h"
#include "engines/local/columnar/parquet_row_group.h"
#include "engines/local/columnar/parquet_statistics.h"
#include "engines/local/storage/storage.h"

namespace fireline {
namespace {

int CountLeaves(const parquet::arrow::SchemaField& field) {
  int leaves = field.is_leaf() ? 1 : 0;
  for (const auto& child : field.children) leaves += CountLeaves(child);
  return leaves;
}

/// The library gives INT96 no zone, but to Spark, which writes it, it is an instant.
ArrowType StoredTypeOf(const parquet::arrow::SchemaField& field,
                       const parquet::SchemaDescriptor& schema) {
  const ArrowType& type = field.field->type();
  if (field.is_leaf()) {
    const bool is_int96 =
        schema.Column(field.column_index)->physical_type() == parquet::Type::INT96;
    return is_int96 ? arrow::timestamp(arrow::TimeUnit::MICRO, "UTC") : type;
  }
  arrow::FieldVector children;
  for (const auto& child : field.children)
    children.push_back(child.field->WithType(StoredTypeOf(child, schema)));
  if (type->id() == arrow::Type::STRUCT) return arrow::struct_(children);
  if (type->id() == arrow::Type::LIST) return arrow::list(children[0]);
  return type->id() == arrow::Type::MAP ? arrow::MapType::Make(children[0]).ValueOr(type) : type;
}

/// Arrow's writer notes its own types beside Parquet's, and the library obeys them. Spark does not,
/// and they can make a sound file unreadable: a fixed-size list may then not be null.
Status ForgetArrowSchema(const parquet::FileMetaData& metadata) {
  const auto notes =
      std::const_pointer_cast<arrow::KeyValueMetadata>(metadata.key_value_metadata());
  const int index = notes ? notes->FindKey("ARROW:schema") : -1;
  return index < 0 ? Status() : FromArrow(notes->Delete(index));
}

arrow::TimeUnit::type StoredUnit(const parquet::ColumnDescriptor& column) {
  if (!column.logical_type()->is_timestamp()) return arrow::TimeUnit::MICRO;
  switch (static_cast<const parquet::TimestampLogicalType&>(*column.logical_type()).time_unit()) {
    case parquet::LogicalType::TimeUnit::MILLIS:
      return arrow::TimeUnit::MILLI;
    case parquet::LogicalType::TimeUnit::NANOS:
      return arrow::TimeUnit::NANO;
    default:
      return arrow::TimeUnit::MICRO;
  }
}

Result<ParquetFooter> ReadParquetFooter(const std::string& path) {
  const auto input = FIRELINE_TRY(OpenInput(path));
  ParquetFooter footer{.path = path};
  try {
    footer.metadata =
        parquet::ParquetFileReader::Open(input, ParquetReadProperties(path))->metadata();
  } catch (const parquet::ParquetInvalidOrCorruptedFileException&) {
    return SourceError("it does not end in a footer, so it is truncated or in another format");
  } catch (const parquet::ParquetException& exception) {
    return SourceError("its footer is unreadable: {}", FirstLineOf(exception.what()));
  }
  FIRELINE_TRY(ForgetArrowSchema(*footer.metadata));

  const parquet::SchemaDescriptor* schema = footer.metadata->schema();
  parquet::arrow::SchemaManifest manifest;
  FIRELINE_TRY(FromArrow(
      parquet::arrow::SchemaManifest::Make(schema, nullptr, ParquetArrowProperties(), &manifest)));
  int next_leaf = 0;
  for (const parquet::arrow::SchemaField& field : manifest.schema_fields) {
    const Type type = TypeFromArrow(*field.field->type());
    footer.fields.push_back({field.field->name(), type});
    ParquetField& place =
        footer.layout.emplace_back(next_leaf, CountLeaves(field), StoredTypeOf(field, *schema));
    if (field.is_leaf()) {
      const parquet::ColumnDescriptor* column = schema->Column(next_leaf);
      place.flat = {column, type, StoredUnit(*column)};
    }
    next_leaf += place.leaves;
  }
  return footer;
}

class ParquetFile final : public ColumnarFile {
 public:
  static Result<std::unique_ptr<ColumnarFile>> Make(const std::string& path) {
    auto file = std::make_unique<ParquetFile>();
    file->footer_ = FIRELINE_TRY(ReadParquetFooter(path));
    const parquet::FileMetaData& metadata = *file->footer_.metadata;
    Int128 rows = 0;
    for (int index = 0; index < metadata.num_row_groups(); ++index) {
      const auto row_group = metadata.RowGroup(index);
      if (row_group->num_rows() < 0 || row_group->num_columns() != metadata.num_columns()) {
        return SourceError("its footer is corrupt at row group {}", index + 1);
      }
      rows += row_group->num_rows();
      // Older writers leave out the size on disk, and the size in memory does for a progress bar.
      const std::int64_t on_disk = row_group->total_compressed_size();
      file->segments_.push_back({.bytes = on_disk > 0 ? on_disk : row_group->total_byte_size(),
                                 .rows = row_group->num_rows()});
    }
    // Some writers leave the total at zero.
    if (metadata.num_rows() != 0 && rows != metadata.num_rows()) {
      return SourceError("its footer is corrupt: the row groups do not add up to its rows");
    }
    return file;
  }

  [[nodiscard]] const std::vector<Field>& fields() const override { return footer_.fields; }
  [[nodiscard]] ArrowType StoredType(std::size_t field) const override {
    return footer_.layout[field].stored_type;
  }
  [[nodiscard]] const std::vector<Segment>& segments() const override { return segments_; }

  [[nodiscard]] ColumnFacts Facts(std::size_t segment, std::size_t field) const override {
    const parquet::FileMetaData& metadata = *footer_.metadata;
    const ParquetField& place = footer_.layout[field];
    const auto row_group = metadata.RowGroup(segment);
    ColumnFacts facts;
    if (place.flat) {
      facts = FactsFromStatistics(*row_group->ColumnChunk(place.first_leaf), *place.flat,
                                  metadata.writer_version(), row_group->num_rows());
    }
    // A nested field's leaves count their own nulls with the field's, so only this is certain.
    if (!metadata.schema()->group_node()->field(field)->is_optional()) facts.nulls = 0;
    if (footer_.fields[field].type.id() == TypeId::kNull) facts.nulls = row_group->num_rows();
    return facts;
  }

  [[nodiscard]] Result<std::unique_ptr<SegmentReader>> Open(
      std::size_t segment, std::span<FieldRead> reads) const override {
    // An empty row group may point at no pages at all.
    return OpenRowGroup(footer_, segment, segments_[segment].rows == 0 ? reads.first(0) : reads);
  }

 private:
  ParquetFooter footer_;
  std::vector<Segment> segments_;
};

}  // namespace

Result<std::unique_ptr<Table>> OpenParquetTable(std::vector<std::string> paths,
                                                const TableOptions& options) {
  return OpenMergedTable(std::move(paths), "Parquet", options, ParquetFile::Make);
}

}  // namespace fireline

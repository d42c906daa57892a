#include "engines/local/local_source.h"

#include <utility>

#include "core/error.h"
#include "engines/local/columnar/columnar_tables.h"
#include "engines/local/files/first_rows.h"
#include "engines/local/files/listing.h"
#include "engines/local/files/partitions.h"
#include "engines/local/incremental/file_memory.h"
#include "engines/local/text/text_tables.h"

namespace fireline {
namespace {

Result<std::unique_ptr<Table>> OpenTable(std::vector<std::string> paths,
                                         const TableOptions& options) {
  if (options.read.format == "parquet") return OpenParquetTable(std::move(paths), options);
  if (options.read.format == "arrow") return OpenArrowTable(std::move(paths), options);
  if (options.read.format == "jsonl") return OpenJsonLinesTable(std::move(paths), options);
  return OpenDelimitedTable(std::move(paths), options);
}

ScanOptions ScanOptionsOf(const LocalOptions& options) {
  return {.threads = options.table.threads,
          .use_footers = options.use_footers,
          .on_progress = options.on_progress,
          .stop = options.stop,
          .overflow = options.overflow};
}

Result<LocalSource> OpenInMemory(const std::string& name, const LocalOptions& options) {
  LocalSource source{.table = FIRELINE_TRY(OpenMemoryTable(*options.data, name, options.table)),
                     .scan = ScanOptionsOf(options),
                     .files = {{name}}};
  source.scan.files = {0};
  source.scan.file_names = {""};
  if (options.row_limit) source.table = KeepFirstRows(std::move(source.table), *options.row_limit);
  return source;
}

}  // namespace

Result<LocalSource> LocalSource::Open(const std::string& source, const LocalOptions& options,
                                      bool open_all) {
  if (options.data) return OpenInMemory(source, options);
  const FileListing listing = FIRELINE_TRY(ListFiles(source, options.table.read.format));
  if (options.memory != nullptr) FIRELINE_TRY(options.memory->Track(listing.files));
  const Partitions all = Partitions::Of(listing.files, options.table.read.types);
  const std::vector<bool> may_match = all.MayMatch(options.where, options.now);

  ScanOptions scan = ScanOptionsOf(options);
  Partitions kept{all.schema};
  std::vector<std::string> paths;
  std::vector<SourceFile> files;
  for (std::size_t i = 0; i < listing.files.size(); ++i) {
    // With no file left to read, the last one still gives the columns.
    const bool is_last_resort = paths.empty() && i + 1 == listing.files.size();
    if (!may_match[i] && !is_last_resort && !open_all) continue;
    if (may_match[i]) {
      scan.files.push_back(paths.size());
      scan.bytes += listing.files[i].bytes;
    }
    paths.push_back(listing.files[i].path);
    files.push_back(listing.files[i]);
    scan.file_names.push_back(listing.files[i].name);
    kept.values.push_back(all.values[i]);
  }
  const bool is_pruned = paths.size() < listing.files.size();
  TableOptions table_options = options.table;
  table_options.read.format = listing.format;
  table_options.memory = options.memory;
  std::erase_if(table_options.read.types, [&](const Field& pinned) {
    return pinned.type.id() == TypeId::kString && all.schema.Find(pinned.name);
  });
  std::unique_ptr<Table> table = FIRELINE_TRY(OpenTable(std::move(paths), table_options));
  table = AddPartitionColumns(std::move(table), std::move(kept));
  if (options.row_limit) table = KeepFirstRows(std::move(table), *options.row_limit);
  return LocalSource{std::move(table), std::move(scan), listing.notes, is_pruned, std::move(files)};
}

}  // namespace fireline

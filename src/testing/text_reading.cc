#include "testing/text_reading.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/text/csv/delimited_format.h"
#include "engines/local/text/json/json_format.h"

namespace fireline::text {
namespace {

std::string DescribeTextColumn(const SchemaColumn& column) {
  std::string description = column.name + " " + column.type.ToString();
  if (column.TypedView() != column.type) description += " as " + column.TypedView().ToString();
  if (column.parsed && column.parsed->has_misfits) description += " with misfits";
  return description;
}

Result<TextContents> ScanTextOnce(Table& table, std::size_t file_count) {
  const Schema schema = table.schema();
  TextContents contents;
  std::vector<ColumnRequest> requests;
  for (std::size_t column = 0; column < schema.columns.size(); ++column) {
    contents.schema.push_back(DescribeTextColumn(schema.columns[column]));
    requests.push_back({column, CellView::kTyped});
    requests.push_back({column, CellView::kText});
  }
  const auto keep = [&](const Batch& batch) {
    contents.lines.append_range(batch.lines);
    for (std::size_t i = 0; i < requests.size(); ++i) {
      auto& view = requests[i].view == CellView::kText ? contents.text : contents.typed;
      TextContents::Cells& cells = view[schema.columns[requests[i].column].name];
      for (std::size_t row = 0; row < batch.rows; ++row) {
        cells.push_back(batch.columns[i].At(row).ToString());
      }
    }
    return Status{};
  };
  std::vector<std::size_t> files(file_count);
  std::ranges::iota(files, 0);
  const std::unique_ptr<TableScan> scan = table.StartScan(files);
  while (const std::unique_ptr<Chunk> chunk = FIRELINE_TRY(scan->Next())) {
    FIRELINE_TRY(chunk->Read(requests, keep));
  }
  FIRELINE_TRY(scan->Finish());
  return contents;
}

Result<TextContents> ReadTextPaths(const std::vector<std::string>& paths,
                                   const TableOptions& options, std::size_t block_bytes) {
  const auto open = options.read.format == "jsonl" ? OpenJsonFormat : OpenDelimitedFormat;
  auto format = FIRELINE_TRY(open(paths, options));
  const auto table = FIRELINE_TRY(OpenTextTable(std::move(format), options, block_bytes));
  for (int scans = 1; scans <= 2; ++scans) {
    const Schema before = table->schema();
    TextContents contents = FIRELINE_TRY(ScanTextOnce(*table, paths.size()));
    if (table->schema() != before) continue;
    const SourceFindings findings = table->Findings();
    contents.malformation = findings.malformation.value_or(Malformation{}).message;
    contents.notes = findings.notes;
    contents.scans = scans;
    return contents;
  }
  return EvaluationError("the revised schema was not final");
}

}  // namespace

Result<TextContents> ReadTextFiles(const std::vector<std::string>& contents,
                                   const TableOptions& options, std::size_t block_bytes) {
  std::string folder = std::filesystem::temp_directory_path() / "fireline-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return SourceError("cannot make {}", folder);
  folder += '/';
  std::vector<std::string> paths;
  for (const std::string& content : contents) {
    paths.push_back(fmt::format("{}file{}", folder, paths.size() + 1));
    std::ofstream(paths.back(), std::ios::binary) << content;
  }
  Result<TextContents> result = ReadTextPaths(paths, options, block_bytes);
  std::filesystem::remove_all(folder);

  const auto drop_folder = [&](std::string& message) { message = ReplaceAll(message, folder, ""); };
  drop_folder(result ? result->malformation : result.error().message);
  if (result) std::ranges::for_each(result->notes, drop_folder);
  return result;
}

}  // namespace fireline::text

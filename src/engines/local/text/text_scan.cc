#include "engines/local/text/text_scan.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/error.h"
#include "engines/local/incremental/file_memory.h"
#include "engines/local/text/column_batch.h"

namespace fireline::text {

void ScanReport::Merge(const ScanReport& later) {
  surveys.Merge(later.surveys);
  log.Merge(later.log);
  converted.insert(later.converted.begin(), later.converted.end());
}

class TextScan::TextChunk final : public Chunk {
 public:
  TextChunk(TextScan& scan, std::size_t index, std::size_t file, Block block)
      : scan_(scan),
        columns_(*scan.plan_.columns),
        index_(index),
        file_(file),
        block_(std::move(block)) {}

  [[nodiscard]] std::size_t file() const override { return file_; }
  [[nodiscard]] std::int64_t bytes() const override { return block_.disk_bytes; }

  Status Read(std::span<const ColumnRequest> requests, const BatchSink& sink) override {
    FIRELINE_TRY(RequireUtf8(block_, scan_.format_.paths()[file_]));
    for (std::size_t slot = 0; slot < requests.size(); ++slot) {
      const auto [column, view, as_stored] = requests[slot];
      slots_[columns_.schema.columns[column].name].push_back(slot);
      if (view == CellView::kTyped) report_.converted.insert(column);
    }
    const auto wanted = [&](const std::string& name) {
      return slots_.contains(name) || !columns_.indices.contains(name);
    };
    const auto convert = [&](const TextRows& rows, std::span<const NamedCells> all) {
      Batch batch = MakeBatch(requests, rows.lines, all);
      batch.texts = rows.texts;
      return sink(batch);
    };
    FIRELINE_TRY(scan_.format_.SplitRows(block_, file_, wanted, report_.log, convert));
    return scan_.Submit(index_, file_, std::move(report_));
  }

 private:
  Batch MakeBatch(std::span<const ColumnRequest> requests, std::span<const std::int64_t> lines,
                  std::span<const NamedCells> found) {
    Batch batch{
        .rows = lines.size(), .columns = std::vector<Column>(requests.size()), .lines = lines};
    const Reading unknown;
    for (const auto& [name, cells] : found) {
      const auto slots = slots_.find(name);
      const bool is_requested = slots != slots_.end();
      const Reading& reading =
          is_requested ? columns_.readings[columns_.indices.at(name)] : unknown;
      const CellParser parser(scan_.rules_, scan_.rules_.PinnedType(name));
      const ColumnBatch column(cells, parser, reading, report_.surveys[name], file_, lines);
      if (!is_requested) continue;
      for (const std::size_t slot : slots->second) {
        batch.columns[slot] = column.View(requests[slot].view);
      }
    }
    for (std::size_t slot = 0; slot < requests.size(); ++slot) {
      if (batch.columns[slot].rows > 0) continue;
      const auto [column, view, as_stored] = requests[slot];
      const Type type = view == CellView::kText ? TypeId::kString : columns_.readings[column].type;
      batch.columns[slot] = Column::Nulls(type, batch.rows);
    }
    return batch;
  }

  TextScan& scan_;
  const TextColumns& columns_;
  std::size_t index_;
  std::size_t file_;
  Block block_;
  /// For each requested column, the places of its views in a batch.
  std::unordered_map<std::string, std::vector<std::size_t>> slots_;
  ScanReport report_;
};

TextScan::TextScan(const TextFormat& format, const CellRules& rules, Plan plan)
    : format_(format), rules_(rules), plan_(std::move(plan)) {}

bool TextScan::Recall(std::size_t file, std::span<const ColumnRequest> requests) {
  const TextColumns& columns = *plan_.columns;
  std::set<std::string> requested;
  for (const ColumnRequest& request : requests)
    requested.insert(columns.schema.columns[request.column].name);
  const Digest question = DigestOf(format_.HowRead(file), std::vector(std::from_range, requested),
                                   columns.indices.empty(), plan_.first_blocks_only,
                                   plan_.block_bytes, plan_.show_cells);
  std::optional<FileReport> known =
      plan_.memory->Recall<FileReport>(format_.paths()[file], question);
  const auto is_known = [&](const std::string& name) { return columns.indices.contains(name); };
  if (!known || !std::ranges::all_of(known->known_columns, is_known)) {
    by_file_[file] = {.question = question};
    return false;
  }

  FileReport& report = by_file_[file] = *std::move(known);
  report.is_recalled = true;
  report.rows.log.PlaceIn(file);
  report.above_rows.PlaceIn(file);
  const NamedSurveys surveys = std::exchange(report.rows.surveys, {});
  for (std::size_t i = 0; i < surveys.names().size(); ++i) {
    const std::string& name = surveys.names()[i];
    if (requested.contains(name) || !is_known(name))
      (report.rows.surveys[name] = surveys.at(i)).PlaceIn(file);
  }
  for (const auto& [column, view, as_stored] : requests) {
    if (report.has_blocks && view == CellView::kTyped) report.rows.converted.insert(column);
  }
  return true;
}

TextScan::FileReport* TextScan::FreshReport(std::size_t file) {
  const auto report = by_file_.find(file);
  return report == by_file_.end() || report->second.is_recalled ? nullptr : &report->second;
}

void TextScan::Take(std::size_t file, const ScanReport& report) {
  if (by_file_.empty()) merged_.Merge(report);
  if (FileReport* fresh = FreshReport(file)) {
    fresh->rows.Merge(report);
    fresh->has_blocks = true;
  }
}

void TextScan::Remember(std::size_t file, FileReport report) {
  if (!format_.ListedColumns()) {
    for (const SchemaColumn& column : plan_.columns->schema.columns)
      report.known_columns.push_back(column.name);
  }
  if (!plan_.show_cells) {
    for (const std::string& name : report.rows.surveys.names())
      report.rows.surveys[name].BlankExamples();
  }
  plan_.memory->Remember(format_.paths()[file], report.question, Seal(report));
}

Result<std::unique_ptr<Chunk>> TextScan::Next() {
  while (reader_ || files_opened_ < plan_.files.size()) {
    if (!reader_) {
      const std::size_t file = plan_.files[files_opened_++];
      IncidentLog above;
      reader_ = FIRELINE_TRY(format_.OpenRows(file, above));
      if (by_file_.empty()) above_rows_.Merge(above);
      if (FileReport* fresh = FreshReport(file)) fresh->above_rows = std::move(above);
    }
    Block block = FIRELINE_TRY(reader_->Next(plan_.block_bytes));
    if (block.text.empty() || plan_.first_blocks_only) reader_.reset();
    if (block.text.empty()) continue;
    return std::make_unique<TextChunk>(*this, chunks_made_++, plan_.files[files_opened_ - 1],
                                       std::move(block));
  }
  return nullptr;
}

Status TextScan::Submit(std::size_t chunk, std::size_t file, ScanReport report) {
  const std::scoped_lock lock(mutex_);
  waiting_[chunk] = {file, std::move(report)};
  while (auto next = waiting_.extract(chunks_merged_)) {
    Take(next.mapped().first, next.mapped().second);
    ++chunks_merged_;
  }
  const FileReport* fresh = FreshReport(file);
  if ((fresh != nullptr ? fresh->rows : merged_).surveys.names().size() > kMaxTextColumns)
    return TooManyColumns();
  return {};
}

Status TextScan::Finish() {
  // Reports still wait only if the caller had no use for some chunk before them.
  for (const auto& [chunk, report] : waiting_) Take(report.first, report.second);
  for (auto& [file, report] : by_file_) {
    merged_.Merge(report.rows);
    above_rows_.Merge(report.above_rows);
    if (merged_.surveys.names().size() > kMaxTextColumns) return TooManyColumns();
    if (!report.is_recalled) Remember(file, std::move(report));
  }
  merged_.log.Merge(above_rows_);
  return plan_.on_finish(merged_);
}

}  // namespace fireline::text

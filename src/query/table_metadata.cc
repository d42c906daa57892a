#include "query/table_metadata.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/embedded_query.h"
#include "expr/token_outline.h"
#include "query/cells.h"

namespace fireline {
namespace {

class MetadataReader {
 public:
  MetadataReader(SqlSession& session, std::vector<std::string> path)
      : session_(session),
        dialect_(session.settings().dialect),
        path_(std::move(path)),
        name_(TableNameSql(path_, dialect_)) {}

  Result<TableMetadata> Read(bool count_rows) && {
    if (dialect_ == Dialect::kSpark) {
      FIRELINE_TRY(DescribeOnSpark());
    } else {
      FIRELINE_TRY(DescribeOnTrino());
      FIRELINE_TRY(IfSupported(ReadTrinoDefinition()));
    }
    if (!table_.partition_columns.empty()) FIRELINE_TRY(IfSupported(ReadPartitions()));
    FIRELINE_TRY(IfSupported(ReadFiles()));
    if (count_rows) {
      table_.rows = CellOf(FIRELINE_TRY(FetchRow(session_, "SELECT count(*) FROM " + name_)), 0);
    }
    return std::move(table_);
  }

 private:
  /// A view has no files, and not every kind of table lists its partitions. A lost connection is
  /// still an error.
  static Status IfSupported(Status read) {
    return read || read.error().kind == ErrorKind::kEvaluation ? Status{} : read;
  }

  /// The answer is the columns, and then sections under headings that start with `#`.
  Status DescribeOnSpark() {
    std::string section;
    for (const auto& row : FIRELINE_TRY(FetchAll(session_, "DESCRIBE TABLE EXTENDED " + name_))) {
      const std::string label(TrimBlanks(TextOf(row, 0)));
      const std::string text(TrimBlanks(TextOf(row, 1)));
      if ((label.empty() && text.empty()) || (label == "# col_name" && text == "data_type"))
        continue;
      if (label.starts_with("# ") && text.empty()) {
        section = label;
      } else if (section.empty()) {
        table_.columns.push_back({TextOf(row, 0), text, CellOf(row, 2)});
      } else if (section == "# Partition Information") {
        table_.partition_columns.push_back(TextOf(row, 0));
      } else if (section == "# Partitioning") {
        table_.partition_columns.push_back(text);
      } else if (section.starts_with("# Detailed")) {
        table_.details[label] = text;
      }
    }
    return {};
  }

  Status DescribeOnTrino() {
    for (const auto& row : FIRELINE_TRY(FetchAll(session_, "DESCRIBE " + name_))) {
      table_.columns.push_back({TextOf(row, 0), TextOf(row, 1), TrinoComment(row)});
      if (TextOf(row, 2) == "partition key") table_.partition_columns.push_back(TextOf(row, 0));
    }
    return {};
  }

  /// Trino tells a table's format and place only in the statement that would make it.
  Status ReadTrinoDefinition() {
    const auto row = FIRELINE_TRY(FetchRow(session_, "SHOW CREATE TABLE " + name_));
    const TokenOutline tokens(FIRELINE_TRY(Tokenize(TextOf(row, 0), Lexicon::kTrino)));
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (!tokens.Is(at + 1, {"="}) || !tokens.Is(at + 2, Token::Kind::kString)) continue;
      const std::string& value = tokens[at + 2].text;
      if (tokens.Is(at, {"format"})) table_.details["Provider"] = AsciiLower(value);
      if (tokens.Is(at, {"location", "external_location"})) table_.details["Location"] = value;
      if (tokens.Is(at, {"external_location"})) table_.details["Type"] = "EXTERNAL";
    }
    return {};
  }

  [[nodiscard]] std::string PartitionsQuery() const {
    if (dialect_ == Dialect::kSpark) return "SHOW PARTITIONS " + name_;
    std::vector<std::string> path = path_;
    path.back() += "$partitions";
    std::string sql = fmt::format("SELECT * FROM {} ORDER BY 1", TableNameSql(path, dialect_));
    for (std::size_t i = 2; i <= table_.partition_columns.size(); ++i)
      sql += fmt::format(", {}", i);
    return sql;
  }

  [[nodiscard]] std::string PartitionName(std::span<const Value> row) const {
    if (dialect_ == Dialect::kSpark) return TextOf(row, 0);
    std::vector<std::string> parts;
    for (const std::string& column : table_.partition_columns) {
      parts.push_back(column + '=' + CellOf(row, parts.size()).ToString());
    }
    return fmt::to_string(fmt::join(parts, "/"));
  }

  Status ReadPartitions() {
    TableMetadata::Partitions partitions;
    const auto add = [&](std::span<const Value> row) -> Result<bool> {
      ++partitions.count;
      if (partitions.first_names.size() < TableMetadata::Partitions::kMostNames) {
        partitions.first_names.push_back(PartitionName(row));
      }
      return true;
    };
    FIRELINE_TRY(session_.Run(PartitionsQuery(), {[](auto) { return Status{}; }, add}));
    table_.partitions = std::move(partitions);
    return {};
  }

  Status ReadFiles() {
    // A column of that name hides Spark's own.
    if (std::ranges::any_of(table_.columns, [](const auto& c) { return c.name == "_metadata"; }))
      return {};
    const char* hidden_columns =
        dialect_ == Dialect::kSpark
            ? "_metadata.file_path, _metadata.file_size, _metadata.file_modification_time"
            : R"("$path", "$file_size", "$file_modified_time")";
    const auto row = FIRELINE_TRY(FetchRow(
        session_, fmt::format("SELECT count(*), sum(bytes), min(modified), max(modified) FROM "
                              "(SELECT DISTINCT {} FROM {}) AS files (file, bytes, modified)",
                              hidden_columns, name_)));
    table_.files = {CellOf(row, 0), CellOf(row, 1), CellOf(row, 2), CellOf(row, 3)};
    return {};
  }

  SqlSession& session_;
  Dialect dialect_;
  std::vector<std::string> path_;
  std::string name_;
  TableMetadata table_;
};

}  // namespace

Result<TableMetadata> ReadTableMetadata(SqlSession& session, std::string_view table,
                                        bool count_rows) {
  MetadataReader reader(session, FIRELINE_TRY(SplitTableName(table)));
  TableMetadata metadata = FIRELINE_TRY(std::move(reader).Read(count_rows));
  metadata.table = table;
  return metadata;
}

std::string ClickHouseType(std::string_view type) {
  static constexpr auto kCounterparts = std::to_array<std::pair<std::string_view, const char*>>({
      {"boolean", "Bool"},
      {"tinyint", "Int8"},
      {"smallint", "Int16"},
      {"int", "Int32"},
      {"integer", "Int32"},
      {"bigint", "Int64"},
      {"float", "Float32"},
      {"real", "Float32"},
      {"double", "Float64"},
      {"date", "Date32"},
      {"timestamp", "DateTime64(3)"},
  });
  if (type.starts_with("decimal")) return 'D' + std::string(type.substr(1));
  for (const auto& [name, counterpart] : kCounterparts) {
    if (type.substr(0, type.find('(')) == name) return counterpart;
  }
  return "String";
}

}  // namespace fireline

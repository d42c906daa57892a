#include "engines/sql/source/sources.h"

#include <filesystem>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/files/listing.h"
#include "engines/sql/embedded_query.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/source/delimited.h"
#include "engines/sql/source/json_lines.h"

namespace fireline {
namespace {

constexpr std::string_view kWildcards = "*?[{";

bool IsGlob(std::string_view path) {
  for (std::size_t at = 0; at < path.size(); at += path[at] == '\\' ? 2 : 1) {
    if (kWildcards.contains(path[at])) return true;
  }
  return false;
}

/// Spark reads either a folder's own files or those of its `key=value` folders, and says nothing of
/// the rest. These globs mostly match nothing, and are then cheap.
Status CheckNoFileIsSkipped(SqlSession& session, const std::string& folder,
                            const std::string& format) {
  if (IsGlob(folder)) return {};
  const auto columns = session.Describe("SELECT * FROM " + FilesSql("text", folder));
  if (!columns) return {};  // Reading it will tell why.
  // A key called `value` would hide behind the text's own column.
  const bool has_partitions =
      columns->size() > 1 || FIRELINE_TRY(AnyFileMatches(session, folder + "/value=*"));
  std::string file =
      fmt::format("[^_.]*.{}{{,.gz,.zst}}", format == "jsonl" ? "{json,jsonl,ndjson}" : format);
  // Hive and Trino give their files no ending: `000000_0`, or a query's id and a UUID.
  if (format == "parquet") file = '{' + file + ",0?????_[0-9],[0-9]*_*-????????????}";
  const std::string skipped =
      has_partitions ? file : fmt::format("{{{0}{1},{0}{0}{1},{0}{0}{0}{1}}}", "[^_.]*/", file);
  if (!FIRELINE_TRY(AnyFileMatches(session, folder + '/' + skipped))) return {};
  return EvaluationError(
      "Spark would pass over the files {}; choose the files with a glob",
      has_partitions ? "beside its key=value folders" : "in its folders that are not key=value");
}

/// Spark would gladly read a table's folder as loose files, deleted rows and all.
Result<Relation> DescribeFolder(SqlSession& session, const std::string& path) {
  if (FIRELINE_TRY(AnyFileMatches(session, path + "/_delta_log/*.json"))) {
    return Relation::Describe(session, FilesSql("delta", path)).transform_error([](Error error) {
      error.message = "it is a Delta table, which Spark must be set up for: " + error.message;
      return error;
    });
  }
  if (FIRELINE_TRY(AnyFileMatches(session, path + "/metadata/*.metadata.json"))) {
    return EvaluationError("it is an Iceberg table, so check it by its name in a catalog");
  }
  FIRELINE_TRY(CheckNoFileIsSkipped(session, path, "parquet"));
  return Relation::Describe(session, FilesSql("parquet", path)).transform_error([](Error error) {
    // Spark keeps the cause to its own log.
    if (error.message.contains("FAILED_TO_CREATE_PLAN")) {
      error.message =
          "Spark finds a file that is damaged or not Parquet (see --source-format), or files whose "
          "types differ: " +
          error.message;
    }
    return error;
  });
}

}  // namespace

std::string FilesSql(std::string_view format, const std::string& path) {
  return fmt::format("{}.{}", format, NameSql(path, Dialect::kSpark));
}

Result<bool> AnyFileMatches(SqlSession& session, const std::string& glob) {
  const auto columns = session.Describe("SELECT * FROM " + FilesSql("text", glob));
  if (!columns && columns.error().kind != ErrorKind::kEvaluation)
    return std::unexpected(columns.error());
  return columns.has_value();
}

Result<Relation> DescribePath(SqlSession& session, const std::string& path,
                              const ReadOptions& read) {
  if (session.settings().dialect != Dialect::kSpark)
    return UsageError("Trino reads tables, and {} is a path", Quoted(path));
  ReadOptions options = read;
  if (!options.format) options.format = FormatByName(path);
  // The server has a working folder of its own, which nobody means.
  std::error_code absent;
  const std::size_t wildcard = path.find_first_of(kWildcards);
  const std::filesystem::path fixed =
      wildcard == std::string::npos
          ? std::filesystem::path(path)
          : std::filesystem::path(path.substr(0, wildcard)).parent_path() / ".";
  std::string place =
      std::filesystem::exists(fixed, absent) ? std::filesystem::absolute(path).string() : path;
  if (std::filesystem::exists(path, absent)) {
    for (const char mark : kWildcards)
      place = ReplaceAll(place, {&mark, 1}, std::string{'\\', mark});
  } else if (path.contains("**")) {
    return UsageError("Spark reads ** as *, so give each depth, as in {{*,*/*}}/*.parquet");
  }

  const std::string format = options.format.value_or("parquet");
  if (format == "parquet") return DescribeFolder(session, place);
  if (format == "arrow") return UsageError("Spark cannot read Arrow IPC files");
  FIRELINE_TRY(CheckNoFileIsSkipped(session, place, format));
  if (options.skip > 0 || !EqualsIgnoreCase(options.encoding.value_or("utf-8"), "utf-8") ||
      options.decimal == ',' || options.thousands || options.date_format) {
    return UsageError(
        "on Spark, text files cannot be read with skip, encoding, decimal, thousands or "
        "date_format");
  }
  if (format == "jsonl") return DescribeJsonLines(session, place, options);
  const Relation lines = FIRELINE_TRY(Relation::Describe(session, FilesSql("text", place)));
  return DescribeDelimited(session, lines, options);
}

bool IsPath(const std::string& source) {
  const bool is_quoted = source.find_first_of("`\"") != std::string::npos;
  return !is_quoted && (source.contains('/') || FormatByName(source));
}

Result<Relation> DescribeSource(SqlSession& session, const std::string& source,
                                const ReadOptions& read) {
  Result<Relation> relation =
      IsPath(source) ? DescribePath(session, source, read)
                     : Relation::Describe(
                           session, FIRELINE_TRY(TableNameSql(source, session.settings().dialect)));
  if (relation || relation.error().kind != ErrorKind::kEvaluation) return relation;
  return SourceError("cannot read {}: {}", source, relation.error().message);
}

}  // namespace fireline

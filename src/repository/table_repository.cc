#include <algorithm>
#include <array>
#include <chrono>
#include <random>
#include <thread>
#include <utility>

#include <fmt/ranges.h>

#include "core/clock.h"
#include "core/error.h"
#include "core/floating.h"
#include "core/text.h"
#include "engines/sql/embedded_query.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/printer.h"
#include "repository/json_printing.h"
#include "repository/repository.h"

namespace fireline::repository {
namespace {

constexpr int kMostAppends = 12;

/// Rows have no order, so a run of ours says when it was saved. Deequ passes over the member.
constexpr const char* kSavedAt = "savedAt";

constexpr auto kTableColumns =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"resultKey", "string"},
                                                                  {"metricName", "string"},
                                                                  {"metricValue", "string"},
                                                                  {"resultTimestamp", "bigint"},
                                                                  {"serializedContext", "string"}});

std::string SparkText(const std::string& text) {
  // By way of JSON, which mends what is not UTF-8.
  return sql_print::TextSql(ParseJson(PrintJson(text)).get<std::string>(), Dialect::kSpark);
}

std::string DisplayKey(const ResultKey& key) {
  std::vector<std::string> tags;
  tags.reserve(key.tags.size());
  for (const auto& [name, value] : key.tags) tags.push_back(fmt::format("{} -> {}", name, value));
  return fmt::format("ResultKey({},Map({}))", key.dataset_date, fmt::join(tags, ", "));
}

/// As Scala prints a metric's value.
std::string DisplayValue(const Json& metric) {
  const Json& value = metric.at("value");
  if (value.is_number()) return fmt::format("Success({})", PrintJson(value));
  const bool is_histogram = metric.at("metricName") == "HistogramMetric";
  std::vector<std::string> pairs;
  for (const auto& [key, item] : (is_histogram ? value.at("values") : value).items()) {
    pairs.push_back(is_histogram
                        ? fmt::format("{} -> DistributionValue({},{})", key,
                                      PrintJson(item.at("absolute")), PrintJson(item.at("ratio")))
                        : fmt::format("{} -> {}", key, PrintJson(item)));
  }
  const std::string map = fmt::format("Map({})", fmt::join(pairs, ", "));
  if (!is_histogram) return fmt::format("Success({})", map);
  return fmt::format("Success(Distribution({},{}))", map, PrintJson(value.at("numberOfBins")));
}

/// Writers to a table of plain files share one staging folder, which the first to finish deletes.
bool IsClash(const Error& error) {
  static constexpr std::array kSigns = {"_temporary",  "TASK_WRITE_FAILED", "FileNotFound",
                                        "Job aborted", "ALREADY_EXISTS",    "Concurrent"};
  return error.kind == ErrorKind::kEvaluation && std::ranges::any_of(kSigns, [&](const char* sign) {
           return error.message.contains(sign);
         });
}

class TableRepository final : public Repository {
 public:
  TableRepository(std::string name, std::string table, SqlSession& session)
      : name_(std::move(name)), table_(std::move(table)), session_(session) {}

  Result<bool> Load(const RunVisitor& visit) override {
    if (!FIRELINE_TRY(Exists())) return false;
    // Each row of a run repeats all of it.
    const Result<ResultRows> rows =
        FetchAll(session_, fmt::format("SELECT DISTINCT serializedContext FROM {} WHERE "
                                       "serializedContext IS NOT NULL",
                                       table_));
    if (!rows) return Cannot("read", rows.error());
    std::vector<std::pair<double, std::string_view>> contexts;
    for (const std::vector<Value>& row : *rows)
      contexts.emplace_back(SavedAt(row[0].string()), row[0].string());
    std::ranges::sort(contexts);
    for (const auto& [saved_at, context] : contexts) {
      if (const Status read = ReadRuns(context, visit); !read) {
        return SourceError("the table {} has a serializedContext that is not Deequ's: {}", name_,
                           read.error().message);
      }
    }
    return true;
  }

  Status CheckWritable() override { return {}; }

  Status Save(const Run& run) override {
    Json json = ToJson(run);
    json[kSavedAt] = MicrosNow();
    const std::string context = SparkText(PrintArray({PrintJson(json, 1)}));
    std::random_device random;
    for (int attempt = 1;; ++attempt) {
      const Result<bool> saved = Append(run, context);
      if (saved.value_or(false)) return {};
      if (!saved && (!IsClash(saved.error()) || attempt == kMostAppends))
        return Cannot("append to", saved.error());
      if (attempt == kMostAppends)
        return SourceError("other writers to the table {} kept undoing the save", name_);
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % (1000UL * attempt)));
    }
  }

 private:
  static double SavedAt(std::string_view context) {
    const std::vector<std::string_view> runs = ItemTexts(context);
    if (runs.empty()) return 0;
    return NumberIn(ParseJson(MemberText(runs[0], kSavedAt).value_or("0"))).value_or(0);
  }

  [[nodiscard]] std::unexpected<Error> Cannot(std::string_view verb, Error error) const {
    if (error.kind == ErrorKind::kEvaluation) error.kind = ErrorKind::kSource;
    error.message = fmt::format("cannot {} the table {}: {}", verb, name_, error.message);
    return std::unexpected(std::move(error));
  }

  /// A table of other columns is an error, so that no rows go into the wrong one.
  Result<bool> Exists() {
    const auto columns = session_.Describe("SELECT * FROM " + table_);
    if (!columns && columns.error().message.contains("TABLE_OR_VIEW_NOT_FOUND")) return false;
    if (!columns) return Cannot("read", columns.error());
    for (const auto& [name, type] : kTableColumns) {
      const auto fits = [&](const ResultColumn& column) {
        return EqualsIgnoreCase(column.name, name) && column.type.ToString() == type;
      };
      if (std::ranges::none_of(*columns, fits)) {
        return SourceError("the table {} is not a Deequ metrics repository: it has no {} column {}",
                           name_, type, name);
      }
    }
    return true;
  }

  /// Deequ can append only to a table in the session's default format.
  Status Create() {
    const ResultRows format = FIRELINE_TRY(FetchAll(session_, "SET spark.sql.sources.default"));
    if (format.empty() || format[0].size() < 2) return SourceError("Spark has no default format");
    std::vector<std::string> columns;
    columns.reserve(kTableColumns.size());
    for (const auto& [name, type] : kTableColumns)
      columns.push_back(fmt::format("{} {}", name, type));
    FIRELINE_TRY(FetchAll(
        session_,
        fmt::format("CREATE TABLE IF NOT EXISTS {} ({}) USING {}", table_, fmt::join(columns, ", "),
                    NameSql(format[0][1].ToString(), Dialect::kSpark))));
    return {};
  }

  /// Whether the rows are there afterwards: a clash of writers can lose them without an error.
  Result<bool> Append(const Run& run, const std::string& context) {
    if (!FIRELINE_TRY(Exists())) FIRELINE_TRY(Create());
    std::vector<std::string> metrics;
    metrics.reserve(run.entries.size());
    for (const Entry& entry : run.entries) {
      metrics.push_back(
          fmt::format("({}, {})", SparkText(entry.display), SparkText(DisplayValue(entry.metric))));
    }
    // One partition is one file, which is there whole or not at all.
    FIRELINE_TRY(FetchAll(
        session_,
        fmt::format("INSERT INTO {} (resultKey, metricName, metricValue, resultTimestamp, "
                    "serializedContext) SELECT /*+ COALESCE(1) */ {}, name, value, {}L, {} "
                    "FROM VALUES {} AS metrics(name, value)",
                    table_, SparkText(DisplayKey(run.key)), run.key.dataset_date, context,
                    fmt::join(metrics, ", "))));
    const ResultRows found = FIRELINE_TRY(FetchAll(
        session_,
        fmt::format(
            "SELECT 1 FROM {} WHERE resultTimestamp = {}L AND serializedContext = {} LIMIT 1",
            table_, run.key.dataset_date, context)));
    return !found.empty();
  }

  std::string name_;
  std::string table_;  ///< As SQL.
  SqlSession& session_;
};

}  // namespace

Result<std::unique_ptr<Repository>> OpenTableRepository(const std::string& name,
                                                        SqlSession& session) {
  return std::make_unique<TableRepository>(name, FIRELINE_TRY(TableNameSql(name, Dialect::kSpark)),
                                           session);
}

}  // namespace fireline::repository

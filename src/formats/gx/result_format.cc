#include "formats/gx/result_format.h"

#include <algorithm>
#include <array>

namespace fireline::gx {
namespace {

/// 0.18 sets no limit on a complete list, but memory does.
constexpr std::size_t kMostListedRows = 1'000'000;
constexpr std::size_t kMostListedRowsSince1 = 200;

}  // namespace

Result<ResultFormat> ReadResultFormat(const Json& given, bool is_legacy) {
  // In the order of `ResultFormat::Level`.
  static constexpr auto kLevels =
      std::to_array<std::string_view>({"BOOLEAN_ONLY", "BASIC", "SUMMARY", "COMPLETE"});
  const Json object = given.is_object() ? given : Json{{"result_format", given}};
  Kwargs fields(object);
  ResultFormat format{is_legacy ? ResultFormat::Level::kBasic : ResultFormat::Level::kSummary};
  if (fields.Has("result_format")) {
    format.level =
        static_cast<ResultFormat::Level>(FIRELINE_TRY(fields.Choice("result_format", kLevels)));
  }
  format.partial_count = std::min(
      FIRELINE_TRY(fields.Count("partial_unexpected_count")).value_or(format.partial_count),
      kMostListedRows);
  if (fields.Has("unexpected_index_column_names"))
    format.index_columns = FIRELINE_TRY(fields.Texts("unexpected_index_column_names"));
  format.with_rows = FIRELINE_TRY(fields.Flag("include_unexpected_rows"));
  format.without_values = FIRELINE_TRY(fields.Flag("exclude_unexpected_values"));
  if (fields.Has("return_unexpected_index_query"))
    format.with_query = FIRELINE_TRY(fields.Flag("return_unexpected_index_query"));
  return format;
}

Listing ListingFor(const ResultFormat& format, bool is_legacy) {
  if (format.level == ResultFormat::Level::kBooleanOnly) return {};
  std::size_t rows = format.partial_count;
  if (format.level == ResultFormat::Level::kComplete)
    rows = is_legacy ? kMostListedRows : std::max(rows, kMostListedRowsSince1);
  return {rows, format.index_columns, format.with_rows};
}

}  // namespace fireline::gx

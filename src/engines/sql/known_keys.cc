#include "engines/sql/known_keys.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/references.h"
#include "engines/lookup_keys.h"
#include "engines/sql/embedded_query.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/source/sources.h"

namespace fireline {
namespace {

constexpr std::int64_t kMostInlineKeys = 20'000;
/// Well within the million characters that Trino takes, even twice in one query.
constexpr std::size_t kLongestInlineKeys = 400'000;

Result<std::string> InlineKeys(const ValueCountsState& keys, std::span<const ExprPtr> types,
                               Dialect dialect) {
  std::vector<std::vector<Value>> tuples;
  for (std::size_t bin = 0; bin < keys.bins(); ++bin)
    tuples.emplace_back(std::from_range, keys.Tuple(bin));
  // VALUES needs a row. One of nulls gives the types, and is filtered out.
  if (tuples.empty()) tuples.emplace_back(types.size());
  std::vector<std::string> rows;
  for (const std::vector<Value>& tuple : tuples) {
    std::vector<std::string> cells;
    for (std::size_t i = 0; i < tuple.size(); ++i) {
      cells.push_back(FIRELINE_TRY(
          LiteralSql(tuple[i].is_null() ? Value::Null(types[i]->type) : tuple[i], dialect)));
    }
    rows.push_back('(' + CommaList(cells) + ')');
  }
  return fmt::format("SELECT * FROM (VALUES {}) AS known({}){}", CommaList(rows),
                     CommaList(NumberedNames("r", types.size())),
                     keys.bins() == 0 ? " WHERE false" : "");
}

}  // namespace

Result<PreparedLookup> KnownKeys::Prepare(const Measure& lookup, const Relation& own) {
  const Reference& other = lookup.reference;
  const bool is_local = other.table.empty() && !other.source.contains("://");
  return is_local ? FromLocalFile(lookup, own) : FromServer(lookup, own);
}

Result<PreparedLookup> KnownKeys::FromServer(const Measure& lookup, const Relation& own) {
  const Reference& reference = lookup.reference;
  const std::string& name = reference.table.empty() ? reference.source : reference.table;
  const auto prepare = [&]() -> Result<PreparedLookup> {
    const Relation other = FIRELINE_TRY(
        reference.table.empty()
            ? DescribePath(session_, name, reference.read)
            : Relation::Describe(session_, FIRELINE_TRY(TableNameSql(name, own.settings.dialect))));
    const LookupKeys keys = FIRELINE_TRY(MatchLookupKeys(lookup, own.schema, other.schema));
    const std::vector<std::string> columns = FIRELINE_TRY(other.Sql(keys.other));
    return PreparedLookup{
        keys.own,
        fmt::format("SELECT {} FROM {}", CommaList(WithNumberedNames(columns, "r")), other.from)};
  };
  Result<PreparedLookup> prepared = prepare();
  if (prepared || prepared.error().kind == ErrorKind::kSource ||
      prepared.error().kind == ErrorKind::kStopped)
    return prepared;
  return EvaluationError("in {}: {}", name, prepared.error().message);
}

Result<PreparedLookup> KnownKeys::FromLocalFile(const Measure& lookup, const Relation& own) {
  const auto too_large = [&] {
    return EvaluationError(
        "{} is too large to send to the server (the limit is {} keys in {} characters); load it as "
        "a table",
        lookup.reference.source, WithCommas(kMostInlineKeys), WithCommas(kLongestInlineKeys));
  };
  const auto read = [&](Measure::Kind kind) {
    return ReadReference(lookup, own.schema, kind, {.show_cells = show_cells_}, stop_, notes_);
  };
  // Counted first without their values, which for a large file would not fit in memory.
  ReferenceKeys counted = FIRELINE_TRY(read(Measure::Kind::kKeyCounts));
  Settle(counted.keys, 1);
  if (std::get<KeyCountsState>(counted.keys).spectrum.DistinctKeys() > kMostInlineKeys)
    return too_large();
  ReferenceKeys listed = FIRELINE_TRY(read(Measure::Kind::kValueCounts));
  if (withholds_keys_) listed.keys = ValueCountsState{};
  std::string known = FIRELINE_TRY(InlineKeys(std::get<ValueCountsState>(listed.keys),
                                              listed.lookup.args, own.settings.dialect));
  if (known.size() > kLongestInlineKeys) return too_large();
  return PreparedLookup{listed.lookup, std::move(known)};
}

}  // namespace fireline

#include "store/deliveries.h"

#include "core/error.h"
#include "store/stored_json.h"

namespace fireline {
namespace {

Result<std::int64_t> FirstFreeTime(sqlite::Database& database, const RunKey& key) {
  constexpr std::string_view kSql = R"sql(
    WITH RECURSIVE tried (at) AS (
      SELECT ?3 UNION ALL
      SELECT t.at + 1 FROM tried t JOIN runs r ON r.dataset = ?1 AND r.at = t.at AND r.tags = ?2)
    SELECT max(at) FROM tried)sql";
  return *FIRELINE_TRY(database.Integer(kSql, {key.dataset, EncodeTags(key.tags), key.at}));
}

}  // namespace

Result<std::optional<Delivery>> FindDelivery(FileStore& store, const Receipt& receipt) {
  std::optional<Delivery> found;
  FIRELINE_TRY(store.database().Run(
      "SELECT digest, run FROM receipts WHERE key = ?", {receipt.key},
      [&](const sqlite::Row& row) -> Status {
        const bool is_same = row.Text(0) == receipt.digest;
        found = {is_same ? Delivery::Kind::kRepeat : Delivery::Kind::kKeyInUse, row.Integer(1)};
        return {};
      }));
  return found;
}

Result<Delivery> Deliver(FileStore& store, RunKey key, const Report& report,
                         const std::optional<Receipt>& receipt) {
  std::optional<Delivery> delivery;
  FIRELINE_TRY(store.Write([&]() -> Status {
    if (receipt) delivery = FIRELINE_TRY(FindDelivery(store, *receipt));
    if (delivery) return {};
    key.at = FIRELINE_TRY(FirstFreeTime(store.database(), key));
    delivery = {Delivery::Kind::kNew, FIRELINE_TRY(store.Save(key, report, {})).id};
    if (!receipt) return {};
    return store.database().Run("INSERT INTO receipts VALUES (?, ?, ?)",
                                {receipt->key, receipt->digest, delivery->run});
  }));
  return *delivery;
}

}  // namespace fireline

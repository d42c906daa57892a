#include "engines/sql/isolation.h"

#include <vector>

#include "core/error.h"

namespace fireline {
namespace {

using Items = SharedQuery::Items;

/// Tries the items together, and on a fault each half in turn.
Status Bisect(const SharedQuery& query, Items items, const std::function<Status(Items)>& attempt) {
  if (items.empty()) return {};
  const Status tried = attempt(items);
  if (tried || tried.error().kind != ErrorKind::kEvaluation) return tried;
  if (items.size() == 1) {
    query.on_fault(items[0], tried.error());
    return {};
  }
  FIRELINE_TRY(Bisect(query, items.first(items.size() / 2), attempt));
  return Bisect(query, items.subspan(items.size() / 2), attempt);
}

}  // namespace

Status RunIsolatingFaults(SqlSession& session, const SharedQuery& query, Items items) {
  const auto run = [&](Items some) {
    return FetchAll(session, query.sql(some)).transform([&](const ResultRows& rows) {
      query.on_rows(some, rows);
    });
  };
  const Status all = run(items);
  if (all || all.error().kind != ErrorKind::kEvaluation) return all;

  std::vector<std::size_t> sound;
  FIRELINE_TRY(Bisect(query, items, [&](Items some) {
    return session.Describe(query.sql(some)).transform([&](const auto&) {
      sound.append_range(some);
    });
  }));
  // The whole has failed once already.
  return Bisect(query, sound,
                [&](Items some) { return some.size() == items.size() ? all : run(some); });
}

}  // namespace fireline

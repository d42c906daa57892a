#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "engines/sql/session.h"

namespace fireline {

/// A query that answers several items at once, of which any may be at fault.
struct SharedQuery {
  using Items = std::span<const std::size_t>;

  std::function<std::string(Items)> sql;
  std::function<void(Items, const ResultRows&)> on_rows;
  std::function<void(std::size_t, const Error&)> on_fault;
};

/// Runs the query for all the items. If the server fails it, finds the items at fault by halving,
/// and still answers the others; that also splits a query that proves too wide. Faults that show
/// without reading data are found without reading it. An error means that the server was lost.
Status RunIsolatingFaults(SqlSession& session, const SharedQuery& query, SharedQuery::Items items);

}  // namespace fireline

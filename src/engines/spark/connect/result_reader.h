#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engines/sql/session.h"
#include "spark_connect.pb.h"

namespace fireline::spark {

/// Turns the responses of one execution into calls of a sink, holding one response at a time.
class ResultReader {
 public:
  explicit ResultReader(const ResultSink& sink) : sink_(sink) {}

  /// Takes the schema, which Spark sends ahead of the rows.
  void Declare(const wire::DataType& schema);

  /// Gives the sink every row of a message, or none if it is not what it claims to be.
  /// False if the sink wants no more.
  Result<bool> Read(const wire::ArrowBatch& message);

  /// At the end of the result, which may have had no batch.
  Status Finish() { return Announce(); }

 private:
  /// Put off until there is a result, so that a query that fails at once prints no header.
  Status Announce();

  const ResultSink& sink_;
  std::optional<std::vector<ResultColumn>> columns_;
  bool announced_ = false;
  std::int64_t rows_ = 0;
};

}  // namespace fireline::spark

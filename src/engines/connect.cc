#include "engines/connect.h"

#include "core/error.h"
#include "engines/spark/spark_session.h"
#include "engines/trino/trino_session.h"

namespace fireline {

Result<std::optional<Dialect>> DialectOfEngine(std::string_view engine) {
  if (engine == "local") return std::nullopt;
  if (engine.starts_with("sc://")) return Dialect::kSpark;
  if (engine.starts_with("trino://")) return Dialect::kTrino;
  return UsageError("the engine must be local, sc://HOST:PORT or trino://USER@HOST:PORT/CATALOG");
}

Result<std::unique_ptr<SqlSession>> Connect(const std::string& url,
                                            const ConnectionOptions& options,
                                            const std::stop_token& stop) {
  const std::optional<Dialect> dialect = FIRELINE_TRY(DialectOfEngine(url));
  if (!dialect) return UsageError("the local engine has no server to connect to");
  return *dialect == Dialect::kSpark ? OpenSparkSession(url, options, stop)
                                     : OpenTrinoSession(url, options, stop);
}

}  // namespace fireline

#include "engines/connect.h"

#include <dlfcn.h>

#include <filesystem>

#include "core/error.h"
#include "engines/spark/connect/spark_session.h"
#include "engines/trino/trino_session.h"

namespace fireline {
namespace {

/// Spark's client is a module beside this library. Loading gRPC would add a third to the start-up
/// of every command.
Result<std::unique_ptr<SqlSession>> OpenSparkSession(const std::string& url,
                                                     const ConnectionOptions& options,
                                                     const std::stop_token& stop) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&DialectOfEngine), &library);
  const auto path =
      std::filesystem::path(library.dli_fname).replace_filename("libfireline_spark.so");
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "FirelineOpenSparkSession") : nullptr;
  if (entry == nullptr) return SourceError("cannot load Spark's client: {}", dlerror());
  Result<std::unique_ptr<SqlSession>> session;
  reinterpret_cast<decltype(&FirelineOpenSparkSession)>(entry)(url, options, stop, session);
  return session;
}

}  // namespace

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

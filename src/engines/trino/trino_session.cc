#include "engines/trino/trino_session.h"

#include "core/error.h"
#include "engines/trino/coordinator.h"
#include "engines/trino/statement.h"
#include "expr/guard.h"

namespace fireline {
namespace {

class TrinoSession final : public SqlSession {
 public:
  TrinoSession(trino::Endpoint endpoint, const ConnectionOptions& options,
               const std::stop_token& stop)
      : coordinator_(std::move(endpoint), options, stop), stop_(stop) {}

  Status Greet() { return coordinator_.Greet(); }

  [[nodiscard]] SessionSettings settings() const override { return {.dialect = Dialect::kTrino}; }

  // The planner replaces whatever is under `LIMIT 0` with no rows. `DESCRIBE OUTPUT` would take
  // two more statements, and carry the query in a header, whose size is limited.
  Result<std::vector<ResultColumn>> Describe(const std::string& query) override {
    std::vector<ResultColumn> described;
    const auto keep = [&](std::span<const ResultColumn> columns) {
      described.assign(columns.begin(), columns.end());
      return Status{};
    };
    FIRELINE_TRY(Run(fmt::format("SELECT * FROM ({}\n) LIMIT 0", query),
                     {keep, [](auto) { return false; }}));
    return described;
  }

  Status Run(const std::string& sql, const ResultSink& sink) override {
    const bool read_only = CheckReadOnly(sql, Dialect::kTrino).has_value();
    return trino::Statement(coordinator_, sink, stop_).Run(sql, read_only);
  }

 private:
  trino::Coordinator coordinator_;
  std::stop_token stop_;
};

}  // namespace

Result<std::unique_ptr<SqlSession>> OpenTrinoSession(const std::string& url,
                                                     const ConnectionOptions& options,
                                                     const std::stop_token& stop) {
  trino::Endpoint endpoint = FIRELINE_TRY(trino::ParseEndpoint(url, options));
  auto session = std::make_unique<TrinoSession>(std::move(endpoint), options, stop);
  FIRELINE_TRY(session->Greet());
  return session;
}

}  // namespace fireline

#include "engines/spark/connect/spark_session.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <tuple>
#include <utility>

#include "core/environment.h"
#include "core/error.h"
#include "core/text.h"
#include "core/uuid.h"
#include "engines/spark/connect/client.h"
#include "engines/spark/connect/configuration.h"
#include "engines/spark/connect/declared_types.h"
#include "engines/spark/connect/execution.h"
#include "engines/spark/endpoint.h"

namespace fireline::spark {
namespace {

/// Analysis lists a table's files, which takes minutes on a large one.
constexpr Duration kAnalysisPatience = std::chrono::minutes(30);

/// With PySpark's defaults. A session belongs to a user, so sharing one depends on them.
Result<Endpoint> ResolveEndpoint(const std::string& url, const ConnectionOptions& options) {
  const std::string token =
      options.token.empty() ? FromEnvironment("SPARK_CONNECT_AUTHENTICATE_TOKEN") : options.token;
  Endpoint endpoint = FIRELINE_TRY(ParseEndpoint(url, token));
  if (endpoint.user_id.empty()) endpoint.user_id = FromEnvironment("SPARK_USER");
  if (endpoint.user_id.empty()) endpoint.user_id = FromEnvironment("USER");
  if (endpoint.user_agent.empty()) endpoint.user_agent = "fireline";
  return endpoint;
}

Result<std::string> ReadCertificates(const std::string& path) {
  const std::ifstream file(path);
  if (!file) return UsageError("cannot read {}: {}", path, std::strerror(errno));
  std::ostringstream pem;
  pem << file.rdbuf();
  if (!pem.view().contains("-----BEGIN CERTIFICATE-----")) {
    return UsageError("{} holds no certificate in PEM form", path);
  }
  return std::move(pem).str();
}

/// The protocol carries SQL as UTF-8, and the server would blame the connection.
Status CheckEncoding(std::string_view sql) {
  const std::size_t valid = ValidUtf8Prefix(sql);
  if (valid == sql.size()) return {};
  return EvaluationError("the statement is not valid UTF-8 at byte {}", valid + 1);
}

class SparkSession final : public SqlSession {
 public:
  SparkSession(Endpoint endpoint, std::string trusted_pem, Duration connect_timeout,
               const std::stop_token& stop)
      : client_(std::move(endpoint), std::move(trusted_pem), connect_timeout, stop) {}

  ~SparkSession() override {
    for (const std::string& view : views_to_drop_)
      std::ignore = FetchAll(*this, "DROP VIEW IF EXISTS " + view);
  }

  Status Open(bool keep_server_settings) {
    may_configure_ = client_.owns_session() && !keep_server_settings;
    const auto opened = may_configure_ ? ImposeSettings(client_) : LearnSettings(client_);
    settings_ = opened.value_or(settings_);
    if (opened) return {};
    Error error = client_.Explain(opened.error()).error();
    if (error.kind != ErrorKind::kEvaluation) return std::unexpected(std::move(error));
    return SourceError("Spark at {} refused the session: {}", client_.endpoint().address,
                       error.message);
  }

  [[nodiscard]] SessionSettings settings() const override { return settings_; }

  Result<std::vector<ResultColumn>> Describe(const std::string& query) override {
    wire::AnalyzePlanRequest request;
    FIRELINE_TRY(SetQuery(query, *request.mutable_schema()));
    return DeclaredColumns(FIRELINE_TRY(Analyse(request)).schema().schema());
  }

  Result<std::vector<std::string>> InputFiles(const std::string& query) override {
    wire::AnalyzePlanRequest request;
    FIRELINE_TRY(SetQuery(query, *request.mutable_input_files()));
    const wire::AnalyzePlanResponse response = FIRELINE_TRY(Analyse(request));
    return std::vector<std::string>(std::from_range, response.input_files().files());
  }

  Status Run(const std::string& sql, const ResultSink& sink) override {
    FIRELINE_TRY(CheckEncoding(sql));
    // A command runs when the server plans it, so one kind of request serves every statement.
    wire::Plan plan;
    plan.mutable_root()->mutable_sql()->set_query(sql);
    return Execute(client_, plan, sink);
  }

  void ExpectManyAggregates(bool many) override {
    if (!may_configure_) return;
    if (!compiled_fields_) compiled_fields_.emplace(client_);
    compiled_fields_->SetLifted(many);
  }

  Result<std::string> NamePlan(const std::string& bytes) override {
    // The fields that our definition lacks travel on unchanged.
    wire::Plan given;
    if (!given.ParseFromString(bytes)) return UsageError("the plan is damaged");
    wire::Plan plan;
    wire::CreateView& view = *plan.mutable_command()->mutable_create_dataframe_view();
    *view.mutable_input() = std::move(*given.mutable_root());
    view.set_name("fireline_" + ReplaceAll(NewUuid(), "-", ""));
    FIRELINE_TRY(RunCommand(plan));
    if (!client_.owns_session()) views_to_drop_.push_back(view.name());
    return view.name();
  }

  Status WriteParquet(const std::string& query, const std::string& folder, bool replace) override {
    FIRELINE_TRY(CheckEncoding(query + folder));
    wire::Plan plan;
    wire::Write& write = *plan.mutable_command()->mutable_write_operation();
    write.mutable_input()->mutable_sql()->set_query(query);
    write.set_source("parquet");
    write.set_path(folder);
    write.set_mode(replace ? wire::SAVE_MODE_OVERWRITE : wire::SAVE_MODE_ERROR_IF_EXISTS);
    return RunCommand(plan);
  }

  Result<ResultRows> ReadOverJdbc(const JdbcOptions& options) override {
    wire::Plan plan;
    wire::DataSource& source = *plan.mutable_root()->mutable_read()->mutable_data_source();
    source.set_format("jdbc");
    FIRELINE_TRY(SetOptions(options, source));
    ResultRows rows;
    FIRELINE_TRY(Execute(client_, plan, SinkInto(rows)));
    return rows;
  }

  Status AppendOverJdbc(const std::string& query, const JdbcOptions& options) override {
    FIRELINE_TRY(CheckEncoding(query));
    wire::Plan plan;
    wire::Write& write = *plan.mutable_command()->mutable_write_operation();
    write.mutable_input()->mutable_sql()->set_query(query);
    write.set_source("jdbc");
    write.set_mode(wire::SAVE_MODE_APPEND);
    FIRELINE_TRY(SetOptions(options, write));
    return RunCommand(plan);
  }

 private:
  static Status SetOptions(const JdbcOptions& options, auto& message) {
    for (const auto& [key, value] : options) {
      FIRELINE_TRY(CheckEncoding(value));
      wire::KeyValue& pair = *message.add_options();
      pair.set_key(key);
      pair.set_value(value);
    }
    return {};
  }

  static Status SetQuery(const std::string& query, wire::PlanQuestion& question) {
    FIRELINE_TRY(CheckEncoding(query));
    // Before 4.1, Spark runs a command to analyse it. In parentheses only a query parses.
    question.mutable_plan()->mutable_root()->mutable_sql()->set_query(
        fmt::format("({}\n)", query.substr(0, query.find_last_not_of("; \t\r\n") + 1)));
    return {};
  }

  Result<wire::AnalyzePlanResponse> Analyse(const wire::AnalyzePlanRequest& request) {
    wire::AnalyzePlanResponse response;
    const auto analyse = [&] {
      return client_.Start("AnalyzePlan", request).Await(response, kAnalysisPatience);
    };
    RpcResult<void> analysed = analyse();
    if (!analysed && analysed.error().kind == RpcFailure::Kind::kBroken) {
      FIRELINE_TRY(client_.Recover());
      analysed = analyse();
    }
    if (!analysed) return client_.Explain(analysed.error());
    return response;
  }

  Status RunCommand(const wire::Plan& plan) {
    return Execute(client_, plan,
                   {[](auto) { return Status{}; }, [](auto) { return Result<bool>(true); }});
  }

  Client client_;
  bool may_configure_ = false;
  std::optional<CompiledFieldsLimit> compiled_fields_;  ///< Not read until it matters.
  SessionSettings settings_;
  std::vector<std::string> views_to_drop_;  ///< Those in a session that outlives us.
};

Result<std::unique_ptr<SqlSession>> OpenSession(const std::string& url,
                                                const ConnectionOptions& options,
                                                const std::stop_token& stop) {
  Endpoint endpoint = FIRELINE_TRY(ResolveEndpoint(url, options));
  std::string trusted_pem;
  if (endpoint.tls && !options.ca_file.empty()) {
    trusted_pem = FIRELINE_TRY(ReadCertificates(options.ca_file));
  }
  auto session = std::make_unique<SparkSession>(std::move(endpoint), std::move(trusted_pem),
                                                Duration(options.connect_timeout), stop);
  FIRELINE_TRY(session->Open(options.keep_server_settings));
  return session;
}

}  // namespace
}  // namespace fireline::spark

void fireline::FirelineOpenSparkSession(const std::string& url, const ConnectionOptions& options,
                                        const std::stop_token& stop,
                                        Result<std::unique_ptr<SqlSession>>& session) {
  session = spark::OpenSession(url, options, stop);
}

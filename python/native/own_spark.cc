#include "own_spark.h"

#include "engines/spark/given_rows.h"
#include "engines/spark/settings.h"
#include "expr/parser.h"

namespace fireline::python {
namespace {

Type TypeSpelt(const std::string& ddl) {
  if (ddl.starts_with("interval year") || ddl == "interval month") return TypeId::kMonthInterval;
  if (ddl.starts_with("interval ")) return TypeId::kInterval;
  return ParseType(ddl).value_or(TypeId::kString);
}

std::vector<ResultColumn> ColumnsIn(nb::handle described) {
  std::vector<ResultColumn> columns;
  for (const nb::handle column : described)
    columns.push_back({TextOf(column[0]), TypeSpelt(TextOf(column[1])), TextOf(column[2])});
  return columns;
}

class PySparkSession final : public SqlSession {
 public:
  PySparkSession(Caller& caller, nb::handle session, SessionSettings settings)
      : caller_(caller), session_(session), settings_(settings) {}

  [[nodiscard]] SessionSettings settings() const override { return settings_; }

  Result<std::vector<ResultColumn>> Describe(const std::string& query) override {
    return caller_.Ask([&]() -> Result<std::vector<ResultColumn>> {
      return ColumnsIn(session_.attr("describe")(ToPython(query)));
    });
  }

  Status Run(const std::string& sql, const ResultSink& sink) override {
    std::vector<ResultColumn> columns;
    const auto rows = FIRELINE_TRY(caller_.Ask([&] {
      const nb::object result = session_.attr("run")(ToPython(sql));
      columns = ColumnsIn(result[0]);
      return TakeArrowStream(StreamIn(result[1]));
    }));
    return spark::GiveResult(*rows, columns, sink);
  }

  Result<std::vector<std::string>> InputFiles(const std::string& query) override {
    return caller_.Ask([&]() -> Result<std::vector<std::string>> {
      std::vector<std::string> files;
      for (const nb::handle file : session_.attr("input_files")(ToPython(query)))
        files.push_back(TextOf(file));
      return files;
    });
  }

  Status WriteParquet(const std::string& query, const std::string& folder, bool replace) override {
    return caller_.Ask([&] {
      session_.attr("write_parquet")(ToPython(query), ToPython(folder), replace);
      return Status{};
    });
  }

 private:
  Caller& caller_;
  nb::handle session_;
  SessionSettings settings_;
};

}  // namespace

ArrowArrayStream& StreamIn(nb::handle capsule) {
  void* stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw nb::python_error();
  return *static_cast<ArrowArrayStream*>(stream);
}

std::function<std::unique_ptr<SqlSession>()> OwnSpark(Caller& caller, nb::handle session) {
  SessionSettings settings;
  for (const char* name : {spark::kAnsiSetting, spark::kTimeZoneSetting})
    spark::TakeSetting(name, TextOf(session.attr("setting")(name)), settings);
  return [&caller, session, settings] {
    return std::make_unique<PySparkSession>(caller, session, settings);
  };
}

}  // namespace fireline::python

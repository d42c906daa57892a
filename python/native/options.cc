#include "options.h"

#include "core/calendar.h"
#include "core/text.h"
#include "formats/read_settings.h"
#include "own_spark.h"
#include "store/stored_json.h"

namespace fireline::python {
namespace {

nb::object ValueToPython(const Value& value) {
  const Type& type = value.type();
  if (value.is_null()) return nb::none();
  if (type.id() == TypeId::kBoolean) return nb::bool_(value.boolean());
  if (type.IsIntegral()) return nb::int_(value.integer());
  if (type.IsFloating()) return nb::float_(value.floating());
  if (type.id() == TypeId::kDecimal)
    return nb::module_::import_("decimal").attr("Decimal")(ToPython(value.ToString()));
  if (!type.IsTemporal()) return ToPython(value.ToString());
  const bool is_date = type.id() == TypeId::kDate;
  return nb::module_::import_("datetime")
      .attr(is_date ? "date" : "datetime")
      .attr("fromisoformat")(ToPython(is_date ? value.ToString() : FormatInstant(value.integer())));
}

/// `judge` is a `fireline._judges.Judge`.
Result<CustomCondition::Ruling> AskJudge(nb::handle judge, const CustomCondition::Input& input) {
  nb::dict metrics;
  for (const Metric& metric : input.metrics)
    metrics[ToPython(metric.name)] = ValueToPython(metric.value.value_or({}));
  nb::list earlier;
  for (const double value : input.earlier) earlier.append(value);
  const Given answer(judge(ValueToPython(input.value), metrics, earlier));
  CustomCondition::Ruling ruling{
      FIRELINE_TRY(DecodeName(answer.Text("status"), Verdict::kSkipped))};
  if (!answer.Has("low") && !answer.Has("high")) return ruling;
  answer.Take<double>("low", ruling.expected.emplace().low);
  answer.Take<double>("high", ruling.expected->high);
  return ruling;
}

Status TakeReadOptions(const Given& given, ReadOptions& read) {
  if (given.Has("nulls")) {
    read.nulls.emplace();
    for (const nb::handle word : given["nulls"]) read.nulls->push_back(TextOf(word));
  }
  for (const auto& [name, text] : given.Texts("read")) {
    if (!std::ranges::contains(ScalarReadSettings(), name)) {
      return UsageError("read has no setting {}{}", Quoted(name),
                        DidYouMean(name, ScalarReadSettings()));
    }
    FIRELINE_TRY(SetReadSetting(read, name, text));
  }
  for (const auto& [column, type] : given.Texts("types"))
    FIRELINE_TRY(PinColumnType(read, column, type));
  return {};
}

}  // namespace

std::map<std::string, std::string, std::less<>> Given::Texts(const char* key) const {
  std::map<std::string, std::string, std::less<>> texts;
  if (!Has(key)) return texts;
  for (const auto [name, text] : nb::cast<nb::dict>(settings_[key]))
    texts.emplace(TextOf(name), TextOf(text));
  return texts;
}

std::function<Status()> TakeSource(const Given& given, Caller& caller, SourceOptions& options) {
  if (given.Has("engine")) options.engine = given.Text("engine");
  options.connection = {given.Text("token"), given.Text("password"), given.Text("ca_file")};
  options.source = given.Text("source");
  options.query = given.Text("query");
  options.name = given.Text("name");
  options.where = given.Text("where");
  options.parameters = given.Texts("params");
  options.stop = caller.stop();
  given.Take<std::int64_t>("now", options.now);
  given.Take<std::int64_t>("memory", options.memory);
  given.Take<int>("threads", options.threads);
  if (given.Has("spark")) options.own_session = OwnSpark(caller, given["spark"]);
  ArrowArrayStream* stream = given.Has("stream") ? &StreamIn(given["stream"]) : nullptr;
  return [&options, stream, read = TakeReadOptions(given, options.read)]() -> Status {
    FIRELINE_TRY(read);
    if (stream != nullptr) options.data = FIRELINE_TRY(TakeArrowStream(*stream, options.stop));
    return {};
  };
}

void TakeCheck(const Given& given, Caller& caller, CheckOptions& options) {
  using Options = CheckOptions;
  for (const auto& [key, text] : {std::pair("suite_file", &Options::suite_file),
                                  {"object", &Options::object},
                                  {"result_format", &Options::result_format},
                                  {"store", &Options::store},
                                  {"dataset", &Options::dataset},
                                  {"repository", &Options::repository},
                                  {"quarantine", &Options::quarantine},
                                  {"clean", &Options::clean},
                                  {"records", &Options::records},
                                  {"row_results", &Options::row_results},
                                  {"flight", &Options::flight}}) {
    options.*text = given.Text(key);
  }
  for (const auto& [key, flag] : {std::pair("incremental", &Options::incremental),
                                  {"overwrite", &Options::overwrite},
                                  {"explain", &Options::explain},
                                  {"illustrate", &Options::illustrate}}) {
    given.Take<bool>(key, options.*flag);
  }
  if (given.Has("suite_text")) options.suite_text = given.Text("suite_text");
  options.list_unexpected = given.Has("result_format");
  options.references = given.Texts("references");
  options.tags = given.Texts("tags");
  options.store_connection = {.token = given.Text("server_token"),
                              .ca_file = given.Text("server_ca_file")};
  given.Take<std::size_t>("examples", options.examples);
  given.Take<std::int64_t>("at", options.at);
  for (const nb::handle name : given["check_names"]) options.check_names.push_back(TextOf(name));
  for (const auto [place, judge] : nb::cast<nb::dict>(given["judges"])) {
    options.conditions[nb::cast<std::size_t>(place)] = {
        TextOf(judge.attr("name")), nb::cast<bool>(judge.attr("needs_history")),
        [&caller, judge](const CustomCondition::Input& input) {
          return caller.Ask([&] { return AskJudge(judge, input); });
        }};
  }
}

}  // namespace fireline::python

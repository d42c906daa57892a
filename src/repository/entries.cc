#include "repository/entries.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "repository/analyzers.h"
#include "rules/judge.h"

namespace fireline::repository {
namespace {

/// A metric with no value yet, as the analyzer's rule names it.
std::optional<Metric> NamesOf(DeequAnalyzer analyzer) {
  // The SQL is only a name here, and may hold a `${parameter}` that this run does not have.
  const std::string where = std::exchange(analyzer.where, std::nullopt).value_or("");
  std::optional<std::string> predicate;
  if (const auto found = analyzer.parameters.find("predicate"); found != analyzer.parameters.end())
    predicate = std::exchange(found->second, Value::String("true")).string();
  Result<Rule> rule = RuleOf(analyzer);
  if (!rule) return std::nullopt;
  auto& body = std::get<MetricRule>(rule->body);
  if (predicate && body.arguments.predicate) body.arguments.predicate->text = *predicate;
  Metric metric = MetricOf(body, *rule);
  metric.where = where;
  return metric;
}

/// Collects the values of one metric under their flattened names.
class Flattening {
 public:
  explicit Flattening(Metric names) : names_(std::move(names)) {}

  std::optional<std::vector<Metric>> Of(std::string_view kind, const Json& value) && {
    if (kind == "DoubleMetric") Add(names_.name, value);
    if (kind == "KeyedDoubleMetric" && value.is_object()) {
      for (const auto& [key, item] : value.items()) Add(names_.name + '-' + key, item);
      if (value.size() == 1) Add(names_.name, value.front());
    }
    if (kind == "HistogramMetric") AddHistogram(value);
    if (kind == "HistogramBinnedMetric") AddBins(value);
    if (kind == "KLLMetric") AddBuckets(MemberOf(value, "buckets"));
    if (malformed_ || metrics_.empty()) return std::nullopt;
    return std::move(metrics_);
  }

 private:
  void Add(std::string name, const Json& json) {
    const std::optional<double> number = NumberIn(json);
    malformed_ = malformed_ || !number;
    Metric& metric = metrics_.emplace_back(names_);
    metric.name = std::move(name);
    metric.value = Value::Double(number.value_or(0));
  }

  void AddIfAny(std::string name, const Json& json) {
    if (!json.is_null()) Add(std::move(name), json);
  }

  void AddHistogram(const Json& value) {
    Add("Histogram.bins", MemberOf(value, "numberOfBins"));
    for (const auto& [key, bin] : MemberOf(value, "values").items()) {
      Add("Histogram.abs." + key, MemberOf(bin, "absolute"));
      Add("Histogram.ratio." + key, MemberOf(bin, "ratio"));
    }
    AddIfAny("Histogram.tailCount", MemberOf(value, "tailCount"));
  }

  void AddBins(const Json& value) {
    Add("HistogramBinned.bins", MemberOf(value, "numberOfBins"));
    for (int i = 0; const Json& bin : MemberOf(value, "bins"))
      Add(fmt::format("HistogramBinned.abs.bin{}", i++), MemberOf(bin, "frequency"));
    AddIfAny("HistogramBinned.nullCount", MemberOf(value, "nullCount"));
  }

  void AddBuckets(const Json& buckets) {
    if (!buckets.is_array()) return;
    Add("KLL.buckets", buckets.size());
    for (std::size_t i = 0; i < buckets.size(); ++i) {
      Add(fmt::format("KLL.low.{}", i), MemberOf(buckets[i], "lowValue"));
      Add(fmt::format("KLL.high.{}", i), MemberOf(buckets[i], "highValue"));
      Add(fmt::format("KLL.count.{}", i), MemberOf(buckets[i], "count"));
    }
  }

  Metric names_;
  std::vector<Metric> metrics_;
  bool malformed_ = false;
};

/// What a condition on `data_type` is about: a class's share of the values, or null's of the rows.
void AddTypeShares(DeequAnalyzer analyzer, const Json& classes, std::vector<Metric>& metrics) {
  const auto count = [&](std::string_view name) {
    return NumberIn(MemberOf(MemberOf(classes, name), "absolute")).value_or(0);
  };
  const auto add = [&](const char* type, double part, double whole) {
    analyzer.parameters["type"] = Value::String(type);
    if (whole > 0) metrics.emplace_back(*NamesOf(analyzer)).value = Value::Double(part / whole);
  };
  const double numeric = count("Integral") + count("Fractional");
  const double present = numeric + count("Boolean") + count("String");
  for (const char* type : {"Integral", "Fractional", "Boolean", "String"})
    add(type, count(type), present);
  add("Numeric", numeric, present);
  add("Null", count("Unknown"), present + count("Unknown"));
}

std::optional<Json> HistogramJson(const std::vector<Metric>& metrics) {
  constexpr std::string_view kAbsolute = "Histogram.abs.";
  constexpr std::string_view kRatio = "Histogram.ratio.";
  Json value = {{"numberOfBins", 0}, {"values", Json::object()}};
  for (const Metric& metric : metrics) {
    if (metric.name == "Histogram") continue;  // Follows from the rest.
    if (metric.name.starts_with(kRatio)) {
      value["values"][metric.name.substr(kRatio.size())]["ratio"] = metric.value->ToDouble();
    } else if (!metric.value->type().IsIntegral()) {
      return std::nullopt;  // A sum beyond 64 bits.
    } else if (metric.name.starts_with(kAbsolute)) {
      value["values"][metric.name.substr(kAbsolute.size())]["absolute"] = metric.value->integer();
    } else {
      value[metric.name == "Histogram.bins" ? "numberOfBins" : "tailCount"] =
          metric.value->integer();
    }
  }
  return Json{{"metricName", "HistogramMetric"},
              {"column", metrics[0].instance},
              {"numberOfBins", value["numberOfBins"]},
              {"value", value}};
}

std::optional<Json> MetricJson(const std::string& analyzer, const std::vector<Metric>& metrics) {
  const auto is_number = [](const Metric& metric) { return metric.value->type().IsNumeric(); };
  if (!std::ranges::all_of(metrics, is_number)) return std::nullopt;
  if (analyzer == "KLLSketch" || analyzer == "HistogramBinned") return std::nullopt;
  if (analyzer == "Histogram" || analyzer == "DataType") return HistogramJson(metrics);
  const Metric& first = metrics[0];
  Json json = {{"metricName", "DoubleMetric"},
               {"entity", first.entity},
               {"instance", first.instance},
               {"name", first.name},
               {"value", first.value->ToDouble()}};
  if (analyzer == "ApproxQuantiles") {
    json.update(
        {{"metricName", "KeyedDoubleMetric"}, {"name", analyzer}, {"value", Json::object()}});
    for (const Metric& metric : metrics) {
      if (metric.name != analyzer)
        json["value"][metric.name.substr(analyzer.size() + 1)] = metric.value->ToDouble();
    }
  }
  return json;
}

}  // namespace

std::optional<std::vector<Metric>> MetricsIn(const Entry& entry) {
  const std::optional<DeequAnalyzer> analyzer = AnalyzerIn(entry.analyzer);
  const std::optional<Metric> names = analyzer.and_then(NamesOf);
  if (!names) return std::nullopt;
  const Json& value = MemberOf(entry.metric, "value");
  std::optional<std::vector<Metric>> metrics =
      Flattening(*names).Of(TextIn(entry.metric, "metricName").value_or(""), value);
  if (!metrics) return std::nullopt;
  if (analyzer->name == "DataType") {
    AddTypeShares(*analyzer, MemberOf(value, "values"), *metrics);
  } else if (analyzer->name.starts_with("Histogram")) {
    // A condition on a histogram is about its number of bins, which comes first.
    const std::optional<Value> bins = metrics->front().value;
    metrics->emplace_back(*names).value = bins;
  }
  return metrics;
}

std::optional<Entry> EntryOf(const AnalyzerMetrics& measured) {
  const DeequAnalyzer& analyzer = measured.analyzer;
  return MetricJson(analyzer.name, measured.metrics).transform([&](const Json& metric) {
    return Entry{AnalyzerJson(analyzer), metric, analyzer.Display()};
  });
}

}  // namespace fireline::repository

#include "formats/deequ/verification_suite.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/utf8.h"
#include "formats/deequ/analyzer.h"
#include "formats/deequ/suite_parts.h"
#include "formats/json_keys.h"
#include "formats/protobuf/message.h"

namespace fireline {
namespace {

/// In the order of `Condition::Relation`.
constexpr std::array<std::string_view, 5> kSigns = {"GET", "LET", "EQ", "GT", "LT"};
constexpr std::array<std::string_view, 4> kAnalyzersOfManyValues = {"approx_quantiles", "data_type",
                                                                    "histogram", "kll_sketch"};

Severity SeverityOfLevel(std::string_view level) {
  return level == "Warning" ? Severity::kWarning : Severity::kError;
}

class VerificationSuiteReader {
 public:
  explicit VerificationSuiteReader(const SuiteFile& file) : file_(file) {}

  Result<Suite> Read(const ProtoMessage& message) {
    if (message.unknown) return UsageError("a VerificationSuite has no {}", *message.unknown);
    const ProtoField& root = message.root;
    for (const ProtoField& check : root.All("checks")) FIRELINE_TRY(ReadCheck(check));
    for (const ProtoField& detection : root.All("anomaly_detections"))
      FIRELINE_TRY(ReadDetection(detection));
    for (const ProtoField& analyzer : root.All("required_analyzers"))
      suite_.entries.emplace_back(FIRELINE_TRY(ReadRule(analyzer)));
    if (const ProtoField* repository = root.Find("repository"))
      suite_.repository = FIRELINE_TRY(ReadRepository(*repository));
    if (const ProtoField* key = root.Find("result_key"))
      suite_.result_key = {key->Find("dataset_date")->value.integer(), TagsOfMap(*key, "tags")};
    suite_.source_plan = root.Text("data");
    suite_.wants_row_results = root.Find("compute_row_level_results")->value.boolean();
    if (suite_.entries.empty()) suite_.notes.emplace_back("the suite has no constraints");
    return std::move(suite_);
  }

 private:
  [[nodiscard]] Result<Rule> ReadRule(const ProtoField& analyzer) const {
    if (analyzer.fields.empty()) return UsageError("{} names no analyzer", analyzer.place);
    Result<Rule> rule = RuleOf(AnalyzerOfMessage(analyzer.fields.front()), file_.parameters);
    if (!rule) return UsageError("{}: {}", analyzer.place, rule.error().message);
    return rule;
  }

  /// The rule for the analyzer of a constraint or of an anomaly detection.
  [[nodiscard]] Result<Rule> ReadJudgedRule(const ProtoField& owner) const {
    const ProtoField* analyzer = owner.Find("analyzer");
    if (analyzer == nullptr) return UsageError("{} names no analyzer", owner.place);
    Rule rule = FIRELINE_TRY(ReadRule(*analyzer));
    if (std::ranges::contains(kAnalyzersOfManyValues, rule.key)) {
      return UsageError("{}: {} gives several values, so it belongs in required_analyzers",
                        analyzer->place, rule.key);
    }
    return rule;
  }

  Status ReadCheck(const ProtoField& check) {
    const CheckMembership membership{checks_++, check.Text("description")};
    for (const ProtoField& constraint : check.All("constraints")) {
      Rule rule = FIRELINE_TRY(ReadJudgedRule(constraint));
      const std::string sign = constraint.Text("sign");
      const Condition condition{
          static_cast<Condition::Relation>(std::ranges::find(kSigns, sign) - kSigns.begin()),
          {FIRELINE_TRY(ReadExpectation(constraint, rule))}};
      std::get<MetricRule>(rule.body).conditions = {condition};
      rule.definition += sign + condition.bound.text;
      rule.severity = SeverityOfLevel(check.Text("checkLevel"));
      rule.name = constraint.Text("name");
      rule.hint = constraint.Text("hint");
      rule.check = membership;
      suite_.entries.emplace_back(std::move(rule));
    }
    return {};
  }

  Result<std::string> ReadExpectation(const ProtoField& constraint, const Rule& rule) {
    const ProtoField* given = constraint.Find("long_expectation");
    if (given == nullptr) given = constraint.Find("double_expectation");
    if (given == nullptr)
      return UsageError("{} needs long_expectation or double_expectation", constraint.place);
    const bool tsumugi_reads_long = rule.key == "size" || rule.key == "column_count";
    if (given->value.type().IsIntegral() != tsumugi_reads_long && given->value.ToDouble() != 0) {
      suite_.notes.push_back(fmt::format("{} is used as written, though tsumugi reads 0 for {}",
                                         given->place, rule.key));
    }
    return given->value.ToString();
  }

  Status ReadDetection(const ProtoField& detection) {
    Rule rule = FIRELINE_TRY(ReadJudgedRule(detection));
    rule.severity = Severity::kWarning;
    rule.check = {checks_++, "Anomaly check for " + rule.definition};
    if (const ProtoField* config = detection.Find("config")) {
      rule.severity = SeverityOfLevel(config->Text("level"));
      rule.check->description = config->Text("description");
    }
    std::get<MetricRule>(rule.body).anomaly = FIRELINE_TRY(ConditionOfDetection(detection));
    rule.definition += detection.Find("anomaly_detection_strategy")->fields.front().name;
    suite_.entries.emplace_back(std::move(rule));
    return {};
  }

  static Result<RepositoryName> ReadRepository(const ProtoField& repository) {
    const bool is_table = repository.Find("spark_table") != nullptr;
    std::string name = repository.fields.empty()
                           ? ""
                           : repository.fields.front().Text(is_table ? "table_name" : "path");
    if (name.empty())
      return UsageError("repository needs file_system.path or spark_table.table_name");
    return RepositoryName{is_table, std::move(name)};
  }

  const SuiteFile& file_;
  Suite suite_{.allow_empty = true};  // Such a suite has no way to say so.
  std::size_t checks_ = 0;
};

Result<Suite> LowerVerificationSuite(const SuiteFile& file, const Result<ProtoMessage>& message) {
  Result<Suite> suite = message.and_then(
      [&](const ProtoMessage& parsed) { return VerificationSuiteReader(file).Read(parsed); });
  if (!suite) return UsageError("{}: {}", file.path, suite.error().message);
  return suite;
}

}  // namespace

bool IsBinaryVerificationSuite(std::string_view bytes) {
  // Five of the seven fields' tags could start a text. The other two are control characters, and
  // any check, analyzer or detection holds one of them, with more after it.
  constexpr std::string_view kTags = "\x0A\x12\x1A\x22\x2A\x32\x38";
  return !bytes.empty() && kTags.contains(bytes.front()) &&
         bytes.find_first_of("\x12\x1A") < bytes.size() - 1;
}

bool IsJsonVerificationSuite(std::string_view bytes) {
  static constexpr auto kFields = std::to_array<std::string_view>(
      {"data", "checks", "required_analyzers", "requiredAnalyzers", "repository", "result_key",
       "resultKey", "anomaly_detections", "anomalyDetections", "compute_row_level_results",
       "computeRowLevelResults"});
  return HasTopJsonKey(bytes, kFields);
}

Result<Suite> ReadBinaryVerificationSuite(const SuiteFile& file) {
  return LowerVerificationSuite(file, ParseProtoBinary(ProtoType::kVerificationSuite, file.bytes));
}

Result<Suite> ReadJsonVerificationSuite(const SuiteFile& file) {
  return LowerVerificationSuite(
      file, ParseProtoJson(ProtoType::kVerificationSuite, WithoutByteOrderMark(file.bytes)));
}

}  // namespace fireline

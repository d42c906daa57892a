#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/datetime_pattern.h"
#include "core/decimal.h"
#include "core/text.h"
#include "expr/quoting.h"
#include "formats/odcs/types.h"

namespace fireline::odcs {
namespace {

constexpr std::string_view kOptionKeys =
    "minItems maxItems uniqueItems format minimum maximum exclusiveMinimum exclusiveMaximum "
    "timezone defaultTimezone multipleOf minProperties maxProperties required minLength maxLength "
    "pattern";

/// Only the shape, so that no value that some definition allows is refused.
constexpr auto kStringFormats = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"email", R"(^.+@[^@\s]+$)"},
    {"uuid", R"(^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$)"},
    {"uri", R"(^[A-Za-z][A-Za-z0-9+.-]*:\S*$)"},
    {"ipv4", R"(^((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(25[0-5]|2[0-4]\d|1?\d?\d)$)"},
});

struct IntegerFormat {
  std::string_view name;
  const char* low;
  const char* high;  ///< Null where no column could exceed it.
};

constexpr auto kIntegerFormats = std::to_array<IntegerFormat>({
    {"i8", "-128", "127"},
    {"i16", "-32768", "32767"},
    {"i32", "-2147483648", "2147483647"},
    {"i64", "-9223372036854775808", "9223372036854775807"},
    {"u8", "0", "255"},
    {"u16", "0", "65535"},
    {"u32", "0", "4294967295"},
    {"u64", "0", "18446744073709551615"},
    {"u128", "0", nullptr},
});

class ValueRuleReader {
 public:
  ValueRuleReader(const Element& property, DeclaredType type, const YamlNode& options)
      : property_(property),
        document_(property.document),
        type_(std::move(type)),
        options_(options) {}

  Result<std::vector<Rule>> Read() {
    property_.NoteUnknownKeys(options_, kOptionKeys);
    ReadSpelling();
    ReadFormat();
    FIRELINE_TRY(ReadLength());
    if (const YamlNode* pattern = Given(options_, "pattern")) {
      const std::string regex = FIRELINE_TRY(document_.RawText(*pattern, "pattern"));
      Add(property_.Testing("matches", PatternTest{regex}), regex);
    }
    FIRELINE_TRY(ReadBounds());
    FIRELINE_TRY(ReadMultiple());
    FIRELINE_TRY(ReadArrayOptions());
    FIRELINE_TRY(ReadObjectOptions());
    return std::move(rules_);
  }

 private:
  void Add(Rule rule, std::string definition) {
    rule.definition = std::move(definition);
    rules_.push_back(std::move(rule));
  }

  void AddPredicate(const std::string& predicate) {
    Add(property_.Satisfying(predicate), predicate);
  }

  void AddRange(const RangeTest& range) {
    const auto text = [](const std::optional<Constant>& end) { return end ? end->text : ""; };
    Add(property_.Testing(range.of_length ? "length" : "between", range),
        fmt::format("{}{},{}{}", range.excludes_low ? '(' : '[', text(range.low), text(range.high),
                    range.excludes_high ? ')' : ']'));
  }

  void Refuse(std::string_view option, std::string reason) {
    Add(Unsupported(fmt::format("{} of {}", option, property_.path.Key()), std::move(reason)),
        std::string(option));
  }

  Result<std::optional<Constant>> Count(std::string_view key) const {
    const YamlNode* node = Given(options_, key);
    if (node == nullptr) return std::nullopt;
    return Constant{
        fmt::format("{:.0f}", FIRELINE_TRY(document_.Number(*node, key, 0, INT32_MAX)))};
  }

  void ReadSpelling() {
    if (!type_.IsSpeltOut() || (type_.logical == "time" && type_.pattern.empty())) return;
    CellTypeTest test{type_.IsTime() ? "timestamp" : type_.logical, type_.pattern};
    if (!test.pattern.empty()) {
      const Result<DatetimePattern> pattern = DatetimePattern::Compile(test.pattern);
      if (!pattern) {
        Refuse("format", pattern.error().message);
        return;
      }
      if (!pattern->HasTime()) test.kind = "date";
    }
    Add(property_.Testing("type", test), test.kind + test.pattern);
  }

  void ReadFormat() {
    const std::string format = AsciiLower(TextAt(options_, "format"));
    for (const auto& [name, regex] : kStringFormats) {
      if (name == format && type_.stored != "opaque")
        Add(property_.Testing("matches", PatternTest{std::string(regex)}), format);
    }
    for (const auto& [name, low, high] : kIntegerFormats) {
      if (name != format) continue;
      AddRange({Constant{low}, high == nullptr ? std::nullopt : std::optional(Constant{high})});
    }
  }

  Status ReadLength() {
    RangeTest length{.of_length = true};
    length.low = FIRELINE_TRY(Count("minLength"));
    length.high = FIRELINE_TRY(Count("maxLength"));
    const Constant longest{type_.longest};
    if (!longest.text.empty() && !property_.in_array &&
        (!length.high || longest.For(TypeId::kBigint) < length.high->For(TypeId::kBigint)))
      length.high = longest;
    if (length.low || length.high) AddRange(length);
    return {};
  }

  /// A time may be in the property's own format, and is given back in ISO 8601.
  Result<Constant> Bound(const YamlNode& node, std::string_view key) const {
    Constant bound{FIRELINE_TRY(document_.Text(node, key)), type_.IsTime()};
    if (type_.logical == "integer" || type_.logical == "number") {
      if (bound.For(TypeId::kDouble)) return bound;
      return document_.ErrorAt(node, "{} must be a number, not {}", key, Quoted(bound.text));
    }
    if (!MayHoldTimesAsText()) return bound;
    std::optional<std::int64_t> micros;
    if (!type_.pattern.empty()) micros = DatetimePattern::Compile(type_.pattern)->Parse(bound.text);
    if (!micros) micros = ParseTimestamp(bound.text);
    if (micros) return Constant{FormatTimestamp(*micros)};
    return document_.ErrorAt(node, "{} must be a date or a time, not {}", key, Quoted(bound.text));
  }

  /// Text does not sort as its times do.
  [[nodiscard]] bool MayHoldTimesAsText() const {
    return type_.IsTime() && type_.logical != "time" && type_.IsSpeltOut() &&
           (type_.pattern.empty() || DatetimePattern::Compile(type_.pattern));
  }

  /// In version 3.0 `exclusiveMinimum` is a flag beside `minimum`, and later a bound of its own.
  Status ReadEnd(const char* closed, const char* open, std::optional<Constant> RangeTest::* end,
                 bool RangeTest::* excludes, std::vector<RangeTest>& ranges) const {
    if (const YamlNode* node = Given(options_, closed))
      ranges.front().*end = FIRELINE_TRY(Bound(*node, closed));
    const YamlNode* node = Given(options_, open);
    if (node == nullptr) return {};
    if (const std::optional<bool> flag = ParseFlag(node->text)) {
      ranges.front().*excludes = *flag && ranges.front().*end;
      return {};
    }
    RangeTest& range = ranges.front().*end ? ranges.back() : ranges.front();
    range.*end = FIRELINE_TRY(Bound(*node, open));
    range.*excludes = true;
    return {};
  }

  Status ReadBounds() {
    std::vector<RangeTest> ranges(2);
    FIRELINE_TRY(
        ReadEnd("minimum", "exclusiveMinimum", &RangeTest::low, &RangeTest::excludes_low, ranges));
    FIRELINE_TRY(ReadEnd("maximum", "exclusiveMaximum", &RangeTest::high, &RangeTest::excludes_high,
                         ranges));
    for (const RangeTest& range : ranges) {
      if (!range.low && !range.high) continue;
      MayHoldTimesAsText() ? AddPredicate(TimesWithin(range)) : AddRange(range);
    }
    return {};
  }

  [[nodiscard]] std::string TimesWithin(const RangeTest& range) const {
    const std::string column = property_.path.AsSql();
    std::string time = fmt::format("try_cast({} AS TIMESTAMP)", column);
    if (!type_.pattern.empty()) {
      time = fmt::format("coalesce(try_to_timestamp(CAST({} AS STRING), {}), {})", column,
                         InSqlQuotes(type_.pattern), time);
    }
    std::vector<std::string> tests;
    for (const auto& [end, sign] : {std::pair(&range.low, range.excludes_low ? ">" : ">="),
                                    std::pair(&range.high, range.excludes_high ? "<" : "<=")}) {
      if (*end) tests.push_back(fmt::format("{} {} TIMESTAMP '{}'", time, sign, (*end)->text));
    }
    return fmt::to_string(fmt::join(tests, " AND "));
  }

  Status ReadMultiple() {
    const YamlNode* node = Given(options_, "multipleOf");
    if (node == nullptr) return {};
    const std::string text = FIRELINE_TRY(document_.Text(*node, "multipleOf"));
    const std::optional<Value> step = ParseNumber(text);
    if (!step || step->ToDouble() <= 0)
      return document_.ErrorAt(*node, "multipleOf must be a number above 0, not {}", Quoted(text));
    // As doubles, 0.3 is no multiple of 0.1. A float can only be the nearest to a multiple.
    const std::string_view form =
        step->type().IsIntegral()
            ? "{0} % {1} = 0"
            : "CAST({0} AS DECIMAL(38,12)) % CAST({1} AS DECIMAL(38,12)) = 0 OR "
              "(typeof({0}) = 'float' AND CAST({0} AS FLOAT) = "
              "CAST(round(CAST({0} AS DOUBLE) / {1}) * {1} AS FLOAT))";
    AddPredicate(fmt::format(fmt::runtime(form), property_.path.AsSql(), step->ToString()));
    rules_.back().name = fmt::format("{} is a multiple of {}", property_.path.Key(), text);
    return {};
  }

  Status ReadArrayOptions() {
    const std::string array = property_.path.AsSql();
    for (const auto& [key, sign] : {std::pair("minItems", ">="), {"maxItems", "<="}}) {
      if (const std::optional<Constant> count = FIRELINE_TRY(Count(key)))
        AddPredicate(fmt::format("size({}) {} {}", array, sign, count->text));
    }
    const YamlNode* unique = Given(options_, "uniqueItems");
    if (unique != nullptr && FIRELINE_TRY(document_.Flag(*unique, "uniqueItems")))
      AddPredicate(fmt::format("size(array_distinct({0})) = size({0})", array));
    return {};
  }

  Status ReadObjectOptions() {
    for (const std::string_view key : {"minProperties", "maxProperties"}) {
      if (Given(options_, key) != nullptr)
        Refuse(key, "Fireline cannot count an object's properties");
    }
    const YamlNode* required = Given(options_, "required");
    if (required == nullptr) return {};
    for (const YamlNode& item : required->OneOrMany()) {
      const std::string name = FIRELINE_TRY(document_.RawText(item, "a required property"));
      const YamlNode* declared = PropertyNamed(property_.node, name);
      const Path field = property_.path.Child(declared != nullptr ? StoredName(*declared) : name);
      Add({"not_null",
           {field.Key()},
           RowRule{NotNullTest{}},
           ExpressionOf(property_.path.AsSql() + " IS NOT NULL")},
          "required");
    }
    return {};
  }

  const Element& property_;
  const YamlDocument& document_;
  DeclaredType type_;
  const YamlNode& options_;
  std::vector<Rule> rules_;
};

}  // namespace

Result<std::vector<Rule>> ValueRules(const Element& property) {
  const YamlNode none;
  const YamlNode* options = Given(property.node, "logicalTypeOptions");
  if (options != nullptr && !options->IsMap())
    return property.document.ErrorAt(*options, "logicalTypeOptions must be a map");
  return ValueRuleReader(property, FIRELINE_TRY(TypeOf(property)),
                         options != nullptr ? *options : none)
      .Read();
}

}  // namespace fireline::odcs

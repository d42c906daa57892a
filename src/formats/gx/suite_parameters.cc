#include "formats/gx/suite_parameters.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/loose_time.h"
#include "formats/gx/token_reader.h"

namespace fireline::gx {
namespace {

/// Times and spans are microseconds, which a long double holds exactly.
struct Quantity {
  enum Kind { kNumber, kTime, kSpan };

  long double amount = 0;
  Kind kind = kNumber;
};

Result<Quantity> Apply(char operation, const Quantity& left, const Quantity& right) {
  using enum Quantity::Kind;
  const bool is_sum = operation == '+' || operation == '-';
  if (is_sum) {
    const long double sum = left.amount + (operation == '+' ? right.amount : -right.amount);
    if (left.kind == right.kind && left.kind != kTime) return Quantity{sum, left.kind};
    if (left.kind == kTime && right.kind == kSpan) return Quantity{sum, kTime};
    if (left.kind == kSpan && right.kind == kTime && operation == '+') return Quantity{sum, kTime};
    if (left.kind == kTime && right.kind == kTime && operation == '-') return Quantity{sum, kSpan};
  } else if (left.kind != kTime && right.kind == kNumber) {
    // In doubles, so that a product is the one that Python gets.
    const auto a = static_cast<double>(left.amount);
    const auto b = static_cast<double>(right.amount);
    if (operation == '^') return Quantity{std::pow(a, b), left.kind};
    return Quantity{operation == '*' ? a * b : a / b, left.kind};
  } else if (operation == '*' && left.kind == kNumber && right.kind == kSpan) {
    return Apply(operation, right, left);
  }
  return EvaluationError("'{}' does not apply to these operands", operation);
}

using NamedNumbers = std::map<std::string, double, std::less<>>;

/// Python's functions take arguments by position, in the order of `names`, or by name.
Result<std::vector<double>> Arrange(std::vector<double> numbers, const NamedNumbers& named,
                                    std::span<const std::string_view> names) {
  if (numbers.size() > names.size()) return EvaluationError("there are too many arguments");
  numbers.resize(names.size());
  for (const auto& [name, number] : named) {
    const auto place = std::ranges::find(names, name);
    if (place == names.end()) return EvaluationError("unknown argument {}", Quoted(name));
    numbers[place - names.begin()] = number;
  }
  return numbers;
}

Result<Quantity> MakeSpan(const std::vector<double>& numbers, const NamedNumbers& named) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks"});
  static constexpr std::array<std::int64_t, 7> kUnits = {
      kMicrosPerDay,  kMicrosPerSecond, 1, 1000, kMicrosPerMinute,
      kMicrosPerHour, 7 * kMicrosPerDay};
  const std::vector<double> parts = FIRELINE_TRY(Arrange(numbers, named, kNames));
  Quantity span{0, Quantity::kSpan};
  for (std::size_t i = 0; i < parts.size(); ++i)
    span.amount += static_cast<long double>(parts[i]) * kUnits.at(i);
  return span;
}

Result<Quantity> MakeTime(const std::vector<double>& numbers, const NamedNumbers& named) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"year", "month", "day", "hour", "minute", "second", "microsecond"});
  const std::vector<double> parts = FIRELINE_TRY(Arrange(numbers, named, kNames));
  const std::optional<std::int64_t> micros =
      ParseTimestamp(fmt::format("{:04}-{}-{} {}:{}:{}.{:06}", parts[0], parts[1], parts[2],
                                 parts[3], parts[4], parts[5], std::llround(parts[6])));
  if (!micros) return EvaluationError("there is no such time");
  return Quantity{static_cast<long double>(*micros), Quantity::kTime};
}

Result<Quantity> CallOnNumber(std::string_view name, const std::vector<double>& numbers) {
  static const std::map<std::string_view, double (*)(double)> kFunctions = {
      {"abs", [](double x) { return std::abs(x); }},
      {"round", [](double x) { return std::nearbyint(x); }},
      {"trunc", [](double x) { return std::trunc(x); }},
      {"sgn", [](double x) { return std::abs(x) > 1e-12 ? std::copysign(1.0, x) : 0; }},
      {"exp", [](double x) { return std::exp(x); }},
      {"sin", [](double x) { return std::sin(x); }},
      {"cos", [](double x) { return std::cos(x); }},
      {"tan", [](double x) { return std::tan(x); }},
  };
  const auto function = kFunctions.find(name);
  if (function == kFunctions.end()) return EvaluationError("unknown function {}", Quoted(name));
  if (name == "round" && numbers.size() == 2) {
    const double scale = std::pow(10, numbers[1]);
    return Quantity{std::nearbyint(numbers[0] * scale) / scale};
  }
  if (numbers.size() != 1) return EvaluationError("{} takes one number", name);
  return Quantity{function->second(numbers[0])};
}

class Calculator {
 public:
  Calculator(TokenReader tokens, const Json& parameters, std::int64_t now)
      : tokens_(std::move(tokens)), parameters_(parameters), now_(now) {}

  Result<Evaluated> Run() {
    const Quantity result = FIRELINE_TRY(Sum(0));
    FIRELINE_TRY(tokens_.ExpectEnd());
    const auto number = static_cast<double>(result.amount);
    const bool is_small = std::abs(number) < 9e18;
    if (result.kind == Quantity::kTime && is_small)
      return Evaluated{FormatInstant(std::llround(result.amount)), reads_clock_};
    if (result.kind != Quantity::kNumber || !std::isfinite(number))
      return EvaluationError("it gives neither a number nor a time");
    const bool is_whole = is_small && number == std::floor(number);
    return Evaluated{is_whole ? Json(std::llround(result.amount)) : Json(number), reads_clock_};
  }

 private:
  Result<Quantity> Sum(int depth) {
    Quantity sum = FIRELINE_TRY(Product(depth));
    for (char sign = 0; (sign = TakeOneOf("+-")) != 0;)
      sum = FIRELINE_TRY(Apply(sign, sum, FIRELINE_TRY(Product(depth))));
    return sum;
  }

  Result<Quantity> Product(int depth) {
    Quantity product = FIRELINE_TRY(Power(depth));
    for (char sign = 0; (sign = TakeOneOf("*/")) != 0;)
      product = FIRELINE_TRY(Apply(sign, product, FIRELINE_TRY(Power(depth))));
    return product;
  }

  /// A sign binds tighter than `^` in Great Expectations, so -2^2 is 4.
  Result<Quantity> Power(int depth) {
    FIRELINE_TRY(TokenReader::CheckDepth(depth));
    const bool is_negated = TakeOneOf("+-") == '-';
    Quantity base = FIRELINE_TRY(Operand(depth + 1));
    if (is_negated) base = FIRELINE_TRY(Apply('*', base, {-1}));
    if (!tokens_.Take("^")) return base;
    return Apply('^', base, FIRELINE_TRY(Power(depth + 1)));
  }

  Result<Quantity> Operand(int depth) {
    if (tokens_.Take("(")) {
      const Quantity inner = FIRELINE_TRY(Sum(depth));
      FIRELINE_TRY(tokens_.Expect(")"));
      return inner;
    }
    if (tokens_.Sees(Token::Kind::kNumber)) {
      const std::string text = *tokens_.Take(Token::Kind::kNumber);
      if (const std::optional<Value> number = ParseNumber(text))
        return Quantity{number->ToDouble()};
      return EvaluationError("{} is no number", Quoted(text));
    }
    const std::string name = FIRELINE_TRY(tokens_.Take(Token::Kind::kWord));
    return tokens_.Take("(") ? CallOf(name, depth) : Variable(name);
  }

  [[nodiscard]] Result<Quantity> Variable(const std::string& name) const {
    const Json& value = MemberOf(parameters_, name);
    if (value.is_number()) return Quantity{value.get<double>()};
    if (value.is_string()) {
      const auto text = value.get<std::string>();
      if (const std::optional<Value> number = ParseNumber(text))
        return Quantity{number->ToDouble()};
      if (const std::optional<std::int64_t> micros = ParseLooseTime(text))
        return Quantity{static_cast<long double>(*micros), Quantity::kTime};
    }
    if (!value.is_null()) return EvaluationError("{} is neither a number nor a time", name);
    if (EqualsIgnoreCase(name, "pi")) return Quantity{std::numbers::pi};
    if (EqualsIgnoreCase(name, "e")) return Quantity{std::numbers::e};
    return EvaluationError("{0} has no value; give it with --param {0}=VALUE", name);
  }

  Result<Quantity> CallOf(const std::string& function, int depth) {
    std::vector<double> numbers;
    NamedNumbers named;
    while (!tokens_.Take(")")) {
      if (!numbers.empty() || !named.empty()) FIRELINE_TRY(tokens_.Expect(","));
      std::string name;
      if (tokens_.Sees("=", 1)) name = FIRELINE_TRY(tokens_.Take(Token::Kind::kWord));
      if (!name.empty()) tokens_.Take("=");
      const Quantity argument = FIRELINE_TRY(Sum(depth));
      if (argument.kind != Quantity::kNumber) return EvaluationError("{} takes numbers", function);
      (name.empty() ? numbers.emplace_back() : named[name]) = static_cast<double>(argument.amount);
    }
    if (function == "timedelta") return MakeSpan(numbers, named);
    if (function == "datetime") return MakeTime(numbers, named);
    if (function != "now") return CallOnNumber(function, numbers);
    reads_clock_ = true;
    return Quantity{static_cast<long double>(now_), Quantity::kTime};
  }

  /// 0 if none of them comes next.
  char TakeOneOf(std::string_view symbols) {
    for (const char& symbol : symbols) {
      if (tokens_.Take({&symbol, 1})) return symbol;
    }
    return 0;
  }

  TokenReader tokens_;
  const Json& parameters_;
  std::int64_t now_;
  bool reads_clock_ = false;
};

}  // namespace

Result<Evaluated> EvaluateParameter(const std::string& expression, const Json& parameters,
                                    std::int64_t now) {
  if (parameters.contains(expression)) return Evaluated{parameters[expression]};
  if (expression.starts_with("urn:"))
    return EvaluationError("it has no value; give it with --param, under that whole name");
  return Calculator(FIRELINE_TRY(TokenReader::Of(expression)), parameters, now).Run();
}

}  // namespace fireline::gx

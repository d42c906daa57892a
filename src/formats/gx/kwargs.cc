#include "formats/gx/kwargs.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "core/json.h"
#include "core/loose_time.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline::gx {
namespace {

std::unexpected<Error> Unfit(std::string_view what, std::string_view wanted, const Json& value) {
  if (value.is_null()) return EvaluationError("{} is missing; it must be {}", what, wanted);
  return EvaluationError("{} must be {}, not {}", what, wanted, Printable(Dump(value), 60));
}

}  // namespace

Result<Json> ParseJson(std::string_view text) {
  const Result<std::string> strict = AsStrictJson(WithoutByteOrderMark(text));
  if (!strict) return UsageError("{}", strict.error().message);
  try {
    return Json::parse(*strict);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    return UsageError("not valid JSON: {}", Printable(reason.substr(reason.find("] ") + 2), 240));
  }
}

std::string Dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const Json& MemberOf(const Json& object, std::string_view key) {
  static const Json kAbsent;
  const auto found = object.find(key);
  return found == object.end() ? kAbsent : *found;
}

Result<Constant> AsConstant(const Json& value, std::string_view what) {
  if (value.is_null() || value.is_structured()) return Unfit(what, "a single value", value);
  if (!value.is_string()) return Constant{value.dump()};
  Constant constant{value.get<std::string>(), true};
  const std::optional<Value> as_iso = constant.For(TypeId::kTimestamp);
  constant.is_loose_time = ParseLooseTime(constant.text).has_value();
  if (constant.For(TypeId::kTimestamp) == as_iso) constant.is_loose_time = false;
  return constant;
}

Result<double> AsNumber(const Json& value, std::string_view what) {
  if (value.is_number()) return value.get<double>();
  if (value == "Infinity" || value == "inf") return INFINITY;
  if (value == "-Infinity" || value == "-inf") return -INFINITY;
  return Unfit(what, "a number", value);
}

Result<std::string> AsText(const Json& value, std::string_view what) {
  if (!value.is_string()) return Unfit(what, "text", value);
  return value.get<std::string>();
}

Result<std::vector<double>> AsNumbers(const Json& list, std::string_view what) {
  if (!list.is_array()) return Unfit(what, "a list of numbers", list);
  std::vector<double> numbers;
  for (const Json& item : list)
    numbers.push_back(FIRELINE_TRY(AsNumber(item, fmt::format("each of {}", what))));
  return numbers;
}

const Json& Kwargs::Get(std::string_view name) {
  static const Json kNone;
  if (ignored_.contains(name)) return kNone;
  read_.emplace(name);
  return MemberOf(values_, name);
}

bool Kwargs::IsGivenAsNull(std::string_view name) const {
  return values_.contains(name) && MemberOf(values_, name).is_null();
}

Result<bool> Kwargs::Flag(std::string_view name, bool fallback) {
  const Json& value = Get(name);
  if (value.is_null()) return fallback;
  if (!value.is_boolean()) return Unfit(name, "true or false", value);
  return value.get<bool>();
}

Result<std::optional<double>> Kwargs::Number(std::string_view name) {
  if (!Has(name)) return std::nullopt;
  return FIRELINE_TRY(AsNumber(Get(name), name));
}

Result<std::optional<std::size_t>> Kwargs::Count(std::string_view name) {
  const Json& value = Get(name);
  if (value.is_null()) return std::nullopt;
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > 1e18 || number != std::floor(number))
    return Unfit(name, "a whole number", value);
  return static_cast<std::size_t>(number);
}

Result<double> Kwargs::Share(std::string_view name, double fallback) {
  const double share = FIRELINE_TRY(Number(name)).value_or(fallback);
  if (share < 0 || share > 1) return Unfit(name, "from 0 to 1", Get(name));
  return share;
}

Result<std::optional<Constant>> Kwargs::Bound(std::string_view name) {
  if (!Has(name)) return std::nullopt;
  return FIRELINE_TRY(AsConstant(Get(name), name));
}

Result<std::size_t> Kwargs::Choice(std::string_view name, std::span<const std::string_view> words) {
  const Json& value = Get(name);
  if (value.is_null()) return 0;
  for (std::size_t i = 0; i < words.size() && value.is_string(); ++i) {
    if (EqualsIgnoreCase(words[i], value.get<std::string>())) return i;
  }
  return Unfit(name, fmt::format("one of {}", fmt::join(words, ", ")), value);
}

Result<const Json*> Kwargs::List(std::string_view name) {
  const Json& value = Get(name);
  if (!value.is_array()) return Unfit(name, "a list", value);
  return &value;
}

Result<std::string> Kwargs::Text(std::string_view name) { return AsText(Get(name), name); }

Result<std::vector<std::string>> Kwargs::Texts(std::string_view name) {
  std::vector<std::string> texts;
  for (const Json& item : *FIRELINE_TRY(List(name)))
    texts.push_back(FIRELINE_TRY(AsText(item, fmt::format("each of {}", name))));
  return texts;
}

Result<std::vector<Constant>> Kwargs::Members(std::string_view name) {
  std::vector<Constant> members;
  const std::string what = fmt::format("each of {}", name);
  for (const Json& item : *FIRELINE_TRY(List(name))) {
    if (!item.is_null()) members.push_back(FIRELINE_TRY(AsConstant(item, what)));
  }
  return members;
}

std::vector<std::string> Kwargs::Unread() const {
  std::vector<std::string> unread;
  for (const auto& [name, value] : values_.items()) {
    if (!read_.contains(name) && !value.is_null()) unread.push_back(name);
  }
  return unread;
}

}  // namespace fireline::gx

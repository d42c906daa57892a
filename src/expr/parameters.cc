#include "expr/parameters.h"

#include <algorithm>

#include "core/decimal.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

Result<std::string_view> ParameterText(std::string_view name, const Parameters& parameters) {
  const auto found = parameters.find(name);
  if (found == parameters.end()) {
    return UsageError("${{{0}}} has no value; give it one with --param {0}=VALUE", name);
  }
  return found->second;
}

/// Codes such as `007`, `+44` and `12e4` would lose their spelling as numbers.
bool IsPlainNumber(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.empty() || !IsDigit(text.front()) || !IsDigit(text.back())) return false;
  if (text.size() > 1 && text[0] == '0' && text[1] != '.') return false;
  return std::ranges::all_of(text, [](char c) { return IsDigit(c) || c == '.'; });
}

}  // namespace

bool IsParameterNameByte(char c) {
  return IsAsciiWordByte(c) || c == '.' || c == '-' || static_cast<unsigned char>(c) >= 0x80;
}

bool IsLoneParameter(std::string_view text) {
  return text.starts_with("${") && text.find('}') == text.size() - 1;
}

Result<Value> ParameterValue(std::string_view name, const Parameters& parameters) {
  const std::string_view text = FIRELINE_TRY(ParameterText(name, parameters));
  if (text == "true" || text == "false") return Value::Boolean(text == "true");
  if (IsPlainNumber(text)) {
    const std::optional<Value> number = ParseNumber(text);
    if (number && !number->type().IsFloating()) return *number;
  }
  return Value::String(std::string(text));
}

Result<std::string> FillParameters(std::string_view text, const Parameters& parameters,
                                   const std::function<std::string(std::string_view)>& escape) {
  std::string filled;
  for (std::size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
    const bool is_escaped = text.substr(0, open).ends_with('$');
    filled += text.substr(0, is_escaped ? open - 1 : open);
    text.remove_prefix(open + 2);
    const std::size_t length = std::ranges::find_if_not(text, IsParameterNameByte) - text.begin();
    if (is_escaped || length == 0 || !text.substr(length).starts_with('}')) {
      filled += "${";
      continue;
    }
    const std::string_view value = FIRELINE_TRY(ParameterText(text.substr(0, length), parameters));
    filled += escape ? escape(value) : std::string(value);
    text.remove_prefix(length + 1);
  }
  filled += text;
  return filled;
}

}  // namespace fireline

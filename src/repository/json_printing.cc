#include "repository/json_printing.h"

#include <fmt/ranges.h>

#include "core/floating.h"

namespace fireline::repository {
namespace {

std::string Indented(char open, const std::vector<std::string>& items, char close, int depth) {
  if (items.empty()) return {open, close};
  const std::string margin = '\n' + std::string(2UZ * depth, ' ');
  const std::string separator = ',' + margin + "  ";
  return fmt::format("{}{}  {}{}{}", open, margin, fmt::join(items, separator), margin, close);
}

}  // namespace

std::string PrintJson(const Json& json, int depth) {
  if (json.is_number_float()) return FormatDouble(json.get<double>());
  if (json.is_primitive()) return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::vector<std::string> items;
  for (const auto& [key, value] : json.items()) {
    items.push_back((json.is_object() ? PrintJson(key) + ": " : "") + PrintJson(value, depth + 1));
  }
  return json.is_object() ? Indented('{', items, '}', depth) : PrintArray(items, depth);
}

std::string PrintArray(const std::vector<std::string>& items, int depth) {
  return Indented('[', items, ']', depth);
}

}  // namespace fireline::repository

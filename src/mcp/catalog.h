#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace fireline::mcp {

struct Parameter {
  enum class Kind { kText, kRowCount, kSwitch, kPairs };

  std::string_view name;
  Kind kind = Kind::kText;
  std::string_view flag;  ///< Empty for a positional argument.
  std::string_view help;
  bool required = false;
};

struct Tool {
  enum class Reach { kNothing, kServer, kServerOrFiles };

  std::string_view name;
  std::string_view description;
  std::vector<std::string_view> command;
  Reach reach = Reach::kNothing;
  std::vector<Parameter> parameters;
  bool read_only = true;
};

std::span<const Tool> Tools();

}  // namespace fireline::mcp

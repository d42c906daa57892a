#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "report/phrases.h"

namespace fireline {

/// ANSI colours, if they are wanted.
class Painter {
 public:
  explicit Painter(bool colour) : colour_(colour) {}

  [[nodiscard]] std::string Bold(std::string_view text) const { return Paint("1", text); }
  [[nodiscard]] std::string Faint(std::string_view text) const { return Paint("2", text); }
  [[nodiscard]] std::string Accent(std::string_view text) const { return Paint("36", text); }
  [[nodiscard]] std::string Label(RunStatus status, std::size_t width = 0) const {
    static constexpr std::array kColours = {"32", "1;33", "1;31", "1;35"};
    return Paint(kColours.at(std::to_underlying(status)),
                 fmt::format("{:<{}}", StatusLabel(status), width));
  }
  [[nodiscard]] std::string Label(const RuleResult& result) const {
    return result.status == Verdict::kSkipped ? Paint("36", StatusLabel(result) + ' ')
                                              : Label(StatusOf(result), 5);
  }

 private:
  [[nodiscard]] std::string Paint(std::string_view code, std::string_view text) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
  }

  bool colour_;
};

}  // namespace fireline

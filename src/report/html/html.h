#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace fireline::html {

/// Markup. Only `Markup` makes any, so no text gets into a page unescaped.
class Html {
 public:
  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  [[nodiscard]] bool empty() const { return markup_.empty(); }
  [[nodiscard]] const std::string& markup() const { return markup_; }

 private:
  static std::string Filling(std::string_view text);
  static std::string_view Filling(const Html& html) { return html.markup_; }
  static auto Filling(std::integral auto number) { return number; }
  static double Filling(double number) { return number; }

  template <class... Args>
  friend Html Markup(fmt::string_view pattern, const Args&... args);

  std::string markup_;
};

/// Fills the `{}` of a literal. Text is escaped for an element or a quoted attribute; numbers and
/// other markup go in as they are.
template <class... Args>
Html Markup(fmt::string_view pattern, const Args&... args) {
  Html html;
  html.markup_ = fmt::format(fmt::runtime(pattern), Html::Filling(args)...);
  return html;
}

/// Nothing for empty content, and else the pattern around it.
Html Around(fmt::string_view pattern, const auto& content) {
  return content.empty() ? Html() : Markup(pattern, content);
}

/// A whole page with its style and script, which may ask for nothing else.
std::string Document(std::string_view title, const Html& navigation, const Html& content);

}  // namespace fireline::html

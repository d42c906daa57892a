#include "cells/python_regex.h"

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline {
namespace {

constexpr std::string_view kPythonWord = R"([\p{L}\p{N}_])";

class PythonRegexTranslator {
 public:
  explicit PythonRegexTranslator(std::string_view pattern) : pattern_(pattern), rest_(pattern) {}

  Result<std::string> Run() {
    std::string out = "(?d)";  // Only \n ends a line.
    while (!rest_.empty()) out += FIRELINE_TRY(Element());
    return out;
  }

 private:
  bool Take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string TakeBytes(std::size_t count) {
    std::string taken(rest_.substr(0, count));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string TakeUpTo(char closer) {
    std::string taken = TakeBytes(rest_.find(closer));
    TakeBytes(1);
    return taken;
  }

  [[nodiscard]] std::unexpected<Error> Unsupported(std::string_view construct) const {
    return EvaluationError("the regular expression {} has {}, which is not supported",
                           Quoted(pattern_), Quoted(construct));
  }

  Result<std::string> Element() {
    if (Take("\\")) return Escape(false);
    if (Take("[")) return Class();
    if (Take("{")) return Repetition();
    if (Take("(?")) return Group();
    return TakeBytes(1);
  }

  /// A brace that starts no count stands for itself.
  std::string Repetition() {
    const std::size_t end = rest_.find_first_not_of("0123456789,");
    if (end == 0 || end == std::string_view::npos || rest_[end] != '}' ||
        std::ranges::count(rest_.substr(0, end), ',') > 1) {
      return "\\{";
    }
    const std::string opening = rest_[0] == ',' ? "{0" : "{";
    return opening + TakeBytes(end + 1);
  }

  Result<std::string> Group() {
    // Java's names have no underscores.
    const auto name = [this](char closer) {
      return "g" + ReplaceAll(ReplaceAll(TakeUpTo(closer), "U", "UU"), "_", "Ux");
    };
    if (Take("P<")) return fmt::format("(?<{}>", name('>'));
    if (Take("P=")) return fmt::format("\\k<{}>", name(')'));
    if (Take("#")) {
      TakeUpTo(')');
      return "";
    }
    for (const char* same : {"=", "!", "<=", "<!", ">"}) {
      if (Take(same)) return fmt::format("(?{}", same);
    }
    const std::string flags = TakeBytes(rest_.find_first_not_of("imsu-"));
    if (!rest_.starts_with(':') && !rest_.starts_with(')')) {
      return Unsupported("(?" + flags + TakeBytes(1));
    }
    return "(?" + ReplaceAll(ReplaceAll(flags, "u", ""), "i", "iu");
  }

  /// Python's classes neither nest nor intersect.
  Result<std::string> Class() {
    std::string out = Take("^") ? "[^" : "[";
    if (Take("]")) out += "\\]";
    while (!rest_.empty()) {
      if (Take("]")) return out + ']';
      if (Take("\\")) {
        out += FIRELINE_TRY(Escape(true));
      } else {
        if (rest_[0] == '[' || rest_[0] == '&') out += '\\';
        out += TakeBytes(1);
      }
    }
    return out;
  }

  Result<std::string> Escape(bool in_class) {
    if (rest_.empty()) return "\\";
    const char letter = rest_[0];
    std::string escape = '\\' + TakeBytes(NextCharacter(rest_, 0));
    const auto negated = [](std::string_view set) { return fmt::format("[^{}", set.substr(1)); };
    switch (letter) {
      case 'd':
        return R"(\p{Nd})";
      case 'D':
        return R"(\P{Nd})";
      case 'w':
        return std::string(kPythonWord);
      case 'W':
        return negated(kPythonWord);
      case 's':
        return std::string(kPythonBlank);
      case 'S':
        return negated(kPythonBlank);
      case 'v':
        return R"(\x0B)";
      case 'Z':
        return R"(\z)";
      case 'U':
        return fmt::format("\\x{{{}}}", TakeBytes(8));
      case '0':
        return "\\00" + TakeBytes(std::min(rest_.find_first_not_of("01234567"), 2UZ));
      case 'b':
      case 'B':
        if (in_class) return letter == 'b' ? R"(\x08)" : escape;
        return fmt::format("(?{0}(?<={1})(?!{1})|(?<!{1})(?={1}))", letter == 'b' ? ':' : '!',
                           kPythonWord);
      default:
        break;
    }
    const bool is_shared = std::isalpha(static_cast<unsigned char>(letter)) == 0 ||
                           std::string_view("Aafnrtux").contains(letter);
    const bool is_octal = IsDigit(letter) && !rest_.empty() && IsDigit(rest_[0]);
    if (!is_shared || is_octal) return Unsupported(escape);
    return escape;
  }

  std::string_view pattern_;
  std::string_view rest_;
};

}  // namespace

Result<std::string> TranslatePythonRegex(std::string_view pattern) {
  return PythonRegexTranslator(pattern).Run();
}

}  // namespace fireline

#include "engines/sql/print/server_regex.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

#include "core/error.h"
#include "core/java_regex.h"
#include "core/regex.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline::sql_print {
namespace {

std::string AsciiBoundary(bool negated) {
  return fmt::format("(?{0}(?<={1})(?!{1})|(?<!{1})(?={1}))", negated ? '!' : ':', "[0-9A-Z_a-z]");
}

bool SetsUnicodeClasses(std::string_view group) {
  return group.starts_with("(?") &&
         group.substr(0, group.find_first_not_of("(?-dimsuxU")).contains('U');
}

/// Before Java 19, `\b` took every letter for part of a word.
std::string ForAnyJava(std::string_view pattern) {
  std::string out;
  for (std::string_view rest = pattern; !rest.empty();) {
    if (SetsUnicodeClasses(rest)) return std::string(pattern);
    std::size_t length = rest.starts_with('\\') ? 2 : 1;
    if (rest.starts_with("\\Q")) length = rest.find("\\E");
    const std::string_view piece = rest.substr(0, length);
    out += piece == "\\b" || piece == "\\B" ? AsciiBoundary(piece == "\\B") : std::string(piece);
    rest.remove_prefix(piece.size());
  }
  return out;
}

/// Reads what `TranslateJavaRegex` writes, in which flags, anchors and quoting are resolved and
/// every literal character but a letter is `\x{…}`. What is left is where Joni differs from PCRE2.
class JoniTranslator {
 public:
  JoniTranslator(std::string_view pattern, std::string_view resolved, Regex regex)
      : pattern_(pattern), rest_(resolved), regex_(std::move(regex)) {}

  Result<std::string> Run() {
    std::string out;
    while (!rest_.empty()) out += FIRELINE_TRY(Element());
    return out;
  }

 private:
  bool Take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string TakeUpTo(char closer) {
    std::string text(rest_.substr(0, rest_.find(closer)));
    rest_.remove_prefix(text.size() + 1);
    return text;
  }

  [[nodiscard]] std::unexpected<Error> Refuse(std::string_view construct) const {
    return EvaluationError("Trino cannot honour {} in the regular expression {}", construct,
                           Quoted(pattern_));
  }

  Result<std::string> Element() {
    // Joni lets one letter match two, such as `ß` and `ss`.
    if (Take("(?i:")) return Refuse("ignoring case beyond ASCII or in a back-reference");
    if (Take("(?s:.)")) return R"((?:.|\n))";
    for (const char* same : {"(?<=", "(?<!"}) {
      if (Take(same)) return same;
    }
    if (Take("(?<")) {
      TakeUpTo('>');
      return "(";
    }
    if (Take("\\")) return Escape();
    in_class_ += static_cast<int>(rest_[0] == '[') - static_cast<int>(rest_[0] == ']');
    const std::string_view same = rest_.substr(0, 1);
    rest_.remove_prefix(1);
    return std::string(same);
  }

  Result<std::string> Escape() {
    if (Take("x{")) return Character(TakeUpTo('}'));
    if (Take("p{")) return Property(TakeUpTo('}'));
    if (Take("g{")) return fmt::format("(?:\\{})", TakeUpTo('}'));
    if (Take("k<")) return fmt::format("(?:\\{})", regex_.GroupNumber(TakeUpTo('>')).value_or(0));
    if (Take("b")) return AsciiBoundary(false);
    if (Take("B")) return AsciiBoundary(true);
    if (Take("R")) return "(?>\\r\\n|[\\n-\\r\u0085\u2028\u2029])";
    const char letter = rest_[0];
    rest_.remove_prefix(1);
    if (letter == 'G' || letter == 'X') return Refuse(std::string{'\\', letter});

    // To Joni these take in all of Unicode, or mean something else.
    static constexpr auto kClasses = std::to_array<std::pair<char, std::string_view>>({
        {'d', "0-9"},
        {'w', "0-9A-Z_a-z"},
        {'s', R"(\t-\r\x20)"},
        {'h', "\\t\\x20\u00A0\u1680\u180E\u2000-\u200A\u202F\u205F\u3000"},
        {'v', "\\n-\\r\u0085\u2028\u2029"},
    });
    for (const auto& [name, members] : kClasses) {
      if (letter == name) return fmt::format("[{}]", members);
      if (letter == std::toupper(name)) return fmt::format("[^{}]", members);
    }
    return std::string{'\\', letter};
  }

  [[nodiscard]] std::string Character(std::string_view hex) const {
    std::uint32_t code = 0;
    std::from_chars(hex.begin(), hex.end(), code, 16);
    if (code < ' ' || code == 0x7F) return fmt::format("\\x{:02x}", code);
    const std::string_view special = in_class_ > 0 ? R"(\[]^-&:)" : R"(\[]^$.|?*+(){})";
    std::string out = code < 0x80 && special.contains(static_cast<char>(code)) ? "\\" : "";
    AppendUtf8(code, out);
    return out;
  }

  static std::string Property(std::string_view name) {
    if (name == "Join_Control") return "\u200C\u200D";
    if (name == "L&") return R"(\p{Lu}\p{Ll}\p{Lt})";
    return fmt::format("\\p{{{}}}", name.substr(name.starts_with("sc:") ? 3 : 0));
  }

  std::string_view pattern_;
  std::string_view rest_;
  Regex regex_;
  int in_class_ = 0;
};

}  // namespace

Result<std::string> ServerRegex(std::string_view pattern, Dialect dialect) {
  // A bad pattern gets the same error on every engine, and spoils no shared query.
  Regex regex = FIRELINE_TRY(Regex::Compile(pattern));
  if (dialect == Dialect::kSpark) return ForAnyJava(pattern);
  const std::string resolved = FIRELINE_TRY(TranslateJavaRegex(pattern));
  return JoniTranslator(pattern, resolved, std::move(regex)).Run();
}

}  // namespace fireline::sql_print

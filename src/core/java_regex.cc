#include "core/java_regex.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline {
namespace {

constexpr int kMaxClassNesting = 10;

std::string RegexCharacter(char32_t c) {
  if (IsAsciiLetter(c)) return {static_cast<char>(c)};
  return fmt::format("\\x{{{:x}}}", static_cast<std::uint32_t>(c));
}

/// Turns each `\Q…\E` into escaped characters, which Java too does before anything else.
std::string ResolveRegexQuotes(std::string_view pattern) {
  std::string resolved;
  while (!pattern.empty()) {
    if (!pattern.starts_with("\\Q")) {
      const std::size_t length = pattern.starts_with('\\') && pattern.size() > 1 ? 2 : 1;
      resolved += pattern.substr(0, length);
      pattern.remove_prefix(length);
      continue;
    }
    pattern.remove_prefix(2);
    while (!pattern.empty() && !pattern.starts_with("\\E")) {
      resolved += RegexCharacter(TakeCodePoint(pattern));
    }
    pattern.remove_prefix(pattern.empty() ? 0 : 2);
  }
  return resolved;
}

class JavaRegexTranslator {
 public:
  explicit JavaRegexTranslator(std::string_view pattern) : rest_(pattern) {}

  Result<std::vector<RegexElement>> Run() {
    std::vector<RegexElement> elements;
    for (SkipComments(); !rest_.empty(); SkipComments())
      elements.push_back(FIRELINE_TRY(Element()));
    return elements;
  }

 private:
  [[nodiscard]] bool HasFlag(char flag) const { return flags_.back().contains(flag); }
  /// Without `u`, Java folds the case of ASCII letters only, which PCRE2 has no option for.
  [[nodiscard]] bool FoldsAscii() const { return HasFlag('i') && !HasFlag('u'); }
  [[nodiscard]] std::string WithUnicodeFolding(const std::string& atom) const {
    return HasFlag('i') && HasFlag('u') ? "(?i:" + atom + ")" : atom;
  }

  bool Take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  Result<std::string_view> TakeUpTo(char closer) {
    const std::string_view text = rest_.substr(0, rest_.find(closer));
    if (text.size() == rest_.size()) return EvaluationError("a '{}' is missing", closer);
    rest_.remove_prefix(text.size() + 1);
    return text;
  }

  void SkipComments() {
    while (HasFlag('x') && !rest_.empty()) {
      if (rest_[0] == '#') {
        rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
      } else if (std::string_view(" \t\n\v\f\r").contains(rest_[0])) {
        rest_.remove_prefix(1);
      } else {
        return;
      }
    }
  }

  Result<RegexElement> Element() {
    using enum RegexElement::Kind;
    if (Take("(")) {
      const std::string opener = FIRELINE_TRY(OpenGroup());
      const bool is_named = opener.starts_with("(?<") && opener.ends_with('>');
      return RegexElement{opener, opener == "(" || opener == "(?:" || is_named ? kGroup : kOther};
    }
    if (Take("[")) return RegexElement{WithUnicodeFolding(FIRELINE_TRY(Class(1))), kCharacter};
    if (Take("."))
      return RegexElement{HasFlag('s') ? "(?s:.)" : fmt::format("[^{}]", LineBreaks()), kCharacter};
    if (Take("\\Z") || (!HasFlag('m') && Take("$")))
      return RegexElement{LineEnd(false), kEndBeforeBreak};
    if (std::optional<std::string> other = FIRELINE_TRY(Operator()))
      return RegexElement{*std::move(other)};
    if (const std::optional<std::string> named = FIRELINE_TRY(NamedClass()))
      return RegexElement{*named, kCharacter};
    const char32_t c = FIRELINE_TRY(Character());
    if (FoldsAscii() && IsAsciiLetter(c)) return RegexElement{"[" + Range(c, c) + "]", kCharacter};
    const bool is_plain = c < 0x80 && (!HasFlag('i') || !IsAsciiLetter(c));
    return RegexElement{WithUnicodeFolding(RegexCharacter(c)), kCharacter,
                        is_plain ? static_cast<char>(c) : '\0'};
  }

  /// Whatever else is next that is no single character.
  Result<std::optional<std::string>> Operator() {
    if (Take(")")) {
      if (flags_.size() > 1) flags_.pop_back();
      return ")";
    }
    if (Take("{")) return FIRELINE_TRY(Repetition());
    if (Take("^")) return HasFlag('m') ? LineStart() : "\\A";
    if (Take("$")) return LineEnd(true);
    if (Take("\\k<")) return BackReference(fmt::format("\\k<{}>", FIRELINE_TRY(TakeUpTo('>'))));
    if (HasFlag('U') && (rest_.starts_with("\\b") || rest_.starts_with("\\B"))) {
      return FIRELINE_TRY(UnicodeBoundary());
    }
    for (const char* same : {"|", "*", "+", "?", "\\A", "\\z", "\\b", "\\B", "\\G", "\\R", "\\X"}) {
      if (Take(same)) return same;
    }
    if (rest_.size() > 1 && rest_[0] == '\\' && IsDigit(rest_[1]) && rest_[1] != '0') {
      return NumberedBackReference();
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string_view LineBreaks() const {
    return HasFlag('d') ? R"(\n)" : R"(\n\r\x{85}\x{2028}\x{2029})";
  }

  [[nodiscard]] std::string LineStart() const {
    return fmt::format(R"((?:(?<![^{}])(?!\z){}))", LineBreaks(),
                       HasFlag('d') ? "" : R"((?!(?<=\r)\n))");
  }

  /// Even outside multi-line mode, the end may come before one last line break.
  [[nodiscard]] std::string LineEnd(bool multiline) const {
    const std::string_view line_break =
        HasFlag('d') ? R"(\n)" : R"((?:\r\n|(?<!\r)\n|[\r\x{85}\x{2028}\x{2029}]))";
    return fmt::format(R"((?:\z|(?={}{})))", line_break, multiline ? "" : "\\z");
  }

  Result<std::string> UnicodeBoundary() {
    const bool negated = !Take("\\b") && Take("\\B");
    return fmt::format("(?{0}(?<={1})(?!{1})|(?<!{1})(?={1}))", negated ? '!' : ':',
                       FIRELINE_TRY(TranslateJavaProperty("IsWord", false, true)));
  }

  [[nodiscard]] std::string BackReference(const std::string& reference) const {
    return HasFlag('i') ? "(?i:" + reference + ")" : reference;
  }

  /// A further digit belongs to the number only if such a group has been opened.
  std::string NumberedBackReference() {
    int group = rest_[1] - '0';
    rest_.remove_prefix(2);
    while (!rest_.empty() && IsDigit(rest_[0]) && (group * 10) + (rest_[0] - '0') <= groups_) {
      group = (group * 10) + (rest_[0] - '0');
      rest_.remove_prefix(1);
    }
    return BackReference(fmt::format("\\g{{{}}}", group));
  }

  Result<std::string> Repetition() {
    const std::string_view bounds = FIRELINE_TRY(TakeUpTo('}'));
    if (bounds.empty() || !IsDigit(bounds[0]) || std::ranges::count(bounds, ',') > 1 ||
        bounds.find_first_not_of("0123456789,") != std::string_view::npos) {
      return EvaluationError("'{{' must start a repetition such as {{2}} or {{0,5}}");
    }
    return fmt::format("{{{}}}", bounds);
  }

  Result<std::string> OpenGroup() {
    flags_.push_back(flags_.back());
    SkipComments();
    if (rest_.starts_with('*')) return EvaluationError("'*' has nothing to repeat");
    for (const std::string_view kind : {"?:", "?=", "?!", "?>", "?<=", "?<!"}) {
      if (Take(kind)) return fmt::format("({}", kind);
    }
    if (!rest_.starts_with("?<") && Take("?")) return Flags();
    ++groups_;
    return Take("?<") ? fmt::format("(?<{}>", FIRELINE_TRY(TakeUpTo('>'))) : "(";
  }

  Result<std::string> Flags() {
    std::string flags = flags_.back();
    for (bool turn_on = true; !rest_.empty() && std::string_view("-dimsuxU").contains(rest_[0]);) {
      const char flag = rest_[0];
      rest_.remove_prefix(1);
      turn_on = turn_on && flag != '-';
      std::erase_if(flags, [&](char set) { return set == flag || (flag == 'U' && set == 'u'); });
      if (turn_on) flags += flag == 'U' ? "Uu" : std::string(1, flag);
    }
    const bool opens_group = Take(":");
    if (!opens_group) {
      if (!Take(")")) return EvaluationError("Java has no such group or flag after '(?'");
      flags_.pop_back();
    }
    flags_.back() = flags;
    return opens_group ? "(?:" : "";
  }

  Result<std::string> Class(int nesting) {
    if (nesting > kMaxClassNesting) return EvaluationError("its classes nest too deeply");
    std::string out = Take("^") ? "[^" : "[";
    for (bool first = true; SkipComments(), first || !Take("]"); first = false) {
      if (rest_.empty()) return EvaluationError("a ']' is missing");
      if (Take("[")) {
        out += FIRELINE_TRY(Class(nesting + 1));
      } else if (Take("&&")) {
        out += "&&";
      } else if (const std::optional<std::string> named = FIRELINE_TRY(NamedClass())) {
        // PCRE2 cannot measure a lookbehind in which classes nest, so they do only if they must.
        const bool is_plain_set = named->starts_with('[') && !named->starts_with("[^");
        out += is_plain_set ? named->substr(1, named->size() - 2) : *named;
      } else {
        const char32_t low = FIRELINE_TRY(Character());
        SkipComments();
        const bool is_range = !rest_.starts_with("-]") && !rest_.starts_with("-[") && Take("-");
        SkipComments();
        out += Range(low, is_range ? FIRELINE_TRY(Character()) : low);
      }
    }
    return out + "]";
  }

  [[nodiscard]] std::string Range(char32_t low, char32_t high) const {
    const auto spell = [](char32_t from, char32_t to) {
      return from == to ? RegexCharacter(from) : RegexCharacter(from) + "-" + RegexCharacter(to);
    };
    std::string members = spell(low, high);
    for (const char32_t a : {U'a', U'A'}) {
      const char32_t from = std::max(low, a);
      const char32_t to = std::min<char32_t>(high, a + 25);
      if (FoldsAscii() && from <= to) members += spell(from ^ 0x20, to ^ 0x20);
    }
    return members;
  }

  /// `\d`, `\p{Alpha}` and their kin, if one is next.
  Result<std::optional<std::string>> NamedClass() {
    if (rest_.size() < 2 || rest_[0] != '\\' ||
        !std::string_view("dDsSwWhHvVpP").contains(rest_[1])) {
      return std::nullopt;
    }
    const char letter = rest_[1];
    const char kind = static_cast<char>(letter | 0x20);
    rest_.remove_prefix(2);
    std::string_view name;
    if (kind == 'p' && Take("{")) {
      name = FIRELINE_TRY(TakeUpTo('}'));
    } else if (kind == 'p') {
      name = rest_.substr(0, 1);
      rest_.remove_prefix(name.size());
    } else if (HasFlag('U') && kind != 'h' && kind != 'v') {
      name = kind == 'd' ? "IsDigit" : kind == 's' ? "IsSpace" : "IsWord";
    } else {
      return std::string{'\\', letter};
    }
    const std::string members =
        FIRELINE_TRY(TranslateJavaProperty(name, HasFlag('i'), HasFlag('U')));
    return letter == kind ? members : "[^" + members + "]";
  }

  Result<char32_t> Character() {
    const bool is_escape = Take("\\");
    if (rest_.empty()) return EvaluationError("it ends too soon");
    const char32_t c = TakeCodePoint(rest_);
    const bool is_alphanumeric = IsAsciiLetter(c) || (c >= '0' && c <= '9');
    if (!is_escape || !is_alphanumeric) return c;
    if (const std::size_t i = std::string_view("tnrfae").find(static_cast<char>(c));
        i != std::string_view::npos) {
      return U"\t\n\r\f\a\x1B"[i];
    }
    if (c == 'c' && !rest_.empty()) return TakeCodePoint(rest_) ^ 0x40;
    if (c == '0') return Code(8, 1, !rest_.empty() && rest_[0] <= '3' ? 3 : 2);
    if (c == 'x' && Take("{")) {
      const char32_t code = FIRELINE_TRY(Code(16, 1, 8));
      if (!Take("}")) return EvaluationError("a '}}' is missing");
      return code;
    }
    if (c == 'x') return Code(16, 2, 2);
    if (c != 'u')
      return EvaluationError("\\{} is not an escape that can stand here", static_cast<char>(c));
    const char32_t unit = FIRELINE_TRY(Code(16, 4, 4));
    if (unit >> 10 != 0x36 || !Take("\\u")) return unit;
    return 0x10000 + ((unit & 0x3FF) << 10) + (FIRELINE_TRY(Code(16, 4, 4)) & 0x3FF);
  }

  Result<char32_t> Code(int base, std::size_t min_digits, std::size_t max_digits) {
    const std::string_view digits = rest_.substr(0, max_digits);
    std::uint32_t code = 0;
    const std::size_t count =
        std::from_chars(digits.begin(), digits.end(), code, base).ptr - digits.begin();
    if (count < min_digits) return EvaluationError("an escape has too few digits");
    rest_.remove_prefix(count);
    return code;
  }

  std::string_view rest_;
  std::vector<std::string> flags_ = {""};  ///< Those in force, for each open group.
  int groups_ = 0;
};

}  // namespace

Result<std::vector<RegexElement>> ElementsOfJavaRegex(std::string_view pattern) {
  const std::string resolved = ResolveRegexQuotes(pattern);
  std::vector<RegexElement> elements = FIRELINE_TRY(JavaRegexTranslator(resolved).Run());
  std::erase_if(elements, [](const RegexElement& each) { return each.pcre.empty(); });
  return elements;
}

Result<std::string> TranslateJavaRegex(std::string_view pattern) {
  std::string translated;
  for (const RegexElement& element : FIRELINE_TRY(ElementsOfJavaRegex(pattern)))
    translated += element.pcre;
  return translated;
}

}  // namespace fireline

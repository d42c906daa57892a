#include "expr/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline {
namespace {

// Longest first. `/*+` opens a hint, whose content Spark reads as tokens and not as a comment.
constexpr auto kLongSymbols = std::to_array<std::string_view>(
    {"<=>", ">>>", "/*+", "<=", ">=", "<>", "!=", "==", "!<", "!>", "||", "::", "->", "<<", ">>"});

bool IsWordByte(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// The number that the first `count` characters spell, if they are all digits of the base.
std::optional<std::uint32_t> LeadingDigits(std::string_view text, std::size_t count, int base) {
  if (text.size() < count) return std::nullopt;
  std::uint32_t number = 0;
  const char* end = text.begin() + count;
  if (std::from_chars(text.begin(), end, number, base).ptr != end) return std::nullopt;
  return number;
}

/// Resolves the escape at the start of `text`, just after its backslash. Returns its length.
std::size_t AppendEscape(std::string_view text, std::string& out) {
  if (const auto unit = text[0] == 'u' ? LeadingDigits(text.substr(1), 4, 16) : std::nullopt) {
    const bool is_pair = *unit >> 10 == 0x36 && text.substr(5).starts_with("\\u");
    const auto low = is_pair ? LeadingDigits(text.substr(7), 4, 16) : std::nullopt;
    if (low && *low >> 10 == 0x37) {
      AppendUtf8(0x10000 + ((*unit & 0x3FF) << 10) + (*low & 0x3FF), out);
      return 11;
    }
    AppendUtf8(*unit, out);
    return 5;
  }
  if (const auto wide = text[0] == 'U' ? LeadingDigits(text.substr(1), 8, 16) : std::nullopt) {
    AppendUtf8(*wide, out);
    return 9;
  }
  if (const auto octal = LeadingDigits(text, 3, 8); octal && *octal < 0x80) {
    out += static_cast<char>(*octal);
    return 3;
  }
  constexpr std::string_view kLetters = "0bnrtZ";
  constexpr std::string_view kMeanings("\0\b\n\r\t\x1A", kLetters.size());
  if (text[0] == '%' || text[0] == '_') out += '\\';  // Kept for LIKE.
  const std::size_t letter = kLetters.find(text[0]);
  out += letter == std::string_view::npos ? text[0] : kMeanings[letter];
  return 1;
}

class Lexer {
 public:
  explicit Lexer(std::string_view sql) : sql_(sql) {}

  Result<std::vector<Token>> Run() {
    std::vector<Token> tokens;
    for (FIRELINE_TRY(SkipBlanks()); at_ < sql_.size(); FIRELINE_TRY(SkipBlanks())) {
      const std::size_t start = at_;
      Token token = FIRELINE_TRY(Next());
      token.offset = start;
      token.length = at_ - start;
      tokens.push_back(std::move(token));
    }
    return tokens;
  }

 private:
  [[nodiscard]] char ByteAt(std::size_t index) const {
    return index < sql_.size() ? sql_[index] : '\0';
  }
  [[nodiscard]] bool Sees(std::string_view text) const {
    return sql_.substr(at_).starts_with(text);
  }
  [[nodiscard]] bool SeesBlockComment() const { return Sees("/*") && !Sees("/*+"); }
  [[nodiscard]] std::size_t EndOfRun(std::size_t from, bool (*belongs)(char)) const {
    while (belongs(ByteAt(from))) ++from;
    return from;
  }
  [[nodiscard]] std::unexpected<Error> Unclosed(std::string_view what, std::size_t start) const {
    return EvaluationError("the {} at position {} is not closed", what,
                           CountCodePoints(sql_.substr(0, start)) + 1);
  }

  Status SkipBlanks() {
    while (at_ < sql_.size()) {
      if (std::string_view(" \t\n\r\f\v").contains(sql_[at_])) {
        ++at_;
      } else if (Sees("\u00A0")) {
        at_ += 2;
      } else if (Sees("--")) {
        // As in Spark, a backslash carries the comment over a line break.
        while (at_ < sql_.size() && !Sees("\n") && !Sees("\r")) at_ += Sees("\\\n") ? 2 : 1;
      } else if (SeesBlockComment()) {
        FIRELINE_TRY(SkipBlockComment());
      } else {
        break;
      }
    }
    return {};
  }

  Status SkipBlockComment() {
    const std::size_t start = at_;
    std::ptrdiff_t open = 0;
    do {
      if (at_ >= sql_.size()) return Unclosed("comment", start);
      const int change = static_cast<int>(SeesBlockComment()) - static_cast<int>(Sees("*/"));
      open += change;
      at_ += change == 0 ? 1 : 2;
    } while (open > 0);
    return {};
  }

  Result<Token> Next() {
    const char first = sql_[at_];
    const char second = ByteAt(at_ + 1);
    if (first == '`') return InQuotes(Token::Kind::kQuotedName);
    if (first == '\'' || first == '"') return InQuotes(Token::Kind::kString);
    if ((first == 'r' || first == 'R') && (second == '\'' || second == '"')) return RawString();
    if (const std::size_t end = EndOfNumber(); end > at_) return Cut(Token::Kind::kNumber, end);
    if (IsWordByte(first)) return Cut(Token::Kind::kWord, EndOfWord());
    if (Sees("${")) {
      const std::size_t end =
          EndOfRun(at_ + 2, [](char c) { return IsWordByte(c) || c == '.' || c == '-'; });
      if (end > at_ + 2 && ByteAt(end) == '}') {
        at_ += 2;
        Token parameter = Cut(Token::Kind::kParameter, end);
        ++at_;
        return parameter;
      }
    }
    const auto* symbol = std::ranges::find_if(kLongSymbols, [&](auto text) { return Sees(text); });
    return Cut(Token::Kind::kSymbol, at_ + (symbol == kLongSymbols.end() ? 1 : symbol->size()));
  }

  Token Cut(Token::Kind kind, std::size_t end) {
    const std::size_t start = std::exchange(at_, end);
    return {.kind = kind, .text = std::string(sql_.substr(start, end - start))};
  }

  [[nodiscard]] std::size_t EndOfWord() const {
    std::size_t end = at_;
    while (IsWordByte(ByteAt(end)) && !sql_.substr(end).starts_with("\u00A0")) ++end;
    return end;
  }

  /// The current position if there is no number here: `2nd` is a name.
  [[nodiscard]] std::size_t EndOfNumber() const {
    std::size_t end = EndOfRun(at_, IsDigit);
    if (ByteAt(end) == '.' && (end > at_ || IsDigit(ByteAt(end + 1)))) {
      end = EndOfRun(end + 1, IsDigit);
    }
    if (end == at_) return at_;
    if (ByteAt(end) == 'e' || ByteAt(end) == 'E') {
      const std::size_t digits = end + (ByteAt(end + 1) == '+' || ByteAt(end + 1) == '-' ? 2 : 1);
      if (IsDigit(ByteAt(digits))) end = EndOfRun(digits, IsDigit);
    }
    const std::size_t word_end = EndOfRun(end, IsWordByte);
    const std::string suffix = AsciiLower(sql_.substr(end, word_end - end));
    const bool is_suffix = suffix.empty() || suffix == "bd" ||
                           (suffix.size() == 1 && std::string_view("lsydf").contains(suffix));
    return is_suffix ? word_end : at_;
  }

  Result<Token> InQuotes(Token::Kind kind) {
    const std::size_t start = at_;
    const char quote = sql_[at_++];
    Token token{.kind = kind};
    while (at_ < sql_.size()) {
      const char c = sql_[at_++];
      if (c == '\\' && kind == Token::Kind::kString && at_ < sql_.size()) {
        at_ += AppendEscape(sql_.substr(at_), token.text);
        continue;
      }
      if (c == quote) {
        if (ByteAt(at_) != quote) return token;
        ++at_;
      }
      token.text += c;
    }
    return Unclosed("quote", start);
  }

  Result<Token> RawString() {
    const std::size_t end = sql_.find(sql_[at_ + 1], at_ + 2);
    if (end == std::string_view::npos) return Unclosed("quote", at_);
    at_ += 2;
    Token token = Cut(Token::Kind::kString, end);
    ++at_;
    return token;
  }

  std::string_view sql_;
  std::size_t at_ = 0;
};

}  // namespace

bool Token::IsWord(std::string_view word) const {
  return kind == Kind::kWord && EqualsIgnoreCase(text, word);
}

Result<std::vector<Token>> Tokenize(std::string_view sql) { return Lexer(sql).Run(); }

}  // namespace fireline

#include "expr/lexer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"
#include "expr/escapes.h"
#include "expr/parameters.h"

namespace fireline {
namespace {

// Longest first.
constexpr auto kLongSymbols = std::to_array<std::string_view>(
    {"<=>", ">>>", "<=", ">=", "<>", "!=", "==", "!<", "!>", "||", "::", "->", "<<", ">>"});

bool IsWordByte(char c) { return IsAsciiWordByte(c) || static_cast<unsigned char>(c) >= 0x80; }

bool IsAddressByte(char c) { return IsWordByte(c) || std::string_view("/-.?=&#%").contains(c); }

/// Spark and DuckDB each take all but a few of these for a space, and those few for an error or
/// for part of a name. Splitting a word at them can show a keyword, and never hide one.
bool IsBlank(char32_t c) {
  constexpr std::u32string_view kBlanks =
      U" \t\n\r\f\v\u00A0\u1680\u2028\u202F\u205F\u2060\u3000\uFEFF";
  return kBlanks.contains(c) || (c >= 0x2000 && c <= 0x200F);
}

class Lexer {
 public:
  Lexer(std::string_view sql, Lexicon lexicon) : sql_(sql), lexicon_(lexicon) {}

  Result<std::vector<Token>> Run() {
    std::vector<Token> tokens;
    for (FIRELINE_TRY(SkipBlanks()); at_ < sql_.size(); FIRELINE_TRY(SkipBlanks())) {
      constexpr std::size_t kMostTokens = 4'000'000;
      if (tokens.size() == kMostTokens)
        return EvaluationError("the SQL has more than {} tokens", WithCommas(kMostTokens));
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
  [[nodiscard]] bool IsSpark() const { return lexicon_ == Lexicon::kSpark; }
  /// Spark reads the content of a hint as tokens, and not as a comment.
  [[nodiscard]] bool SeesHint() const { return IsSpark() && Sees("/*+"); }
  [[nodiscard]] bool SeesBlockComment() const { return Sees("/*") && !SeesHint(); }
  /// In bytes; 0 if there is no blank there.
  [[nodiscard]] std::size_t BlankAt(std::size_t index) const {
    std::string_view rest = sql_.substr(index);
    return IsBlank(TakeCodePoint(rest)) ? sql_.size() - index - rest.size() : 0;
  }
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
      if (const std::size_t blank = BlankAt(at_); blank > 0) {
        at_ += blank;
      } else if (Sees("--")) {
        // In Spark, a backslash carries the comment over a line break.
        while (at_ < sql_.size() && !Sees("\n") && !Sees("\r")) {
          at_ += IsSpark() && Sees("\\\n") ? 2 : 1;
        }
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
      const bool opens = SeesBlockComment() && (open == 0 || lexicon_ != Lexicon::kTrino);
      const int change = static_cast<int>(opens) - static_cast<int>(Sees("*/"));
      open += change;
      at_ += change == 0 ? 1 : 2;
    } while (open > 0);
    return {};
  }

  Result<Token> Next() {
    const char first = sql_[at_];
    const char second = ByteAt(at_ + 1);
    if (first == '\'' || (first == '"' && IsSpark()))
      return InQuotes(Token::Kind::kString, IsSpark());
    if (first == '"' || (first == '`' && lexicon_ != Lexicon::kDuckDb)) {
      return InQuotes(Token::Kind::kQuotedName, false);
    }
    if (IsSpark() && (first == 'r' || first == 'R') && (second == '\'' || second == '"')) {
      return Verbatim(2, sql_.substr(at_ + 1, 1));
    }
    if (lexicon_ == Lexicon::kDuckDb) {
      if (Sees("e'") || Sees("E'")) return EscapeString();
      if (const std::string_view tag = DollarTag(); !tag.empty()) return Verbatim(tag.size(), tag);
    }
    if (SeesHint() || (in_hint_ && Sees("*/"))) {
      in_hint_ = SeesHint();
      return Cut(Token::Kind::kSymbol, at_ + (in_hint_ ? 3 : 2));
    }
    if (const std::size_t end = EndOfNumber(); end > at_) return Cut(Token::Kind::kNumber, end);
    if (IsWordByte(first)) return Cut(Token::Kind::kWord, EndOfWord());
    if (Sees("${")) {
      const std::size_t end = EndOfRun(at_ + 2, IsParameterNameByte);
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

  [[nodiscard]] std::size_t EndOfLetters(std::size_t from, bool (*belongs)(char)) const {
    while (belongs(ByteAt(from)) && BlankAt(from) == 0) ++from;
    return from;
  }

  [[nodiscard]] std::size_t EndOfWord() const {
    if (lexicon_ == Lexicon::kDuckDb) {
      return EndOfLetters(at_, [](char c) { return IsWordByte(c) || c == '$'; });
    }
    const std::size_t end = EndOfLetters(at_, IsWordByte);
    // To Spark `s3://a--b` is one name, with no comment in it.
    const bool is_address = IsSpark() && sql_.substr(end).starts_with("://");
    return is_address ? EndOfLetters(end + 1, IsAddressByte) : end;
  }

  [[nodiscard]] std::size_t EndOfDigits(std::size_t from) const {
    std::size_t end = EndOfRun(from, IsDigit);
    while (!IsSpark() && end > from && ByteAt(end) == '_' && IsDigit(ByteAt(end + 1))) {
      end = EndOfRun(end + 1, IsDigit);
    }
    return end;
  }

  /// The current position if there is no number here: `2nd` is a name.
  [[nodiscard]] std::size_t EndOfNumber() const {
    std::size_t end = EndOfDigits(at_);
    if (ByteAt(end) == '.' && (end > at_ || IsDigit(ByteAt(end + 1)))) {
      end = EndOfDigits(end + 1);
    }
    if (end == at_) return at_;
    if (ByteAt(end) == 'e' || ByteAt(end) == 'E') {
      const std::size_t digits = end + (ByteAt(end + 1) == '+' || ByteAt(end + 1) == '-' ? 2 : 1);
      if (IsDigit(ByteAt(digits))) end = EndOfDigits(digits);
    }
    if (lexicon_ == Lexicon::kDuckDb) return end;
    const std::size_t word_end = EndOfLetters(end, IsWordByte);
    const std::string suffix = AsciiLower(sql_.substr(end, word_end - end));
    const bool is_suffix = suffix.empty() || suffix == "bd" ||
                           (suffix.size() == 1 && std::string_view("lsydf").contains(suffix));
    if (is_suffix) return word_end;
    // No name holds a sign, so `1e+0insert` is a number and a keyword.
    if (sql_.substr(at_, end - at_).find_first_of("+-") == std::string_view::npos) return at_;
    if (suffix.starts_with("bd")) return end + 2;
    return suffix.starts_with('d') || suffix.starts_with('f') ? end + 1 : end;
  }

  Result<Token> InQuotes(Token::Kind kind, bool has_escapes) {
    const std::size_t start = at_;
    const char quote = sql_[at_++];
    Token token{.kind = kind};
    while (at_ < sql_.size()) {
      const char c = sql_[at_++];
      if (c == '\\' && has_escapes && at_ < sql_.size()) {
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

  /// A string in which nothing has a meaning but its closing quote.
  Result<Token> Verbatim(std::size_t opening_size, std::string_view closing) {
    const std::size_t end = sql_.find(closing, at_ + opening_size);
    if (end == std::string_view::npos) return Unclosed("quote", at_);
    at_ += opening_size;
    Token token = Cut(Token::Kind::kString, end);
    at_ += closing.size();
    return token;
  }

  /// The `$$` or `$tag$` that is next, if one is.
  [[nodiscard]] std::string_view DollarTag() const {
    if (!Sees("$") || IsDigit(ByteAt(at_ + 1))) return {};
    const std::size_t end = EndOfLetters(at_ + 1, IsWordByte);
    return ByteAt(end) == '$' ? sql_.substr(at_, end + 1 - at_) : std::string_view();
  }

  /// DuckDB carries `e'…'` on, escapes and all, into a string that starts on a later line.
  Result<Token> EscapeString() {
    Token token{.kind = Token::Kind::kString};
    ++at_;
    while (true) {
      token.text += FIRELINE_TRY(InQuotes(Token::Kind::kString, true)).text;
      const std::size_t end = at_;
      FIRELINE_TRY(SkipBlanks());
      if (Sees("'")) continue;
      at_ = end;
      return token;
    }
  }

  std::string_view sql_;
  Lexicon lexicon_;
  std::size_t at_ = 0;
  bool in_hint_ = false;
};

}  // namespace

bool Token::IsWord(std::string_view word) const {
  return kind == Kind::kWord && EqualsIgnoreCase(text, word);
}

Result<std::vector<Token>> Tokenize(std::string_view sql, Lexicon lexicon) {
  return Lexer(sql, lexicon).Run();
}

Result<std::vector<Token>> TokenizeStatement(std::string_view sql, Lexicon lexicon) {
  std::vector<Token> tokens = FIRELINE_TRY(Tokenize(sql, lexicon));
  while (!tokens.empty() && tokens.back().IsSymbol(";")) tokens.pop_back();
  return tokens;
}

}  // namespace fireline

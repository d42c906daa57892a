#pragma once

#include <bitset>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "fireline/error.h"

namespace fireline {

/// A regular expression with Java's syntax and meaning, compiled to machine code by PCRE2.
/// Thread-safe, and cheap to copy. Bytes that are not UTF-8 match nothing.
class Regex {
 public:
  /// Valid until the thread's next search.
  class Match {
   public:
    Match(std::string_view text, const std::size_t* offsets) : text_(text), offsets_(offsets) {}

    [[nodiscard]] std::size_t Begin() const { return offsets_[0]; }
    [[nodiscard]] std::size_t End() const { return offsets_[1]; }
    /// Group 0 is the whole match. A group that took no part is empty.
    [[nodiscard]] std::string_view Group(std::size_t group) const;

   private:
    std::string_view text_;
    const std::size_t* offsets_;
  };

  /// Fails on bad syntax, and on the few constructs of Java's that we cannot honour.
  static Result<Regex> Compile(std::string_view pattern);

  /// The first match at or after `from`. Fails, rather than guess, if the pattern backtracks
  /// beyond all reason.
  [[nodiscard]] Result<std::optional<Match>> Find(std::string_view text,
                                                  std::size_t from = 0) const;
  /// The match after `previous`, as Java's `Matcher.find` steps through a text.
  [[nodiscard]] Result<std::optional<Match>> FindNext(std::string_view text,
                                                      const Match& previous) const;

  [[nodiscard]] std::size_t GroupCount() const;
  [[nodiscard]] std::optional<std::size_t> GroupNumber(const std::string& name) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

/// The ASCII characters that one valid element of PCRE2's own syntax matches.
std::bitset<128> AsciiMatchesOf(std::string_view element);

/// A pattern that matches exactly this text.
std::string QuoteRegex(std::string_view text);

}  // namespace fireline

#include "core/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <cstdint>
#include <new>

#include "core/error.h"
#include "core/java_regex.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline {
namespace {

constexpr std::uint32_t kPcre2Options =
    PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ALT_EXTENDED_CLASS;
constexpr std::uint32_t kMaxRegexGroups = 1'000;
constexpr std::uint32_t kMaxMatchSteps = 50'000'000;
// Reserved, and touched only as far as a match needs.
constexpr std::size_t kMaxMatchStackBytes = std::size_t{128} << 20;

template <class T>
using Pcre2Ptr = std::unique_ptr<T, void (*)(T*)>;

/// What one thread needs to run any pattern.
struct MatchScratch {
  MatchScratch() {
    if (!data || !context) throw std::bad_alloc();
    pcre2_set_match_limit(context.get(), kMaxMatchSteps);
    pcre2_jit_stack_assign(context.get(), nullptr, stack.get());
  }

  Pcre2Ptr<pcre2_match_data> data{pcre2_match_data_create(kMaxRegexGroups + 1, nullptr),
                                  pcre2_match_data_free};
  Pcre2Ptr<pcre2_match_context> context{pcre2_match_context_create(nullptr),
                                        pcre2_match_context_free};
  Pcre2Ptr<pcre2_jit_stack> stack{pcre2_jit_stack_create(32 << 10, kMaxMatchStackBytes, nullptr),
                                  pcre2_jit_stack_free};
  const std::size_t* offsets = data ? pcre2_get_ovector_pointer(data.get()) : nullptr;
};

std::string Pcre2Message(int code) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

PCRE2_SPTR Pcre2Text(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

}  // namespace

struct Regex::Compiled {
  std::string pattern;
  Pcre2Ptr<pcre2_code> code;
  std::uint32_t groups = 0;
  bool is_machine_code = false;  ///< Some systems forbid executable memory.
};

std::string_view Regex::Match::Group(std::size_t group) const {
  const std::size_t begin = offsets_[2 * group];
  if (begin == PCRE2_UNSET) return {};
  return text_.substr(begin, offsets_[(2 * group) + 1] - begin);
}

Result<Regex> Regex::Compile(std::string_view pattern) {
  const auto invalid = [&](std::string_view why) {
    return EvaluationError("the regular expression {} is not valid: {}", Quoted(pattern), why);
  };
  const Result<std::string> translated = TranslateJavaRegex(pattern);
  if (!translated) return invalid(translated.error().message);

  int error = 0;
  std::size_t offset = 0;
  Compiled compiled{.pattern = std::string(pattern),
                    .code = {pcre2_compile(Pcre2Text(*translated), translated->size(),
                                           kPcre2Options, &error, &offset, nullptr),
                             pcre2_code_free}};
  if (!compiled.code) return invalid(Pcre2Message(error));
  pcre2_pattern_info(compiled.code.get(), PCRE2_INFO_CAPTURECOUNT, &compiled.groups);
  if (compiled.groups > kMaxRegexGroups) return invalid("it has too many groups");
  compiled.is_machine_code = pcre2_jit_compile(compiled.code.get(), PCRE2_JIT_COMPLETE) == 0;

  Regex regex;
  regex.compiled_ = std::make_shared<Compiled>(std::move(compiled));
  return regex;
}

Result<std::optional<Regex::Match>> Regex::Find(std::string_view text, std::size_t from) const {
  thread_local const MatchScratch scratch;
  const auto search = compiled_->is_machine_code ? pcre2_jit_match : pcre2_match;
  const int outcome = search(compiled_->code.get(), Pcre2Text(text), text.size(), from, 0,
                             scratch.data.get(), scratch.context.get());
  if (outcome >= 0) return Match(text, scratch.offsets);
  if (outcome == PCRE2_ERROR_NOMATCH) return std::nullopt;
  return EvaluationError("the regular expression {} backtracks too much on a value of {} ({})",
                         Quoted(compiled_->pattern), Counted(std::ssize(text), "byte"),
                         Pcre2Message(outcome));
}

Result<std::optional<Regex::Match>> Regex::FindNext(std::string_view text,
                                                    const Match& previous) const {
  if (previous.End() > previous.Begin()) return Find(text, previous.End());
  if (previous.End() == text.size()) return std::nullopt;
  return Find(text, NextCharacter(text, previous.End()));
}

std::size_t Regex::GroupCount() const { return compiled_->groups; }

std::optional<std::size_t> Regex::GroupNumber(const std::string& name) const {
  const int number = pcre2_substring_number_from_name(compiled_->code.get(), Pcre2Text(name));
  if (number < 0) return std::nullopt;
  return number;
}

std::bitset<128> AsciiMatchesOf(std::string_view element) {
  int error = 0;
  std::size_t offset = 0;
  const Pcre2Ptr<pcre2_code> code(
      pcre2_compile(Pcre2Text(element), element.size(), kPcre2Options, &error, &offset, nullptr),
      pcre2_code_free);
  const Pcre2Ptr<pcre2_match_data> data(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  std::bitset<128> matches;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const auto character = static_cast<PCRE2_UCHAR>(i);
    matches[i] = pcre2_match(code.get(), &character, 1, 0, 0, data.get(), nullptr) >= 0;
  }
  return matches;
}

std::string QuoteRegex(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x80 && !IsAsciiWordByte(c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace fireline

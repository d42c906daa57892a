#include "core/regex_outline.h"

#include <algorithm>
#include <charconv>
#include <span>

#include "core/java_regex.h"
#include "core/regex.h"

namespace fireline {
namespace {

constexpr std::size_t kMostOutlinedElements = 1000;

class OutlineParser {
 public:
  using Outline = std::optional<RegexOutline>;
  using enum RegexOutline::Kind;

  explicit OutlineParser(std::span<const RegexElement> elements) : rest_(elements) {}

  Outline Whole() {
    Outline choice = Choice();
    return rest_.empty() ? choice : std::nullopt;
  }

 private:
  [[nodiscard]] std::string_view Next() const {
    return rest_.empty() ? "" : std::string_view(rest_[0].pcre);
  }

  bool Take(std::string_view element) {
    if (Next() != element) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  Outline Choice() {
    RegexOutline choice{kChoice};
    do {
      RegexOutline& sequence = choice.parts.emplace_back(kSequence);
      while (!rest_.empty() && Next() != "|" && Next() != ")") {
        Outline part = Repeated();
        if (!part) return std::nullopt;
        sequence.parts.push_back(*std::move(part));
      }
    } while (Take("|"));
    return choice.parts.size() == 1 ? std::move(choice.parts[0]) : std::move(choice);
  }

  Outline Repeated() {
    Outline single = Single();
    RegexOutline repeat{kRepeat};
    if (Take("+")) {
      repeat.least = 1;
    } else if (Take("?")) {
      repeat.most = 1;
    } else if (const std::string_view bounds = Next(); bounds.starts_with('{')) {
      const char* after = std::from_chars(&bounds[1], bounds.end(), repeat.least).ptr;
      if (*after == '}') repeat.most = repeat.least;
      if (*after == ',') std::from_chars(after + 1, bounds.end(), repeat.most);
      Take(bounds);
    } else if (!Take("*")) {
      return single;
    }
    Take("?");  // Laziness changes which match is found, but not whether one is.
    if (!single) return std::nullopt;
    repeat.parts.push_back(*std::move(single));
    return repeat;
  }

  Outline Single() {
    const RegexElement& element = rest_[0];
    rest_ = rest_.subspan(1);
    switch (element.kind) {
      case RegexElement::Kind::kGroup: {
        Outline inner = Choice();
        return Take(")") ? inner : std::nullopt;
      }
      case RegexElement::Kind::kEndBeforeBreak:
        return RegexOutline{kEnd, (1 << '\n') | (1 << '\r')};
      case RegexElement::Kind::kCharacter:
        if (element.literal == 0) return RegexOutline{kCharacter, AsciiMatchesOf(element.pcre)};
        return RegexOutline{kCharacter, std::bitset<128>().set(element.literal), element.literal};
      case RegexElement::Kind::kOther:
        break;
    }
    if (element.pcre == "\\A") return RegexOutline{kStart};
    return element.pcre == "\\z" ? Outline(RegexOutline{kEnd}) : std::nullopt;
  }

  std::span<const RegexElement> rest_;
};

}  // namespace

std::optional<RegexOutline> RegexOutline::Of(std::string_view java_pattern) {
  const Result<std::vector<RegexElement>> elements = ElementsOfJavaRegex(java_pattern);
  if (!elements || elements->size() > kMostOutlinedElements) return std::nullopt;
  return OutlineParser(*elements).Whole();
}

std::string RegexOutline::RequiredText() const {
  if (kind == Kind::kRepeat && least > 0) return parts[0].RequiredText();
  if (kind != Kind::kSequence) return literal == 0 ? "" : std::string(1, literal);
  std::string longest;
  std::string run;
  for (const RegexOutline& part : parts) {
    run = part.literal == 0 ? "" : run + part.literal;
    longest = std::ranges::max({longest, run, part.RequiredText()}, {}, &std::string::size);
  }
  return longest;
}

bool RegexOutline::IsAnchored() const {
  if (kind == Kind::kChoice) return std::ranges::all_of(parts, &RegexOutline::IsAnchored);
  return kind == Kind::kStart ||
         (kind == Kind::kSequence && !parts.empty() && parts[0].IsAnchored());
}

}  // namespace fireline

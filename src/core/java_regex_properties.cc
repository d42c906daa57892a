#include <array>

#include "core/error.h"
#include "core/java_regex.h"
#include "core/text.h"

namespace fireline {
namespace {

struct JavaProperty {
  std::string_view name;
  std::string_view ascii;    ///< Empty if there is only the Unicode meaning.
  std::string_view unicode;  ///< With `(?U)`, or the prefix `Is`.
};

constexpr auto kJavaProperties = std::to_array<JavaProperty>({
    {"ASCII", R"(\x00-\x7f)", R"(\x00-\x7f)"},
    {"Alnum", "0-9A-Za-z", R"(\p{Alphabetic}\p{Nd})"},
    {"Alpha", "A-Za-z", R"(\p{Alphabetic})"},
    {"Blank", R"( \t)", R"(\p{Zs}\t)"},
    {"Cntrl", R"(\x00-\x1f\x7f)", R"(\p{Cc})"},
    {"Digit", "0-9", R"(\p{Nd})"},
    {"Graph", R"(\x21-\x7e)", R"(^\p{Z}\p{Cc}\p{Cs}\p{Cn})"},
    {"Lower", "a-z", R"(\p{Lowercase})"},
    {"Print", R"(\x20-\x7e)", R"(^\p{Zl}\p{Zp}\p{Cc}\p{Cs}\p{Cn})"},
    {"Punct", R"(\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e)", R"(\p{P})"},
    {"Space", R"(\s)", R"(\p{White_Space})"},
    {"Upper", "A-Z", R"(\p{Uppercase})"},
    {"XDigit", "0-9A-Fa-f", R"(\p{Nd}\p{Hex_Digit})"},
    {"Alphabetic", "", R"(\p{Alphabetic})"},
    {"Control", "", R"(\p{Cc})"},
    {"Emoji", "", R"(\p{Emoji})"},
    {"Ideographic", "", R"(\p{Ideographic})"},
    {"Letter", "", R"(\p{L})"},
    {"Lowercase", "", R"(\p{Lowercase})"},
    {"Punctuation", "", R"(\p{P})"},
    {"Uppercase", "", R"(\p{Uppercase})"},
    {"White_Space", "", R"(\p{White_Space})"},
    {"WhiteSpace", "", R"(\p{White_Space})"},
    {"Word", "", R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control})"},
    {"javaDigit", R"(\p{Nd})", R"(\p{Nd})"},
    {"javaLetter", R"(\p{L})", R"(\p{L})"},
    {"javaLetterOrDigit", R"(\p{L}\p{Nd})", R"(\p{L}\p{Nd})"},
    {"javaLowerCase", R"(\p{Lowercase})", R"(\p{Lowercase})"},
    {"javaUpperCase", R"(\p{Uppercase})", R"(\p{Uppercase})"},
    {"InBasicLatin", R"(\x00-\x7f)", R"(\x00-\x7f)"},
});

bool TakePropertyPrefix(std::string_view& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return true;
}

/// Ignoring case, a class of one case stands for all cased letters.
std::string_view InEitherCase(std::string_view members) {
  if (members == "a-z" || members == "A-Z") return "A-Za-z";
  if (members.ends_with("ercase}")) return R"(\p{Lowercase}\p{Uppercase}\p{Lt})";
  return members;
}

}  // namespace

Result<std::string> TranslateJavaProperty(std::string_view name, bool ignore_case,
                                          bool unicode_classes) {
  std::string_view bare = name;
  const bool is_unicode = TakePropertyPrefix(bare, "Is");
  for (const JavaProperty& property : kJavaProperties) {
    if (!(is_unicode ? EqualsIgnoreCase(bare, property.name) : bare == property.name)) continue;
    const std::string_view members =
        is_unicode || unicode_classes ? property.unicode : property.ascii;
    if (!members.empty()) return fmt::format("[{}]", ignore_case ? InEitherCase(members) : members);
  }
  if (!TakePropertyPrefix(bare, "gc=")) TakePropertyPrefix(bare, "general_category=");
  const bool is_category = !bare.empty() && bare.size() <= 2 &&
                           std::string_view("CLMNPSZ").contains(bare[0]) && bare != "L&";
  if (is_category) {
    const bool is_cased = bare == "Lu" || bare == "Ll" || bare == "Lt";
    return fmt::format(R"([\p{{{}}}])", ignore_case && is_cased ? "L&" : bare);
  }
  if (is_unicode || TakePropertyPrefix(bare, "sc=") || TakePropertyPrefix(bare, "script=")) {
    return fmt::format(R"([\p{{sc:{}}}])", bare);
  }
  return EvaluationError("the property {} is unknown or not supported", Quoted(name));
}

}  // namespace fireline

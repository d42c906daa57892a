#include <cctype>
#include <map>
#include <utility>

#include "core/datetime_pattern.h"
#include "core/text.h"
#include "engines/sql/print/casts.h"
#include "engines/sql/print/times.h"

// A regular expression checks the text and finds its fields, which are then put in ISO order for
// a cast. In the forms here, `#0` is the text and `#1` that expression.

namespace fireline::sql_print {
namespace {

using Part = DatetimePattern::Part;

constexpr std::string_view kShortMonths = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
constexpr std::string_view kLongMonths =
    "january|february|march|april|may|june|july|august|september|october|november|december";

/// A field of one letter takes a single digit too, unless another follows.
std::string NumberField(const Part& part, std::string_view two_digits, char least = '0') {
  if (part.count == 2) return fmt::format("({})", two_digits);
  return fmt::format(R"(({}|[{}-9](?!\d)))", two_digits, least);
}

/// One group, or nothing for a field that we cannot read on a server.
std::string FieldPattern(const Part& part) {
  switch (part.letter) {
    case 'y':
      if (part.count > 4) return {};
      return part.count % 2 == 0 ? fmt::format(R"((\d{{{}}}))", part.count)
                                 : fmt::format(R"(((?>\d{{{},4}})))", part.count);
    case 'M':
    case 'L':
      if (part.count > 2) return fmt::format("({})", part.count == 3 ? kShortMonths : kLongMonths);
      [[fallthrough]];
    case 'h':
      return NumberField(part, "0[1-9]|1[0-2]", '1');
    case 'd':
      return NumberField(part, R"(0[1-9]|[12]\d|3[01])", '1');
    case 'H':
      return NumberField(part, R"([01]\d|2[0-3])");
    case 'k':
      return NumberField(part, R"(0[1-9]|1\d|2[0-4])", '1');
    case 'K':
      return NumberField(part, R"(0\d|1[01])");
    case 'm':
    case 's':
      return NumberField(part, R"([0-5]\d)");
    case 'S':
      if (part.count <= 6) return fmt::format(R"((\d{{1,{}}})(?!\d))", part.count);
      return fmt::format(R"((\d{{1,6}})\d{{0,{}}}(?!\d))", part.count - 6);
    case 'a':
      return "([ap])m";
    case 'X':
    case 'x':
    case 'Z':
      return fmt::format("((?-i:Z|(?:UTC?|GMT)?(?:{})|UTC?|GMT))", kOffsetPattern);
    default:
      return {};
  }
}

/// The letter that stands for all those of one field.
char FieldOf(char letter) {
  if (std::string_view("hkK").contains(letter)) return 'H';
  if (letter == 'x' || letter == 'Z') return 'X';
  return letter == 'L' ? 'M' : letter;
}

struct FoundField {
  Part part;
  std::size_t group;

  [[nodiscard]] std::string Form() const {
    return fmt::format("regexp_extract(#0, #1, {})", group);
  }
};

/// Builds the form of the ISO text, in as few searches as it can.
class IsoText {
 public:
  explicit IsoText(std::map<char, FoundField> fields) : fields_(std::move(fields)) {}

  std::string Form(std::string_view default_zone) {
    Add('y', "1970");
    replacement_ += '-';
    Add('M', "1");
    replacement_ += '-';
    Add('d', "1");
    replacement_ += ' ';
    Add('H', "0");
    replacement_ += ':';
    Add('m', "0");
    replacement_ += ':';
    Add('s', "0");
    if (fields_.contains('S')) replacement_ += '.';
    Add('S', "");
    Add('X', default_zone);
    Flush();
    return form_;
  }

 private:
  void Add(char letter, std::string_view otherwise) {
    const auto found = fields_.find(letter);
    if (found == fields_.end()) {
      replacement_ += otherwise;
    } else if (const std::string computed = Computed(found->second); !computed.empty()) {
      Flush();
      Append(computed);
    } else {
      const bool is_short_year = letter == 'y' && found->second.part.count == 2;
      replacement_ += fmt::format("{}${}", is_short_year ? "20" : "", found->second.group);
    }
  }

  /// Empty for a field that can stand as it is written.
  [[nodiscard]] std::string Computed(const FoundField& field) const {
    const auto& [letter, count, text] = field.part;
    if (letter == 'y' && count % 2 == 1) return fmt::format("lpad({}, 4, '0')", field.Form());
    if (FieldOf(letter) == 'M' && count > 2) {
      return fmt::format(
          "CAST(CAST((position(lower(substr({}, 1, 3)) IN '{}') + 3) / 4 AS int) AS #s)",
          field.Form(), kShortMonths);
    }
    if (FieldOf(letter) != 'H' || letter == 'H') return {};
    std::string hour = fmt::format("CAST({} AS int) % {}", field.Form(), letter == 'k' ? 24 : 12);
    if (letter != 'k' && fields_.contains('a')) {
      hour += fmt::format(" + IF(lower({}) = 'p', 12, 0)", fields_.at('a').Form());
    }
    return fmt::format("CAST({} AS #s)", hour);
  }

  void Flush() {
    if (replacement_.empty()) return;
    const std::string text = "'" + std::exchange(replacement_, {}) + "'";
    Append(text.contains('$') ? "regexp_replace(#0, #1, " + text + ")" : text);
  }

  void Append(std::string_view form) {
    form_ += fmt::format("{}{}", form_.empty() ? "" : " || ", form);
  }

  std::map<char, FoundField> fields_;
  std::string replacement_;
  std::string form_;
};

}  // namespace

Result<Sql> ParsedTime(const CallWriter& writer) {
  const std::string written = FIRELINE_TRY(writer.ConstantText(1, "pattern"));
  const DatetimePattern pattern = FIRELINE_TRY(DatetimePattern::Compile(written));
  std::string regex;
  std::map<char, FoundField> fields;
  for (const Part& part : pattern.parts()) {
    if (part.letter == 0) {
      const bool is_ascii = static_cast<unsigned char>(part.text[0]) < 0x80;
      regex += is_ascii && !std::isalnum(part.text[0]) ? '\\' + part.text : part.text;
      continue;
    }
    const std::string field = FieldPattern(part);
    if (field.empty() || fields.contains(FieldOf(part.letter))) {
      return writer.Refuse(fmt::format("with the {} of the pattern {}",
                                       Quoted(std::string(part.count, part.letter)),
                                       Quoted(written)));
    }
    regex += field;
    fields.emplace(FieldOf(part.letter), FoundField{part, fields.size() + 1});
  }
  const bool has_zone = fields.contains('X');
  const std::string iso = IsoText(std::move(fields)).Form(writer.OnSpark() ? "Z" : "");
  const Sql text =
      writer.Fill("CASE WHEN regexp_like(#0, #1) THEN " + iso + " END",
                  {writer.args[0], FIRELINE_TRY(writer.Pattern("(?i)\\A" + regex + "\\z"))});
  if (writer.OnSpark()) return writer.Fill("TRY_CAST(#0 AS timestamp)", {text});
  if (has_zone) return TrinoTextAsTimestamp(writer, text);
  return writer.Fill("TRY_CAST(#0 AS timestamp(6))", {text});
}

}  // namespace fireline::sql_print

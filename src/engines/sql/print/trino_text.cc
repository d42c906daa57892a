#include <array>

#include "core/text.h"
#include "engines/sql/print/spellings.h"

namespace fireline::sql_print {
namespace {

// Trino changes case a letter at a time, while Java looks at neighbours and may add letters.

Result<Sql> WriteLower(const CallWriter& writer) {
  return writer.Fill(
      R"(lower(regexp_replace(replace(#0, 'İ', U&'i\0307'), '(?<=[\p{Lu}\p{Ll}])Σ(?![\p{Lu}\p{Ll}])', 'ς')))");
}

Result<Sql> WriteUpper(const CallWriter& writer) {
  return writer.Fill(
      R"(IF(regexp_like(#0, '[\u0149\u01F0\u0390\u03B0\u0587\u1E96-\u1E9A\u1F50-\u1FFC\uFB00-\uFB17]'),)"
      " fail('Trino cannot put ligatures or polytonic Greek in upper case'),"
      " upper(replace(#0, 'ß', 'SS')))");
}

Result<Sql> WriteSubstring(const CallWriter& writer) {
  if (writer.ConstantInteger(1) > 0) {
    return writer.Fill(writer.ConstantInteger(2) == INT32_MAX ? "substr(#0, #1)"
                                                              : "substr(#0, #1, #2)");
  }
  // A start before the text shortens the piece, and 0 is taken for 1.
  return writer.Fill(
      "IF(#1 < 0, substr(#0, greatest(length(#0) + #1, 0) + 1, #2 + least(length(#0) + #1, 0)), "
      "substr(#0, greatest(#1, 1), #2))");
}

Result<Sql> WriteLocate(const CallWriter& writer) {
  if (writer.ConstantInteger(2) == 1) return writer.Retyped(writer.Fill("strpos(#1, #0)"));
  return writer.Retyped(writer.Fill(
      "CASE WHEN #0 IS NULL OR #1 IS NULL THEN NULL WHEN #2 < 1 THEN 0 WHEN #0 = '' AND #2 >= 1 "
      "THEN 1 WHEN strpos(substr(#1, #2), #0) = 0 THEN 0 ELSE strpos(substr(#1, #2), #0) + #2 - 1 "
      "END"));
}

bool IsFilledText(const CallWriter& writer, std::size_t arg) {
  return writer.Constant(arg) != nullptr && !writer.Constant(arg)->string().empty();
}

Result<Sql> WriteReplace(const CallWriter& writer) {
  return writer.Fill(IsFilledText(writer, 1)
                         ? "replace(#0, #1, #2)"
                         : "replace(#0, #1, IF(#1 = '', substr(#2, 1, 0), #2))");
}

Result<Sql> WritePadding(const CallWriter& writer) {
  const std::string pad = writer.call.name + "(#0, greatest(#1, 0), #2)";
  return writer.Fill(IsFilledText(writer, 2) ? pad : "IF(#2 = '', substr(#0, 1, #1), " + pad + ")");
}

Result<Sql> WriteSplitPart(const CallWriter& writer) {
  return writer.Fill(
      "IF(#0 IS NULL OR #1 IS NULL OR #2 IS NULL, NULL, "
      "coalesce(element_at(IF(#1 = '', ARRAY[#0], split(#0, #1)), #2), ''))");
}

Result<Sql> WriteSubstringIndex(const CallWriter& writer) {
  const std::optional<std::int64_t> count = writer.ConstantInteger(2);
  const std::string delimiter = FIRELINE_TRY(writer.ConstantText(1, "delimiter"));
  if (!count || CountCodePoints(delimiter) != 1) {
    return writer.Refuse("unless its count is a constant and its delimiter one character");
  }
  if (*count >= 0) return writer.Fill("array_join(slice(split(#0, #1), 1, #2), #1)");
  return writer.Fill(
      fmt::format("array_join(reverse(slice(reverse(split(#0, #1)), 1, {})), #1)", -*count));
}

Result<Sql> WriteConcat(const CallWriter& writer) { return writer.InvokeOnSeveral("concat"); }

Result<Sql> WriteConcatWithSeparator(const CallWriter& writer) {
  std::vector<Sql> arrays;
  for (std::size_t arg = 1; arg < writer.args.size(); ++arg) {
    arrays.push_back(writer.Fill(
        writer.TypeOf(arg).IsNested() ? "coalesce(#0, ARRAY[])" : "ARRAY[#0]", {writer.args[arg]}));
  }
  return writer.Fill("array_join(filter(flatten(ARRAY[#1]), #v -> #v IS NOT NULL), #0)",
                     {writer.args[0], CommaList(arrays)});
}

Result<Sql> WriteLike(const CallWriter& writer) {
  const Value* pattern = writer.Constant(1);
  const Value* escape = writer.Constant(2);
  const bool is_plain = pattern != nullptr && escape != nullptr &&
                        CountCodePoints(escape->string()) == 1 &&
                        !pattern->string().contains(escape->string());
  return writer.Fill(is_plain ? "#0 LIKE #1" : "#0 LIKE #1 ESCAPE #2");
}

/// Fills a form whose second operand is a regular expression.
Result<Sql> FillWithPattern(const CallWriter& writer, std::string_view form) {
  std::vector<Sql> operands = writer.args;
  operands[1] = FIRELINE_TRY(writer.Pattern(FIRELINE_TRY(writer.ConstantText(1, "pattern"))));
  return writer.Fill(form, operands);
}

Result<Sql> WriteSearch(const CallWriter& writer) {
  return FillWithPattern(writer, "regexp_like(#0, #1)");
}

Result<Sql> WriteExtract(const CallWriter& writer) {
  if (!writer.ConstantInteger(2)) return writer.Refuse("unless its group is a constant");
  return FillWithPattern(writer,
                         writer.call.IsCall("regexp_extract")
                             ? "coalesce(regexp_extract(#0, #1, #2), substr(#0, 1, 0))"
                             : "transform(regexp_extract_all(#0, #1, #2), #v -> coalesce(#v, ''))");
}

Result<Sql> WriteMatchPosition(const CallWriter& writer) {
  return writer.Retyped(
      FIRELINE_TRY(FillWithPattern(writer, "greatest(regexp_position(#0, #1), 0)")));
}

Result<Sql> WriteReplaceMatches(const CallWriter& writer) {
  if (FIRELINE_TRY(writer.ConstantText(2, "replacement")).contains("${")) {
    return writer.Refuse("with a named group in its replacement");
  }
  return FillWithPattern(writer, "regexp_replace(#0, #1, #2)");
}

/// Java drops the piece before an empty match at the start, and Trino keeps it.
Result<Sql> WriteSplit(const CallWriter& writer) {
  const std::string pattern = FIRELINE_TRY(writer.ConstantText(1, "pattern"));
  const std::optional<std::int64_t> limit = writer.ConstantInteger(2);
  if (!limit) return writer.Refuse("unless its limit is a constant");
  if (!pattern.empty() && pattern.find_first_of(R"(\[]^$.|?*+(){})") == std::string::npos) {
    return writer.Fill(*limit > 0 ? "split(#0, #1, #2)" : "split(#0, #1)");
  }
  if (*limit > 0 || pattern.empty()) return writer.Refuse("with this pattern and limit");
  return FillWithPattern(writer,
                         "IF(regexp_position(#0, #1) <= 1 AND regexp_extract(#0, #1) = '', "
                         "slice(regexp_split(#0, #1), 2, length(#0) + 1), regexp_split(#0, #1))");
}

}  // namespace

std::span<const Spelling> TrinoTextSpellings() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {"length", BigintForm{"length(#0)"}},
      {"octet_length", BigintForm{"length(to_utf8(#0))"}},
      {"ascii", "IF(#0 = '', 0, codepoint(CAST(substr(#0, 1, 1) AS varchar(1))))"},
      {"chr", "IF(#0 < 0, '', chr(#0 % 256))"},
      {"is_valid_utf8", "from_utf8(to_utf8(#0)) = #0"},
      {"lower", WriteLower},
      {"upper", WriteUpper},
      {"btrim", "trim(BOTH #1 FROM #0)"},
      {"ltrim", "trim(LEADING #0 FROM #1)"},
      {"rtrim", "trim(TRAILING #0 FROM #1)"},
      {"substring", WriteSubstring},
      {"contains", "strpos(#0, #1) > 0"},
      {"startswith", "starts_with(#0, #1)"},
      {"endswith", "starts_with(reverse(#0), reverse(#1))"},
      {"locate", WriteLocate},
      {"find_in_set", BigintForm{"array_position(split(#1, ','), #0)"}},
      {"levenshtein", BigintForm{"levenshtein_distance(#0, #1)"}},
      {"luhn_check", R"(IF(regexp_like(#0, '\A[0-9]+\z'), luhn_check(#0), #0 <> #0))"},
      {"replace", WriteReplace},
      {"translate", "translate(#0, #1, #2)"},
      {"lpad", WritePadding},
      {"rpad", WritePadding},
      {"repeat", "IF(#0 IS NOT NULL, array_join(repeat(#0, greatest(#1, 0)), ''))"},
      {"reverse", "reverse(#0)"},
      {"split_part", WriteSplitPart},
      {"substring_index", WriteSubstringIndex},
      {"concat", WriteConcat},
      {"concat_ws", WriteConcatWithSeparator},
      {"like", WriteLike},
      {"rlike", WriteSearch},
      {"regexp_extract", WriteExtract},
      {"regexp_extract_all", WriteExtract},
      {"regexp_instr", WriteMatchPosition},
      {"regexp_replace", WriteReplaceMatches},
      {"split", WriteSplit},
  });
  return kSpellings;
}

}  // namespace fireline::sql_print

#include <algorithm>
#include <array>
#include <cctype>

#include "engines/sql/print/spellings.h"

namespace fireline::sql_print {
namespace {

using enum TypeId;

/// By position, since `a.b` could also be the column `b` of a table called `a`.
Result<Sql> WriteField(const CallWriter& writer) {
  const bool in_array = writer.TypeOf(0).id() == kArray;
  const std::span<const Field> fields =
      (in_array ? writer.TypeOf(0).children()[0].type : writer.TypeOf(0)).children();
  const std::string name = FIRELINE_TRY(writer.ConstantText(1, "field"));
  const auto position = std::ranges::find(fields, name, &Field::name) - fields.begin() + 1;
  const bool is_word =
      std::ranges::all_of(name, [](unsigned char c) { return c == '_' || std::isalnum(c) != 0; });
  const std::string index = fmt::format("[{}{}]", position, is_word ? " /* " + name + " */" : "");
  return writer.Fill(in_array ? "transform(#0, #v -> #v" + index + ")" : "#0" + index);
}

Result<Sql> WriteGet(const CallWriter& writer) {
  if (const auto index = writer.ConstantInteger(1); index >= 0) {
    return writer.Fill(fmt::format("element_at(#0, {})", *index + 1));
  }
  return writer.Fill("IF(#1 >= 0, element_at(#0, #1 + BIGINT '1'))");
}

Result<Sql> WriteArray(const CallWriter& writer) {
  return writer.Fill("ARRAY[#0]", {CommaList(writer.args)});
}

Result<Sql> WriteRow(const CallWriter& writer) {
  return writer.Fill("CAST(ROW(#0) AS #t)", {CommaList(writer.args)});
}

Result<Sql> WriteMap(const CallWriter& writer) {
  std::array<std::vector<Sql>, 2> sides;
  for (std::size_t i = 0; i < writer.args.size(); ++i) sides.at(i % 2).push_back(writer.args[i]);
  return writer.Fill("map(ARRAY[#0], ARRAY[#1])", {CommaList(sides[0]), CommaList(sides[1])});
}

Result<Sql> WriteArrayConcat(const CallWriter& writer) { return writer.InvokeOnSeveral("concat"); }

Result<Sql> WriteArrayJoin(const CallWriter& writer) {
  return writer.Fill(
      writer.args.size() == 2
          ? "array_join(filter(#0, #v -> #v IS NOT NULL), #1)"
          : "IF(#2 IS NOT NULL, array_join(transform(#0, #v -> coalesce(#v, #2)), #1))");
}

/// The functions that compare elements or keys. Trino's NaN equals nothing, nor does a nested null.
Result<Sql> WriteElementSearch(const CallWriter& writer) {
  static constexpr auto kForms = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"element_at", "element_at(#0, #1)"},
      {"array_contains", "contains(#0, #1)"},
      {"array_position", "array_position(#0, #1)"},
      {"array_remove", "array_remove(#0, #1)"},
      {"array_distinct", "array_distinct(#0)"},
      // Trino's difference keeps repeats if nothing is taken away, and its intersection reorders.
      {"array_except", "array_distinct(array_except(#0, #1))"},
      {"array_intersect", "array_distinct(array_except(#0, array_except(#0, #1)))"},
      {"arrays_overlap", "arrays_overlap(#0, #1)"},
  });
  const Type& element = writer.TypeOf(0).children()[0].type;
  const bool by_position = writer.call.IsCall("element_at") && writer.TypeOf(0).id() == kArray;
  if (!by_position && (element.IsFloating() || element.IsNested())) {
    return writer.Refuse("on elements of type " + element.ToString());
  }
  return writer.Fill(
      std::ranges::find(kForms, writer.call.name, &decltype(kForms)::value_type::first)->second);
}

/// Trino's sort agrees with Spark's on NaN, and puts nulls last.
Result<Sql> WriteElementOrder(const CallWriter& writer) {
  const Type& element = writer.TypeOf(0).children()[0].type;
  if (element.IsNested()) return writer.Refuse("on elements of type " + element.ToString());
  if (writer.call.IsCall("array_sort")) return writer.Fill("array_sort(#0)");
  const std::string sorted = "array_sort(filter(#0, #v -> #v IS NOT NULL))";
  if (!writer.call.IsCall("sort_array")) {
    return writer.Fill(
        fmt::format("element_at({}, {})", sorted, writer.call.IsCall("array_min") ? 1 : -1));
  }
  const Sql ascending = writer.Fill("concat(filter(#0, #v -> #v IS NULL), " + sorted + ")");
  if (writer.Constant(1) == nullptr) return writer.Refuse("unless its order is a constant");
  return writer.Constant(1)->boolean() ? ascending : writer.Fill("reverse(#0)", {ascending});
}

}  // namespace

std::span<const Spelling> TrinoCollectionSpellings() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {".", WriteField},
      {"get", WriteGet},
      {"size", BigintForm{"coalesce(cardinality(#0), -1)"}},
      {"array", WriteArray},
      {"struct", WriteRow},
      {"map", WriteMap},
      {"map_keys", "map_keys(#0)"},
      {"map_values", "map_values(#0)"},
      {"array_compact", "filter(#0, #v -> #v IS NOT NULL)"},
      {"array_concat", WriteArrayConcat},
      {"array_join", WriteArrayJoin},
      {"array_reverse", "reverse(#0)"},
      {"flatten", "IF(none_match(#0, #v -> #v IS NULL), flatten(#0))"},
      {"slice", "slice(#0, #1, #2)"},
      {"element_at", WriteElementSearch},
      {"array_contains", WriteElementSearch},
      {"array_position", WriteElementSearch},
      {"array_remove", WriteElementSearch},
      {"array_distinct", WriteElementSearch},
      {"array_except", WriteElementSearch},
      {"array_intersect", WriteElementSearch},
      {"arrays_overlap", WriteElementSearch},
      {"array_min", WriteElementOrder},
      {"array_max", WriteElementOrder},
      {"array_sort", WriteElementOrder},
      {"sort_array", WriteElementOrder},
  });
  return kSpellings;
}

}  // namespace fireline::sql_print

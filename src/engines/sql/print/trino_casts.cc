#include <algorithm>

#include "engines/sql/print/casts.h"
#include "engines/sql/print/printer.h"
#include "expr/typing/coercion.h"

namespace fireline::sql_print {
namespace {

using enum TypeId;

std::unexpected<Error> RefuseCast(const CallWriter& writer) {
  return writer.Refuse(
      fmt::format("from {} to {}", writer.TypeOf(0).ToString(), writer.call.type.ToString()));
}

/// Keeps the low bits of a bigint.
Sql LowBits(const CallWriter& writer, const Sql& integer) {
  const TypeId id = writer.call.type.id();
  if (id == kBigint) return integer;
  const int dropped = id == kInt ? 32 : id == kSmallint ? 48 : 56;
  return writer.Fill(
      fmt::format("CAST(bitwise_right_shift_arithmetic(bitwise_left_shift(#0, {0}), {0}) AS #t)",
                  dropped),
      {integer});
}

Sql FloatingAsInteger(const CallWriter& writer) {
  const TypeId id = writer.call.type.id();
  const Sql whole = writer.Fill(writer.TypeOf(0).id() == kFloat ? "truncate(CAST(#0 AS double))"
                                                                : "truncate(#0)");
  if (writer.call.IsCall("try_cast")) {
    const Sql in_range = writer.Fill("IF(abs(#0) <= 9223372036854775808E0, #0)", {whole});
    return writer.Fill("TRY_CAST(#0 AS #t)", {TrinoClamped(writer, in_range, kBigint)});
  }
  if (id == kInt || id == kBigint) return TrinoClamped(writer, whole, id);
  return LowBits(writer, writer.Fill("CAST(#0 AS bigint)", {TrinoClamped(writer, whole, kInt)}));
}

Sql NumberAsInteger(const CallWriter& writer) {
  if (writer.TypeOf(0).IsFloating()) return FloatingAsInteger(writer);
  const Sql whole = writer.Fill(writer.TypeOf(0).scale() > 0 ? "truncate(#0)" : "#0");
  if (writer.call.IsCall("try_cast")) return writer.Fill("TRY_CAST(#0 AS #t)", {whole});
  const bool is_bigint = writer.TypeOf(0).id() == kBigint;
  return LowBits(writer, is_bigint ? whole : writer.Fill("CAST(#0 AS bigint)", {whole}));
}

/// Java gives a decimal below 0.000001 an exponent.
Sql DecimalAsText(const CallWriter& writer) {
  const int scale = writer.TypeOf(0).scale();
  if (scale <= 6) return writer.Fill("CAST(#0 AS varchar)");
  return writer.Fill(
      fmt::format(R"(regexp_replace(#0, '\A(-?)0\.0{{6,}}(\d)(\d*)', #v -> #v[1] || #v[2] || )"
                  "IF(#v[3] = '', '', '.') || #v[3] || 'E' || CAST(length(#v[3]) - {} AS varchar))",
                  scale),
      {writer.Fill("CAST(#0 AS varchar)")});
}

/// Before Java 19, a number with an exponent could get more digits than it needs.
Sql FloatingAsText(const CallWriter& writer, const Sql& number, TypeId type) {
  return writer.Fill(
      "IF(is_finite(#0) AND #0 <> 0 AND (abs(#0) < 1E-3 OR abs(#0) >= 1E7), "
      "regexp_replace(filter(transform(sequence(1, 16), #v -> format(format('%%.%se', #v), #0)), "
      R"(#w -> CAST(#w AS #1) = #0)[1], 'e\+?(-?)0*', 'E$1'), nullif(format('%s', #0), 'null')))",
      {number, {TypeSql(type, Dialect::kTrino)}});
}

/// Casts a part of the operand, in the same mode.
Result<Sql> CastPart(const CallWriter& writer, const Sql& part, const Type& from, const Type& to) {
  if (from == to) return part;
  const ExprPtr cast = TypedCall(writer.call.name, {Literal(Value::Null(from))}, to);
  return WriteTrinoCast({*cast, {part}, writer.settings});
}

/// `[a, b]`, `{a -> 1, b -> 2}` or `{a, 1}`.
Result<Sql> NestedAsText(const CallWriter& writer) {
  const Type& type = writer.TypeOf(0);
  const Sql item = writer.FreshName();
  std::vector<Sql> texts;
  for (const Field& child : type.children()) {
    const Sql part = {type.id() == kArray ? item.text
                                          : fmt::format("{}[{}]", item.text, texts.size() + 1)};
    texts.push_back(writer.Fill("coalesce(#0, 'null')",
                                {FIRELINE_TRY(CastPart(writer, part, child.type, kString))}));
  }
  std::string_view form = "'[' || array_join(transform(#0, #1 -> #2), ', ') || ']'";
  if (type.id() == kMap) {
    form =
        "'{' || array_join(transform(map_entries(#0), #1 -> concat_ws(' -> ', #2)), ', ') || '}'";
  } else if (type.id() == kStruct) {
    form = "transform(ARRAY[#0], #1 -> IF(#1 IS NOT NULL, '{' || concat_ws(', ', #2) || '}'))[1]";
  }
  return writer.Fill(form, {writer.args[0], item, CommaList(texts)});
}

Result<Sql> ArrayAsArray(const CallWriter& writer) {
  const Sql item = writer.FreshName();
  const Sql cast = FIRELINE_TRY(
      CastPart(writer, item, ElementType(writer.TypeOf(0)), ElementType(writer.call.type)));
  return writer.Fill("transform(#0, #1 -> #2)", {writer.args[0], item, cast});
}

Result<Sql> AsText(const CallWriter& writer) {
  if (writer.TypeOf(0).IsNested()) return NestedAsText(writer);
  switch (writer.TypeOf(0).id()) {
    case kDecimal:
      return DecimalAsText(writer);
    case kFloat:
    case kDouble:
      return FloatingAsText(writer, writer.args[0], writer.TypeOf(0).id());
    case kTimestamp:
      return writer.Fill(
          R"(regexp_replace(CAST(CAST(#0 AS timestamp(6)) AS varchar), '\.?0*\z', ''))");
    case kDate:
      return writer.Fill(R"(regexp_replace(CAST(#0 AS varchar), '\A(?=\d{5})', '+'))");
    case kBinary:
      return writer.Fill(
          "IF(to_utf8(from_utf8(#0)) <> #0, fail('Trino cannot hold text that is not UTF-8'), "
          "from_utf8(#0))");
    default:
      return writer.Fill("CAST(#0 AS varchar)");
  }
}

Result<Sql> FromNumber(const CallWriter& writer) {
  const Type& from = writer.TypeOf(0);
  const Type& to = writer.call.type;
  if (to.IsIntegral()) return NumberAsInteger(writer);
  if (to.id() == kBoolean) return writer.Fill("CAST(#0 AS boolean)");
  if (to.id() == kDecimal) {
    Sql number = writer.Fill(from.id() == kFloat ? "CAST(#0 AS double)" : "#0");
    if (from.IsFloating() && to.precision() > 15) number = FloatingAsText(writer, number, kDouble);
    return writer.Fill("TRY_CAST(#0 AS #t)", {number});
  }
  if (to.IsFloating() && from.id() == kDecimal) {
    // Trino divides the digits by a power of ten, which rounds twice if there are many.
    const Sql nearest = writer.Fill(from.precision() > 15 ? "CAST(CAST(#0 AS varchar) AS double)"
                                                          : "CAST(#0 AS double)");
    return to.id() == kDouble ? nearest : writer.Fill("CAST(#0 AS real)", {nearest});
  }
  if (to.IsFloating()) return writer.Fill("CAST(#0 AS #t)");
  if (from.IsFloating()) return RefuseCast(writer);
  return TrinoTimestampAt(
      writer, writer.Fill(from.IsIntegral() ? "#0 * BIGINT '1000000'" : "truncate(#0 * 1000000)"));
}

Result<Sql> FromTimestamp(const CallWriter& writer) {
  const Type& to = writer.call.type;
  if (to.id() == kDate) return writer.Fill("CAST(#0 AS date)");
  if (to.IsIntegral()) {
    return writer.Fill(
        "TRY_CAST(date_diff('second', TIMESTAMP '1970-01-01', date_trunc('second', #0)) AS #t)");
  }
  const Sql micros = TrinoMicrosOf(writer, writer.args[0]);
  if (to.id() == kBoolean) return writer.Fill("#0 <> 0", {micros});
  return writer.Fill("TRY_CAST(#0 / 1E6 AS #t)", {micros});
}

}  // namespace

bool IsWidening(const Type& from, const Type& to) {
  if (from == to || from.id() == kNull) return true;
  if (from.IsNested()) {
    return from.id() == to.id() && std::ranges::equal(from.children(), to.children(), IsWidening,
                                                      &Field::type, &Field::type);
  }
  if (to.IsIntegral()) return from.IsIntegral() && from.id() < to.id();
  if (to.id() == kDouble) return from.id() == kFloat || (from.IsIntegral() && from.id() < kBigint);
  if (to.id() != kDecimal || (!from.IsIntegral() && from.id() != kDecimal)) return false;
  const Type digits = DecimalFor(from);
  return digits.scale() <= to.scale() &&
         digits.precision() - digits.scale() <= to.precision() - to.scale();
}

Sql TrinoClamped(const CallWriter& writer, const Sql& whole, TypeId type) {
  const std::int64_t most = type == kInt ? INT32_MAX : INT64_MAX;
  return writer.Fill(fmt::format("CASE WHEN is_nan(#0) THEN 0 WHEN #0 >= {0}E0 THEN {0} "
                                 "WHEN #0 <= {1}E0 THEN {1} ELSE CAST(#0 AS {2}) END",
                                 most, -most - 1, TypeSql(type, Dialect::kTrino)),
                     {whole});
}

// Trino's functions of time stop at milliseconds, so the fraction is read from the text.
Sql TrinoMicrosOf(const CallWriter& writer, const Sql& timestamp) {
  return writer.Fill(
      "date_diff('second', TIMESTAMP '1970-01-01', date_trunc('second', #0)) * 1000000 + "
      "CAST(substr(CAST(CAST(#0 AS timestamp(6)) AS varchar), -6) AS bigint)",
      {timestamp});
}

Sql TrinoTimestampAt(const CallWriter& writer, const Sql& micros) {
  return writer.Fill(
      "CAST(from_unixtime_nanos(CAST(#0 AS decimal(19,0)) * 1000) AT TIME ZONE 'UTC' AS "
      "timestamp(6))",
      {micros});
}

Result<Sql> WriteTrinoCast(const CallWriter& writer) {
  const Type& from = writer.TypeOf(0);
  const Type& to = writer.call.type;
  if (IsWidening(from, to)) {
    return to.IsNested() ? writer.Fill("CAST(#0 AS #t)") : writer.Retyped(writer.args[0]);
  }
  if (to.id() == kString) return AsText(writer);
  if (from.IsNumeric()) return FromNumber(writer);
  switch (from.id()) {
    case kString:
      return TrinoCastFromText(writer, writer.args[0]);
    case kBoolean:
      if (!to.IsNumeric()) return RefuseCast(writer);
      return writer.Fill("TRY_CAST(CAST(#0 AS integer) AS #t)");
    case kDate:
      return writer.Fill(to.id() == kTimestamp ? "CAST(#0 AS #t)" : "CAST(NULL AS #t)");
    case kTimestamp:
      return FromTimestamp(writer);
    case kArray:
      return ArrayAsArray(writer);
    default:
      return RefuseCast(writer);
  }
}

}  // namespace fireline::sql_print

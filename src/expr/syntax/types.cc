#include "expr/syntax/types.h"

#include <charconv>
#include <initializer_list>
#include <utility>

#include "core/decimal.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

using enum TypeId;

const std::initializer_list<std::pair<std::string_view, TypeId>> kTypeNames = {
    {"void", kNull},
    {"boolean", kBoolean},
    {"tinyint", kTinyint},
    {"byte", kTinyint},
    {"smallint", kSmallint},
    {"short", kSmallint},
    {"int", kInt},
    {"integer", kInt},
    {"bigint", kBigint},
    {"long", kBigint},
    {"decimal", kDecimal},
    {"dec", kDecimal},
    {"numeric", kDecimal},
    {"float", kFloat},
    {"real", kFloat},
    {"double", kDouble},
    {"string", kString},
    {"varchar", kString},
    {"char", kString},
    {"binary", kBinary},
    {"date", kDate},
    {"timestamp", kTimestamp},
    {"timestamp_ltz", kTimestamp},
    {"timestamp_ntz", kTimestamp},
    {"array", kArray},
    {"map", kMap},
    {"struct", kStruct},
};

Result<TypeId> TakeTypeName(TokenCursor& tokens) {
  if (tokens.Peek().kind != Token::Kind::kWord) return tokens.Expected("a type");
  const std::string word = AsciiLower(tokens.Take().text);
  std::vector<std::string_view> known;
  for (const auto& [name, id] : kTypeNames) {
    if (name == word) return id;
    known.push_back(name);
  }
  return EvaluationError("unknown type {}{}", Quoted(word), DidYouMean(word, known));
}

Result<int> TakeTypeSize(TokenCursor& tokens) {
  const std::string& text = tokens.Peek().text;
  int size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  if (tokens.Peek().kind != Token::Kind::kNumber || error != std::errc() || *end != '\0') {
    return tokens.Expected("a whole number");
  }
  tokens.Take();
  return size;
}

Result<Type> TakeDecimalParameters(TokenCursor& tokens) {
  if (!tokens.Accept("(")) return Type::Decimal(10, 0);
  const int precision = FIRELINE_TRY(TakeTypeSize(tokens));
  const int scale = tokens.Accept(",") ? FIRELINE_TRY(TakeTypeSize(tokens)) : 0;
  FIRELINE_TRY(tokens.Expect(")"));
  if (precision < 1 || precision > kMaxDecimalPrecision || scale > precision) {
    return EvaluationError(
        "decimal({},{}) needs a precision from 1 to {}, and a scale no greater than that",
        precision, scale, kMaxDecimalPrecision);
  }
  return Type::Decimal(precision, scale);
}

Result<Type> TakeChildTypes(TokenCursor& tokens, TypeId id, int nesting) {
  if (id == kStruct) {
    std::vector<Field> fields;
    do {
      std::string name = FIRELINE_TRY(tokens.TakeName());
      tokens.Accept(":");
      Type type = FIRELINE_TRY(TakeType(tokens, nesting));
      fields.push_back({std::move(name), std::move(type)});
    } while (tokens.Accept(","));
    return Type::Struct(std::move(fields));
  }
  Type first = FIRELINE_TRY(TakeType(tokens, nesting));
  if (id == kArray) return Type::Array(std::move(first));
  FIRELINE_TRY(tokens.Expect(","));
  Type second = FIRELINE_TRY(TakeType(tokens, nesting));
  return Type::Map(std::move(first), std::move(second));
}

}  // namespace

Result<Type> TakeType(TokenCursor& tokens, int nesting) {
  if (nesting > kMaxNesting) {
    return EvaluationError("the type nests more than {} levels deep", kMaxNesting);
  }
  const TypeId id = FIRELINE_TRY(TakeTypeName(tokens));
  if (id == kDecimal) return TakeDecimalParameters(tokens);
  if (id == kArray || id == kMap || id == kStruct) {
    FIRELINE_TRY(tokens.Expect("<"));
    Type nested = FIRELINE_TRY(TakeChildTypes(tokens, id, nesting + 1));
    FIRELINE_TRY(tokens.ExpectClosingAngle());
    return nested;
  }
  if (id == kString && tokens.Accept("(")) {  // Spark's casts ignore the length too.
    FIRELINE_TRY(TakeTypeSize(tokens));
    FIRELINE_TRY(tokens.Expect(")"));
  }
  return Type(id);
}

}  // namespace fireline

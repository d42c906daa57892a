#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace fireline {

/// Spark's types. Numbers are in order of widening, from `kTinyint` to `kDouble`.
enum class TypeId {
  kNull,  ///< Spark's `void`: no value but null.
  kBoolean,
  kTinyint,
  kSmallint,
  kInt,
  kBigint,
  kDecimal,
  kFloat,
  kDouble,
  kString,
  kBinary,
  kDate,           ///< Days since 1970-01-01.
  kTimestamp,      ///< Microseconds since 1970-01-01 00:00:00 UTC.
  kInterval,       ///< Microseconds.
  kMonthInterval,  ///< Months.
  kArray,
  kMap,
  kStruct,
};

struct Field;

/// An immutable type that is cheap to copy.
class Type {
 public:
  Type() = default;
  /// For the types without parameters.
  Type(TypeId id) : id_(id) {}

  static Type Decimal(int precision, int scale);
  static Type Array(Type element);
  static Type Map(Type key, Type value);
  static Type Struct(std::vector<Field> fields);

  [[nodiscard]] TypeId id() const { return id_; }
  [[nodiscard]] int precision() const { return precision_; }
  [[nodiscard]] int scale() const { return scale_; }
  /// An array's element, a map's key and value, or a struct's fields.
  [[nodiscard]] std::span<const Field> children() const;

  [[nodiscard]] bool IsIntegral() const { return Within(TypeId::kTinyint, TypeId::kBigint); }
  [[nodiscard]] bool IsFloating() const { return Within(TypeId::kFloat, TypeId::kDouble); }
  [[nodiscard]] bool IsNumeric() const { return Within(TypeId::kTinyint, TypeId::kDouble); }
  [[nodiscard]] bool IsTemporal() const { return Within(TypeId::kDate, TypeId::kTimestamp); }
  [[nodiscard]] bool IsNested() const { return Within(TypeId::kArray, TypeId::kStruct); }

  /// As Spark writes it: `bigint`, `decimal(12,2)`, `array<string>`.
  [[nodiscard]] std::string ToString() const;

  bool operator==(const Type& other) const;

 private:
  Type(TypeId id, std::vector<Field> children);
  [[nodiscard]] bool Within(TypeId first, TypeId last) const { return first <= id_ && id_ <= last; }

  TypeId id_ = TypeId::kNull;
  short precision_ = 0;
  short scale_ = 0;
  std::shared_ptr<const std::vector<Field>> children_;
};

struct Field {
  std::string name;
  Type type;

  bool operator==(const Field&) const = default;
};

}  // namespace fireline

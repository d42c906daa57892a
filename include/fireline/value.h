#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "fireline/type.h"

namespace fireline {

using Int128 = __int128;

/// One value with its type, so that integers, decimals and times stay exact.
class Value {
 public:
  /// A null of type `void`.
  Value() = default;

  static Value Null(Type type) { return {std::move(type), std::monostate{}}; }
  static Value Boolean(bool value) { return {TypeId::kBoolean, value}; }
  /// For the integral types, dates, timestamps and intervals.
  static Value Integer(std::int64_t value, Type type = TypeId::kBigint) {
    return {std::move(type), value};
  }
  static Value Double(double value, Type type = TypeId::kDouble) {
    return {std::move(type), value};
  }
  static Value Decimal(Int128 unscaled, Type type) { return {std::move(type), unscaled}; }
  /// For strings and binary.
  static Value String(std::string value, Type type = TypeId::kString) {
    return {std::move(type), std::move(value)};
  }
  /// An array's elements, a struct's fields, or a map's keys and values in turn.
  static Value Nested(std::vector<Value> items, Type type) {
    return {std::move(type), std::move(items)};
  }

  [[nodiscard]] const Type& type() const { return type_; }
  [[nodiscard]] bool is_null() const { return data_.index() == 0; }

  // Each of these needs a value that is not null, made by the matching factory.
  [[nodiscard]] bool boolean() const { return std::get<bool>(data_); }
  [[nodiscard]] std::int64_t integer() const { return std::get<std::int64_t>(data_); }
  [[nodiscard]] double floating() const { return std::get<double>(data_); }
  [[nodiscard]] Int128 unscaled() const { return std::get<Int128>(data_); }
  [[nodiscard]] const std::string& string() const { return std::get<std::string>(data_); }
  [[nodiscard]] const std::vector<Value>& items() const {
    return std::get<std::vector<Value>>(data_);
  }

  /// The nearest double to a number of any type.
  [[nodiscard]] double ToDouble() const;
  /// As Spark casts it to a string, in UTC. Binary is hexadecimal, and null is `null`.
  [[nodiscard]] std::string ToString() const;

  /// Spark's sort order: null first, NaN above every number and equal to itself, -0.0 equal
  /// to 0.0. Numbers of different types compare by value, and so do dates with timestamps.
  std::weak_ordering operator<=>(const Value& other) const;
  bool operator==(const Value& other) const { return (*this <=> other) == 0; }

 private:
  using Data = std::variant<std::monostate, bool, std::int64_t, double, Int128, std::string,
                            std::vector<Value>>;

  Value(Type type, Data data) : type_(std::move(type)), data_(std::move(data)) {}

  Type type_;
  Data data_;
};

}  // namespace fireline

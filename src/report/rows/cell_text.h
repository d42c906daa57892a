#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/value.h"

namespace fireline {

// The cells of a query's result, spelt as scq spells them. Each function appends, since they run
// for every cell of a result that may not fit in memory.

/// A value that is neither null nor nested, with no quotes. Binary is hexadecimal.
void AppendScalar(const Value& value, std::string& out);

/// Bytes that are not UTF-8 become U+FFFD.
void AppendJsonString(std::string_view text, std::string& out);

/// Writes the values of one type as JSON. Decimals, times, binary, NaN and the infinities are
/// strings, and structs and maps are objects.
class JsonEncoder {
 public:
  explicit JsonEncoder(const Type& type);

  void Append(const Value& value, std::string& out) const;
  /// For a struct's type. A repeated name gets a number, as in `id`, `id_1`, so no field is lost.
  void AppendObject(std::span<const Value> fields, std::string& out) const;
  /// For an array's type or a struct's.
  void AppendArray(std::span<const Value> items, std::string& out) const;
  /// A scalar as it is, and a nested value as JSON. Null is nothing.
  void AppendText(const Value& value, std::string& out) const;

  [[nodiscard]] const JsonEncoder& child(std::size_t index) const { return children_[index]; }

 private:
  void AppendMap(std::span<const Value> entries, std::string& out) const;

  TypeId id_;
  std::vector<JsonEncoder> children_;
  std::vector<std::string> keys_;  ///< Each with its quotes, its colon and any comma before it.
};

}  // namespace fireline

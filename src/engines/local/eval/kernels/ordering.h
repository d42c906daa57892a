#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>

#include "engines/local/column/column.h"

namespace fireline {

// Spark's order of stored values. For doubles NaN is the greatest and equal to itself, which is
// written without branches so that loops vectorise.

struct IsEqual {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::same_as<T, double>) {
      return (a == b) | (__builtin_isunordered(a, a) & __builtin_isunordered(b, b));
    } else {
      return a == b;
    }
  }
};

struct IsAtMost {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::same_as<T, double>) {
      return (a <= b) | __builtin_isunordered(b, b);
    } else {
      return a <= b;
    }
  }
};

struct IsBelow {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    return !IsAtMost{}(b, a);
  }
};

/// As `VisitStorage`, for a type that is not nested.
template <class Visitor>
decltype(auto) VisitScalarStorage(const Type& type, Visitor&& visitor) {
  return VisitStorage(type, [&]<class T>(std::type_identity<T>) {
    return visitor(
        std::type_identity<std::conditional_t<std::same_as<T, ItemRange>, std::uint8_t, T>>{});
  });
}

}  // namespace fireline

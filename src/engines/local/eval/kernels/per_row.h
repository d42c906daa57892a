#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "engines/local/column/text_arena.h"
#include "engines/local/eval/kernels/kernel.h"

// Makes kernels from functions of one row, which are not called where an argument is null.
//
// A function takes the storage types of its leading arguments, with `bool` for booleans. It
// returns a storage type, any integer, or a `std::string` to be copied; inside `std::optional`
// if the result may be null, and all that inside `Result` if it may fail.

namespace fireline {
namespace per_row {

template <class T>
struct Stored : std::conditional<std::integral<T> && sizeof(T) <= 8, std::int64_t, T> {};
template <>
struct Stored<bool> : std::type_identity<std::uint8_t> {};
template <>
struct Stored<std::string> : std::type_identity<std::string_view> {};
template <class T>
struct Stored<std::optional<T>> : Stored<T> {};
template <class T>
struct Stored<Result<T>> : Stored<T> {};

template <class T>
class Writer {
 public:
  explicit Writer(Column& column) : column_(column), values_(column.MutableValues<T>().data()) {}

  void Set(std::size_t row, T value) { values_[row] = value; }

  void Set(std::size_t row, const std::string& text) {
    if (!arena_) column_.text_owner = arena_ = std::make_shared<TextArena>();
    values_[row] = arena_->Copy(text);
  }

  template <class U>
  void Set(std::size_t row, const std::optional<U>& value) {
    if (value) return Set(row, *value);
    if (own_valid_ == nullptr) own_valid_ = column_.OwnValid().data();
    own_valid_[row] = 0;
    values_[row] = T{};
  }

 private:
  Column& column_;
  T* values_;
  std::uint8_t* own_valid_ = nullptr;
  std::shared_ptr<TextArena> arena_;
};

template <class Out, class Function, class... In>
Result<Column> Run(const KernelInput& input, const Function& function, Cells<In>... args) {
  using T = Stored<Out>::type;
  Column result = AllocateStrict(input);
  const std::shared_ptr<const std::uint8_t[]> has_args = result.valid;
  Writer<T> writer(result);
  const std::size_t rows = input.rows;
  for (std::size_t row = 0; row < rows; ++row) {
    if (has_args && has_args[row] == 0) {
      writer.Set(row, T{});
    } else if constexpr (requires(Out out) { out.error(); }) {
      Out value = function(args[row]...);
      if (!value) return std::unexpected(std::move(value).error());
      writer.Set(row, *value);
    } else {
      writer.Set(row, function(args[row]...));
    }
  }
  return result;
}

template <class StdFunction>
struct Shape;

template <class Out, class... In>
struct Shape<std::function<Out(In...)>> {
  using Pointer = Out (*)(In...);

  template <class Function>
  static Result<Column> Apply(const KernelInput& input, const Function& function) {
    return [&]<std::size_t... Arg>(std::index_sequence<Arg...>) {
      return Run<Out>(input, function, Cells<typename Stored<In>::type>(input[Arg])...);
    }(std::index_sequence_for<In...>{});
  }
};

template <class Function>
using ShapeOf = Shape<decltype(std::function(std::declval<Function>()))>;

}  // namespace per_row

/// Runs a function over a batch, inlined into the loop.
template <class Function>
Result<Column> MapRows(const KernelInput& input, const Function& function) {
  return per_row::ShapeOf<Function>::Apply(input, function);
}

template <class Function>
Kernel InlinedPerRow(Function function) {
  return [function = std::move(function)](const KernelInput& input) {
    return MapRows(input, function);
  };
}

/// As `InlinedPerRow`, but functions of one shape that capture nothing share one loop, which
/// costs a call a row and keeps the build short.
template <class Function>
Kernel PerRow(Function function) {
  using Pointer = per_row::ShapeOf<Function>::Pointer;
  if constexpr (std::convertible_to<Function, Pointer>) {
    return InlinedPerRow(static_cast<Pointer>(function));
  } else {
    return InlinedPerRow(std::move(function));
  }
}

}  // namespace fireline

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expr/binder.h"
#include "expr/expr.h"

namespace fireline {

/// A call whose arguments are bound, on its way to being bound itself.
struct PendingCall {
  std::string name;
  std::string_view written;  ///< The name that the user wrote, for messages.
  std::vector<ExprPtr> args;
  const BindContext& context;

  [[nodiscard]] const Type& TypeOf(std::size_t arg) const { return args[arg]->type; }
  [[nodiscard]] bool Is(std::size_t arg, TypeId id) const { return TypeOf(arg).id() == id; }
  /// The positions from `first` on, `step` apart.
  [[nodiscard]] std::vector<std::size_t> Positions(std::size_t first = 0,
                                                   std::size_t step = 1) const;

  /// If the argument is a column of parsed cells, reads it through the view that suits `wanted`.
  void ChooseView(std::size_t arg, const Type& wanted);
  /// Chooses the views of arguments that meet each other, as the operands of `=` do.
  void ChooseViews(std::span<const std::size_t> positions);
  /// Reads a column that is text only because of some bad cells as what the others are.
  void OverlookMisfits(std::size_t arg);

  /// Casts an argument, with no check.
  void Convert(std::size_t arg, const Type& type);
  /// Casts an argument if Spark would do so unasked.
  Status Coerce(std::size_t arg, const Type& type);
  /// Makes an argument a number. Text and null become doubles.
  Status CoerceToNumber(std::size_t arg);
  /// Casts arguments to their `WiderType`, and returns it.
  Result<Type> Unify(std::span<const std::size_t> positions);
  /// The text of an argument that must be a string literal, in lower case.
  [[nodiscard]] Result<std::string> Keyword(std::size_t arg) const;

  [[nodiscard]] std::unexpected<Error> Mismatch(std::size_t arg, std::string_view wanted) const;
  [[nodiscard]] std::unexpected<Error> Incompatible(std::size_t left, std::size_t right) const;

  /// The bound call.
  ExprPtr Returning(Type type);
  /// Binds, in the call's place, SQL in which `a`, `b`, `c` and so on stand for its arguments.
  [[nodiscard]] Result<ExprPtr> Rewrite(std::string_view sql) const;
};

/// `column 'price' (decimal(10,2))`, and the like for other bound expressions.
std::string Describe(const Expr& expr);

}  // namespace fireline

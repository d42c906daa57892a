#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/schema.h"
#include "fireline/value.h"

namespace fireline {

/// Limits that let every walk of a tree be a plain recursion.
inline constexpr std::size_t kMaxExprDepth = 2'000;
inline constexpr std::size_t kMaxExprSize = 2'000'000;

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

/// A node of an immutable expression tree. The parser makes an unbound tree; `Bind` gives every
/// node its type, turns names into columns, and writes out Spark's implicit casts.
struct Expr {
  enum class Kind {
    kLiteral,
    kName,    ///< Unbound only: `path`, a column and then fields of structs.
    kColumn,  ///< Bound only: `name`, `column` and `view`.
    /// `name` applied to `args`. Operators are calls too: `and`, `or`, `not`, `=`, `<=>`, `<`,
    /// `<=`, `>`, `>=`, `+`, `isnull`, `isnotnull`, `in` (the value, then the list), `rlike`,
    /// and `cast` and `try_cast` (to `type`).
    kCall,
  };

  Kind kind = Kind::kLiteral;
  Type type;
  Value literal;
  /// For an interval literal: whether it has no unit below days, so that a date plus it is a date.
  bool in_days = false;
  std::string name;
  std::vector<std::string> path;
  std::size_t column = 0;  ///< The index in the schema.
  CellView view = CellView::kTyped;
  /// For a typed view under a cast of the user's, who expects null for a cell that does not fit.
  bool forgives_misfits = false;
  std::vector<ExprPtr> args;
  bool bound = false;  ///< For a call: whether it came out of `Bind`.
  /// A call of a function that we do not know, or over one: its type is for the server to find.
  bool unchecked = false;
  std::size_t depth = 1;  ///< The levels of the tree that starts here.
  std::size_t size = 1;   ///< Its nodes, a shared one counted at each use.

  [[nodiscard]] bool IsCall(std::string_view function) const {
    return kind == Kind::kCall && name == function;
  }
};

ExprPtr Literal(Value value);
ExprPtr Name(std::vector<std::string> path);
/// A bound reference to one view of a column.
ExprPtr ColumnOf(const Schema& schema, std::size_t column, CellView view);
/// The view that has the column's own type.
ExprPtr NaturalView(const Schema& schema, std::size_t column);
/// What the reader knows of the cells, if the operand is a column of a text file that has a type.
const ParsedCells* ParsedCellsOf(const ExprPtr& operand, const Schema& schema);

/// An unbound call; `function` is in lower case.
ExprPtr Call(std::string function, std::vector<ExprPtr> args);
ExprPtr Cast(ExprPtr operand, Type type);
ExprPtr TryCast(ExprPtr operand, Type type);
/// A bound call, whose arguments already have the types that the function takes.
ExprPtr TypedCall(std::string function, std::vector<ExprPtr> args, Type type);
/// Joins one or more operands with `and` or `or`, in a tree of logarithmic depth.
ExprPtr Connect(std::string_view connective, std::span<const ExprPtr> operands);

/// Fails on a tree past `kMaxExprSize`. Forms that repeat an operand, such as `BETWEEN`, grow
/// exponentially when they nest.
Result<ExprPtr> WithinSizeLimit(ExprPtr expr);

/// Text that two trees share exactly when they are the same, literals' types and views included.
/// It is for finding repeats, not for people or servers. Empty for a null pointer.
std::string Fingerprint(const ExprPtr& expr);

/// The `kColumn` nodes of a bound tree, each column and view once, from left to right.
std::vector<ExprPtr> ColumnsOf(const ExprPtr& expr);

}  // namespace fireline

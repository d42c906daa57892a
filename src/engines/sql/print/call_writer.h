#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "engines/sql/session.h"
#include "expr/expr.h"

namespace fireline::sql_print {

/// How firmly a piece of SQL holds together beside an operator, from the most to the least.
enum class Binding {
  kAtom,  ///< A column, a literal or a keyword: cheap to repeat, and cannot fail.
  kTight,
  kOperator,
  kConnective,  ///< Has `AND` or `OR` at its top.
};

struct Sql {
  std::string text;
  Binding binding = Binding::kAtom;
  /// If not empty, plainer SQL for the same value, in a type that does as well in a comparison.
  std::string comparable;

  /// In brackets, if an operator could split it.
  [[nodiscard]] std::string AsOperand() const;
  [[nodiscard]] Sql ForComparison() const;
};

/// `a, b, c`. A form may use a list only once, and not inside `TRY`.
Sql CommaList(std::span<const Sql> items);
/// Joins with `AND` or `OR`.
Sql Connected(std::string_view connective, std::span<const Sql> items);

/// A call whose arguments are SQL already, and the means to spell it.
struct CallWriter {
  const Expr& call;
  std::vector<Sql> args;
  SessionSettings settings;

  /// Fills in a form, which never holds a user's text. `#0` to `#9` are the operands, `#t` is the
  /// call's type, `#s` the type of text, and `#v` and `#w` are names for a lambda to use.
  ///
  /// Brackets go where they are needed. A long operand that the form repeats is written once and
  /// named, so that nesting cannot multiply it. So is one that `TRY` could hide a failure of.
  [[nodiscard]] Sql Fill(std::string_view form, std::vector<Sql> operands) const;
  [[nodiscard]] Sql Fill(std::string_view form) const { return Fill(form, args); }
  /// `function(a, b, …)`
  [[nodiscard]] Sql Invoke(std::string_view function) const;
  /// The same, but a lone argument stands for itself, since Trino wants two.
  [[nodiscard]] Sql InvokeOnSeveral(std::string_view function) const;
  /// Casts to the call's type a value that fits it. A comparison leaves the cast out.
  [[nodiscard]] Sql Retyped(const Sql& value) const;

  /// A name for a lambda over the arguments, when its body is not one form.
  [[nodiscard]] Sql FreshName() const;
  [[nodiscard]] Sql Text(std::string_view text) const;
  /// A literal for a regular expression of Java's, in the server's own syntax.
  [[nodiscard]] Result<Sql> Pattern(std::string_view java_pattern) const;

  [[nodiscard]] bool OnSpark() const { return settings.dialect == Dialect::kSpark; }
  [[nodiscard]] const Type& TypeOf(std::size_t arg) const { return call.args[arg]->type; }
  /// The argument's value if it is a literal other than null, and otherwise a null pointer.
  [[nodiscard]] const Value* Constant(std::size_t arg) const;
  [[nodiscard]] std::optional<std::int64_t> ConstantInteger(std::size_t arg) const;
  /// Refuses the call unless the argument, which `role` names, is a string literal.
  [[nodiscard]] Result<std::string> ConstantText(std::size_t arg, std::string_view role) const;
  /// The second argument, or null where it is zero.
  [[nodiscard]] Sql Divisor() const;

  /// Refuses the call; `detail` follows the function's name.
  [[nodiscard]] std::unexpected<Error> Refuse(std::string_view detail = {}) const;
};

/// Whether the type, or one inside it, passes the test.
bool Holds(const Type& type, bool (*test)(const Type&));

}  // namespace fireline::sql_print

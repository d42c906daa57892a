#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "expr/typing/pending_call.h"

namespace fireline {

/// Finds the function and binds the call. `target` is the type that a cast casts to.
Result<ExprPtr> BindCall(PendingCall& call, const Type& target = {});

// A function is defined in one of four ways, which are tried in this order.

/// Another name for a function.
struct Alias {
  std::string_view name;
  std::string_view function;
};

/// A function, or a short form of one, defined in SQL over its arguments `a`, `b`, `c`.
struct Macro {
  std::string_view name;
  std::size_t arity;
  std::string_view sql;
};

/// A function whose types depend on those of its arguments.
struct TypingRule {
  std::string_view name;
  std::size_t min_arity;
  std::size_t max_arity;
  Result<ExprPtr> (*bind)(PendingCall&);
};

/// A function of fixed types.
struct Signature {
  std::string_view name;
  std::vector<Type> parameters;
  Type result;
};

inline constexpr std::size_t kAnyArity = SIZE_MAX;

std::span<const Alias> Aliases();
std::span<const Macro> Macros();
std::span<const Signature> Signatures();
std::span<const TypingRule> LogicRules();
std::span<const TypingRule> NumberRules();
std::span<const TypingRule> TimeRules();
std::span<const TypingRule> CollectionRules();

/// Binds `+`, `-`, `*` or `/` where an operand is a date, a timestamp or an interval.
Result<ExprPtr> BindTimeArithmetic(PendingCall& call);

}  // namespace fireline

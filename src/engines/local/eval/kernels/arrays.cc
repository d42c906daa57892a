#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "core/error.h"
#include "engines/local/eval/kernels/kernel.h"

// The functions that build arrays are rare in rules, so they work on copied values.

namespace fireline {
namespace {

using Items = std::vector<Value>;
/// Takes one row's arguments, and the type of the result.
using ValueFunction = Result<Value> (*)(const Items& args, const Type& type);

enum class NullArguments { kGiveNull, kArePassed };

Kernel PerValue(ValueFunction function, NullArguments nulls = NullArguments::kGiveNull) {
  return [=](const KernelInput& input) -> Result<Column> {
    Items results(input.rows);
    Items args;
    for (std::size_t row = 0; row < input.rows; ++row) {
      args.clear();
      for (const Column* arg : input.args) args.push_back(arg->At(RowIn(*arg, row)));
      if (nulls == NullArguments::kArePassed || std::ranges::none_of(args, &Value::is_null)) {
        results[row] = FIRELINE_TRY(function(args, input.type));
      }
    }
    return Column::FromValues(input.type, results);
  };
}

Result<Value> MakeArray(const Items& args, const Type& type) { return Value::Nested(args, type); }

Result<Value> MakeMap(const Items& args, const Type& type) {
  std::set<Value> keys;
  for (std::size_t i = 0; i < args.size(); i += 2) {
    if (args[i].is_null() || !keys.insert(args[i]).second) {
      return EvaluationError("the keys of a map must be distinct and not null");
    }
  }
  return Value::Nested(args, type);
}

Result<Value> ConcatArrays(const Items& arrays, const Type& type) {
  Items joined;
  for (const Value& array : arrays) {
    if (array.is_null()) return Value();
    joined.insert(joined.end(), array.items().begin(), array.items().end());
  }
  return Value::Nested(std::move(joined), type);
}

Value Filtered(const Value& array, const std::function<bool(const Value&)>& keep) {
  Items kept;
  for (const Value& item : array.items()) {
    if (keep(item)) kept.push_back(item);
  }
  return Value::Nested(std::move(kept), array.type());
}

std::set<Value> SetOf(const Value& array) { return {array.items().begin(), array.items().end()}; }

Result<Value> ArrayExcept(const Items& args, const Type&) {
  std::set<Value> seen = args.size() > 1 ? SetOf(args[1]) : std::set<Value>();
  return Filtered(args[0], [&](const Value& item) { return seen.insert(item).second; });
}

Result<Value> ArrayIntersect(const Items& args, const Type&) {
  std::set<Value> wanted = SetOf(args[1]);
  return Filtered(args[0], [&](const Value& item) { return wanted.erase(item) > 0; });
}

Result<Value> ArrayRemove(const Items& args, const Type&) {
  const Value unwanted = args.size() > 1 ? args[1] : Value();
  return Filtered(args[0], [&](const Value& item) { return item != unwanted; });
}

Result<Value> ArraysOverlap(const Items& args, const Type&) {
  const std::set<Value> left = SetOf(args[0]);
  const std::set<Value> right = SetOf(args[1]);
  if (std::ranges::any_of(
          left, [&](const Value& item) { return !item.is_null() && right.contains(item); })) {
    return Value::Boolean(true);
  }
  const bool unknown = !left.empty() && !right.empty() && (left.contains({}) || right.contains({}));
  return unknown ? Value() : Value::Boolean(false);
}

Items Sorted(const Value& array) {
  Items items = array.items();
  std::ranges::stable_sort(items, std::less());
  return items;
}

/// `sort_array` takes a direction, and null is its least value. `array_sort` puts nulls last.
Result<Value> SortArray(const Items& args, const Type& type) {
  Items items = Sorted(args[0]);
  if (args.size() == 1) {
    std::ranges::rotate(items, std::ranges::find_if_not(items, &Value::is_null));
  } else if (!args[1].boolean()) {
    std::ranges::reverse(items);
  }
  return Value::Nested(std::move(items), type);
}

template <class Better>
Result<Value> ArrayExtreme(const Items& args, const Type&) {
  Value best;
  for (const Value& item : args[0].items()) {
    if (!item.is_null() && (best.is_null() || Better{}(item, best))) best = item;
  }
  return best;
}

Result<Value> ReverseArray(const Items& args, const Type& type) {
  return Value::Nested({args[0].items().rbegin(), args[0].items().rend()}, type);
}

Result<Value> SliceArray(const Items& args, const Type& type) {
  const Items& items = args[0].items();
  const std::int64_t start = args[1].integer();
  const std::int64_t length = args[2].integer();
  if (start == 0 || length < 0) {
    return EvaluationError("'slice' needs a start other than 0, and a length of at least 0");
  }
  const std::int64_t first = start < 0 ? std::ssize(items) + start : start - 1;
  if (first < 0 || first >= std::ssize(items)) return Value::Nested({}, type);
  return Value::Nested(
      {items.begin() + first, items.begin() + std::min(first + length, std::ssize(items))}, type);
}

Result<Value> JoinArray(const Items& args, const Type&) {
  std::string joined;
  std::string_view separator;
  for (const Value& item : args[0].items()) {
    if (item.is_null() && args.size() < 3) continue;
    joined.append(std::exchange(separator, args[1].string()))
        .append((item.is_null() ? args[2] : item).string());
  }
  return Value::String(std::move(joined));
}

}  // namespace

void AddArrayKernels(KernelTable& table) {
  table.Add("array", PerValue(MakeArray, NullArguments::kArePassed));
  table.Add("map", PerValue(MakeMap, NullArguments::kArePassed));
  table.Add("array_concat", PerValue(ConcatArrays));
  table.Add("flatten", PerValue([](const Items& args, const Type& type) {
              return ConcatArrays(args[0].items(), type);
            }));
  table.Add("array_distinct", PerValue(ArrayExcept));
  table.Add("array_except", PerValue(ArrayExcept));
  table.Add("array_intersect", PerValue(ArrayIntersect));
  table.Add("array_compact", PerValue(ArrayRemove));
  table.Add("array_remove", PerValue(ArrayRemove));
  table.Add("arrays_overlap", PerValue(ArraysOverlap));
  table.Add("array_sort", PerValue(SortArray));
  table.Add("sort_array", PerValue(SortArray));
  table.Add("array_min", PerValue(ArrayExtreme<std::less<>>));
  table.Add("array_max", PerValue(ArrayExtreme<std::greater<>>));
  table.Add("array_reverse", PerValue(ReverseArray));
  table.Add("slice", PerValue(SliceArray));
  table.Add("array_join", PerValue(JoinArray));
}

}  // namespace fireline

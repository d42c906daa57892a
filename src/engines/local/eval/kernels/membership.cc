#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <utility>

#include "core/floating.h"
#include "engines/local/eval/kernels/kernel.h"
#include "engines/local/eval/kernels/ordering.h"

namespace fireline {
namespace {

/// An open-addressed set that is at most a quarter full, so most lookups take one probe.
template <class T>
class ConstantSet {
 public:
  explicit ConstantSet(std::size_t capacity)
      : slots_(std::bit_ceil((capacity + 1) * 4)), shift_(64 - std::countr_zero(slots_.size())) {}

  void Insert(T value) { slots_[Find(value)] = {value, true}; }
  [[nodiscard]] bool Contains(T value) const { return slots_[Find(value)].used; }

 private:
  struct Slot {
    T value{};
    bool used = false;
  };

  static std::uint64_t Bits(T value) {
    if constexpr (std::same_as<T, std::string_view>) {
      return std::hash<std::string_view>{}(value);
    } else if constexpr (std::same_as<T, double>) {
      return std::bit_cast<std::uint64_t>(Canonical(value));
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  [[nodiscard]] std::size_t Find(T value) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    std::size_t slot = (Bits(value) * kGoldenRatio) >> shift_;
    while (slots_[slot].used && !IsEqual{}(slots_[slot].value, value)) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  std::vector<Slot> slots_;
  int shift_;
};

/// Compares the value with the items that are not in a set. A row that finds nothing is null
/// if its list holds a null.
template <class Equal>
void SearchOtherItems(const KernelInput& input, Column& result, const Equal& equal) {
  if (input.args.size() == 1) return;
  const std::span<std::uint8_t> found = result.MutableValues<std::uint8_t>();
  const std::span<std::uint8_t> valid = result.OwnValid();
  for (std::size_t row = 0; row < input.rows; ++row) {
    if (valid[row] == 0) continue;
    bool saw_null = false;
    for (const Column* item : input.args.subspan(1)) {
      if (found[row] != 0) break;
      const bool is_null = !item->IsValid(RowIn(*item, row));
      saw_null = saw_null || is_null;
      found[row] = !is_null && equal(*item, row);
    }
    valid[row] = found[row] != 0 || !saw_null;
  }
}

Column AllocateFound(const KernelInput& input) {
  return AllocateStrict({input.type, input.rows, input.args.first(1)});
}

template <class T>
Kernel ScalarMembership(CallSite& site) {
  auto set = std::make_shared<ConstantSet<T>>(site.args.size());
  std::vector<CallSite::Argument> kept = {site.args[0]};
  for (const CallSite::Argument& item : std::span(site.args).subspan(1)) {
    if (item.constant != nullptr && item.constant->IsValid(0)) {
      set->Insert(item.constant->Values<T>()[0]);
    } else {
      kept.push_back(item);
    }
  }
  site.args = std::move(kept);
  return [set](const KernelInput& input) -> Result<Column> {
    Column result = AllocateFound(input);
    const std::span<std::uint8_t> found = result.MutableValues<std::uint8_t>();
    const Cells<T> values(input[0]);
    for (std::size_t row = 0; row < found.size(); ++row) found[row] = set->Contains(values[row]);
    SearchOtherItems(input, result, [&](const Column& item, std::size_t row) {
      return IsEqual{}(values[row], Cells<T>(item)[row]);
    });
    return result;
  };
}

Result<Column> NestedMembership(const KernelInput& input) {
  Column result = AllocateFound(input);
  std::ranges::fill(result.MutableValues<std::uint8_t>(), 0);
  SearchOtherItems(input, result, [&](const Column& item, std::size_t row) {
    return input[0].At(RowIn(input[0], row)) == item.At(RowIn(item, row));
  });
  return result;
}

}  // namespace

void AddMembershipKernel(KernelTable& table) {
  table.AddFactory("in", [](CallSite& site) -> Result<Kernel> {
    const Type type = site.args[0].type;
    if (type.IsNested()) return NestedMembership;
    return VisitScalarStorage(
        type, [&]<class T>(std::type_identity<T>) { return ScalarMembership<T>(site); });
  });
}

}  // namespace fireline

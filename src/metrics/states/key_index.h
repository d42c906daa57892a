#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace fireline {

/// Stands for the values of a row's key columns: exactly for one column of fixed width, and
/// otherwise as a 128-bit hash. The bits of `low` are well mixed.
struct Key {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Key&) const = default;
};

/// Numbers keys 0, 1, 2… in order of first sight.
class KeyIndex {
 public:
  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] std::span<const Key> keys() const { return keys_; }

  /// The key's number, which is the old `size()` if the key is new.
  std::uint32_t Insert(Key key) {
    if (keys_.size() * 2 >= slots_.size()) Reserve(keys_.size() * 2);
    std::uint32_t& slot = slots_[SlotOf(key)];
    if (slot == kFree) {
      slot = static_cast<std::uint32_t>(keys_.size());
      keys_.push_back(key);
    }
    return slot;
  }

  [[nodiscard]] std::optional<std::uint32_t> Find(Key key) const {
    if (keys_.empty()) return std::nullopt;
    const std::uint32_t slot = slots_[SlotOf(key)];
    return slot == kFree ? std::nullopt : std::optional(slot);
  }

  /// Makes room for at least this many keys.
  void Reserve(std::size_t keys) {
    slots_.assign(std::bit_ceil(std::max<std::size_t>({keys, size(), 4}) * 2), kFree);
    for (std::uint32_t i = 0; i < keys_.size(); ++i) slots_[SlotOf(keys_[i])] = i;
  }

  /// Forgets every key, and makes room for this many.
  void Reset(std::size_t keys) {
    keys_.clear();
    Reserve(keys);
  }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;

  [[nodiscard]] std::size_t SlotOf(Key key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = key.low & mask;
    while (slots_[slot] != kFree && keys_[slots_[slot]] != key) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<Key> keys_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace fireline

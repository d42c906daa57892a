#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace fireline {

/// Where states put what memory has no room for. Thread-safe.
class Overflow {
 public:
  /// Thrown by `Write` and `Read`. Like `std::bad_alloc`, it ends the whole scan.
  struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  virtual ~Overflow() = default;

  /// The bytes that states may hold between them.
  [[nodiscard]] virtual std::size_t room() const = 0;
  /// Counts bytes as held, unless there is no room for them.
  virtual bool Claim(std::size_t bytes) = 0;
  virtual void Release(std::size_t bytes) = 0;

  /// Gives the place to read them from.
  virtual std::int64_t Write(std::span<const std::byte> bytes) = 0;
  virtual void Read(std::int64_t place, std::span<std::byte> bytes) const = 0;
};

/// An immutable array of numbers, in memory while there is room and otherwise in the overflow.
template <class T>
class KeptArray {
 public:
  /// Without an overflow it stays in memory, as does one too small to be worth a write.
  KeptArray(std::vector<T> items, std::shared_ptr<Overflow> overflow)
      : size_(items.size()), overflow_(size_ < kLeastWritten ? nullptr : std::move(overflow)) {
    if (!overflow_ || overflow_->Claim(size_ * sizeof(T))) {
      items_ = std::move(items);
    } else {
      place_ = overflow_->Write(std::as_bytes(std::span(items)));
    }
  }
  KeptArray(const KeptArray&) = delete;
  KeptArray& operator=(const KeptArray&) = delete;
  ~KeptArray() {
    if (overflow_) overflow_->Release(items_.size() * sizeof(T));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_in_memory() const { return items_.size() == size_; }

  /// Some of the items, in place or else in `buffer`. An empty array gives none.
  std::span<const T> Slice(std::size_t begin, std::size_t end, std::vector<T>& buffer) const {
    if (size_ == 0) return {};
    if (is_in_memory()) return std::span(items_).subspan(begin, end - begin);
    buffer.resize(end - begin);
    overflow_->Read(place_ + static_cast<std::int64_t>(begin * sizeof(T)),
                    std::as_writable_bytes(std::span(buffer)));
    return buffer;
  }

  [[nodiscard]] T At(std::size_t index) const {
    std::vector<T> buffer;
    return Slice(index, index + 1, buffer)[0];
  }

  [[nodiscard]] std::vector<T> Copy() const {
    std::vector<T> buffer;
    return {std::from_range, Slice(0, size_, buffer)};
  }

 private:
  static constexpr std::size_t kLeastWritten = 2048;

  std::size_t size_;
  std::shared_ptr<Overflow> overflow_;
  std::vector<T> items_;
  std::int64_t place_ = 0;
};

}  // namespace fireline

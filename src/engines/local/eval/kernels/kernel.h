#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "engines/local/column/column.h"
#include "fireline/error.h"

namespace fireline {

/// The arguments of one call for one batch. Each is flat, and has `rows` rows or, if it is a
/// constant, the one row that stands for all.
struct KernelInput {
  const Type& type;  ///< Of the result.
  std::size_t rows;
  std::span<const Column* const> args;
  std::stop_token stop;  ///< For a kernel that may be slow on one batch.

  const Column& operator[](std::size_t arg) const { return *args[arg]; }
};

/// Computes a flat column, whose text may point into the arguments'. Called from many threads.
using Kernel = std::function<Result<Column>(const KernelInput&)>;

/// A call that is being compiled.
struct CallSite {
  struct Argument {
    std::size_t slot;
    Type type;
    const Column* constant;  ///< Null unless the value is known already.
  };

  std::string_view name;
  Type type;
  /// A kernel that has absorbed some constants may remove them.
  std::vector<Argument> args;
};

using KernelFactory = std::function<Result<Kernel>(CallSite&)>;

/// The kernels of the functions that a bound tree can call.
class KernelTable {
 public:
  static const KernelTable& Instance();

  [[nodiscard]] Result<Kernel> Make(CallSite& site) const;

  void Add(std::string_view name, Kernel kernel);
  /// For a function whose kernel depends on types or constants.
  void AddFactory(std::string_view name, KernelFactory factory);
  /// For a function with a pattern or a keyword among its arguments, which `compile` prepares
  /// once if it is a constant, and otherwise as it changes from row to row.
  void AddWithPattern(std::string_view name, std::size_t pattern_arg,
                      Result<Kernel> (*compile)(std::string_view pattern));

 private:
  std::map<std::string_view, KernelFactory> factories_;
};

void AddArithmeticKernels(KernelTable& table);
void AddArrayKernels(KernelTable& table);
void AddCastKernels(KernelTable& table);
void AddCellCheckKernels(KernelTable& table);
void AddComparisonKernels(KernelTable& table);
void AddLogicKernels(KernelTable& table);
void AddMathKernels(KernelTable& table);
void AddMembershipKernel(KernelTable& table);
void AddNestedKernels(KernelTable& table);
void AddPatternKernels(KernelTable& table);
void AddRoundingKernels(KernelTable& table);
void AddTextKernels(KernelTable& table);
void AddTextSearchKernels(KernelTable& table);
void AddTimeKernels(KernelTable& table);

/// Reads an argument by row, whether or not it is a constant.
template <class T>
class Cells {
 public:
  explicit Cells(const Column& column)
      : values_(column.Values<T>().data()),
        valid_(column.valid.get()),
        row_mask_(column.rows == 1 ? 0 : SIZE_MAX) {}

  T operator[](std::size_t row) const { return values_[row & row_mask_]; }
  [[nodiscard]] bool IsValid(std::size_t row) const {
    return valid_ == nullptr || valid_[row & row_mask_] != 0;
  }

 private:
  const T* values_;
  const std::uint8_t* valid_;
  std::size_t row_mask_;
};

/// Where an argument, which may be a constant, holds a row.
inline std::uint32_t RowIn(const Column& arg, std::size_t row) {
  return arg.rows == 1 ? 0 : static_cast<std::uint32_t>(row);
}

/// An argument with a row of its own for each of `rows`.
Column Expanded(const Column& arg, std::size_t rows);

/// A result whose values are not yet set, and which is null wherever an argument is. It may
/// share `valid` with an argument: call `OwnValid` before changing that.
Column AllocateStrict(const KernelInput& input);

}  // namespace fireline

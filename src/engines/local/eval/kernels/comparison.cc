#include <array>

#include "engines/local/eval/kernels/kernel.h"
#include "engines/local/eval/kernels/ordering.h"

namespace fireline {
namespace {

template <class T, class Test>
void CompareRows(const Column& left, const Column& right, std::span<std::uint8_t> results) {
  const T* a = left.Values<T>().data();
  const T* b = right.Values<T>().data();
  std::uint8_t* __restrict out = results.data();
  const std::size_t rows = results.size();
  if (right.rows != rows) {
    const T constant = *b;
    for (std::size_t row = 0; row < rows; ++row) out[row] = Test{}(a[row], constant);
  } else if (left.rows != rows) {
    const T constant = *a;
    for (std::size_t row = 0; row < rows; ++row) out[row] = Test{}(constant, b[row]);
  } else {
    for (std::size_t row = 0; row < rows; ++row) out[row] = Test{}(a[row], b[row]);
  }
}

template <class Test>
Result<Column> Compare(const KernelInput& input) {
  Column result = AllocateStrict(input);
  const std::span<std::uint8_t> out = result.MutableValues<std::uint8_t>();
  if (input[0].type.IsNested()) {
    for (std::size_t row = 0; row < input.rows; ++row) {
      out[row] = Test{}(input[0].At(RowIn(input[0], row)), input[1].At(RowIn(input[1], row)));
    }
    return result;
  }
  VisitScalarStorage(input[0].type, [&]<class T>(std::type_identity<T>) {
    CompareRows<T, Test>(input[0], input[1], out);
  });
  return result;
}

template <class Test>
Result<Column> CompareSwapped(const KernelInput& input) {
  const std::array swapped = {input.args[1], input.args[0]};
  return Compare<Test>({input.type, input.rows, swapped});
}

Result<Column> CompareNullSafe(const KernelInput& input) {
  Column result = *Compare<IsEqual>(input);
  if (!result.valid) return result;
  const std::span<std::uint8_t> out = result.MutableValues<std::uint8_t>();
  for (std::size_t row = 0; row < input.rows; ++row) {
    if (result.IsValid(row)) continue;
    out[row] = input[0].IsValid(RowIn(input[0], row)) == input[1].IsValid(RowIn(input[1], row));
  }
  result.valid = nullptr;
  return result;
}

}  // namespace

void AddComparisonKernels(KernelTable& table) {
  table.Add("=", Compare<IsEqual>);
  table.Add("<", Compare<IsBelow>);
  table.Add("<=", Compare<IsAtMost>);
  table.Add(">", CompareSwapped<IsBelow>);
  table.Add(">=", CompareSwapped<IsAtMost>);
  table.Add("<=>", CompareNullSafe);
}

}  // namespace fireline

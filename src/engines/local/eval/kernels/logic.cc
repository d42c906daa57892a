#include <algorithm>

#include "engines/local/eval/kernels/kernel.h"
#include "engines/local/eval/kernels/ordering.h"

namespace fireline {
namespace {

/// Sets each byte of `out` to that of `in`, inverted if `flip` is 1.
void CopyFlipped(const std::uint8_t* in, std::uint8_t flip, std::span<std::uint8_t> out) {
  std::ranges::transform(std::span(in, out.size()), out.begin(),
                         [flip](std::uint8_t bit) { return bit ^ flip; });
}

/// AND if `Decisive` is 0, and OR if it is 1: one such operand settles a row, nulls or not.
template <std::uint8_t Decisive>
Result<Column> Connective(const KernelInput& input) {
  const std::size_t rows = input.rows;
  Column result = AllocateStrict(input);
  std::uint8_t* __restrict settled = result.MutableValues<std::uint8_t>().data();
  std::fill_n(settled, rows, 0);
  for (const Column* arg : input.args) {
    const Column operand = Expanded(*arg, rows);
    const std::uint8_t* values = operand.Values<std::uint8_t>().data();
    if (const std::uint8_t* valid = operand.valid.get()) {
      for (std::size_t row = 0; row < rows; ++row)
        settled[row] |= valid[row] & (values[row] == Decisive);
    } else {
      for (std::size_t row = 0; row < rows; ++row) settled[row] |= values[row] == Decisive;
    }
  }
  if (result.valid) {
    std::uint8_t* valid = result.OwnValid().data();
    for (std::size_t row = 0; row < rows; ++row) valid[row] |= settled[row];
  }
  if constexpr (Decisive == 0) {
    for (std::size_t row = 0; row < rows; ++row) settled[row] ^= 1;
  }
  return result;
}

Result<Column> Not(const KernelInput& input) {
  Column result = AllocateStrict(input);
  CopyFlipped(input[0].Values<std::uint8_t>().data(), 1, result.MutableValues<std::uint8_t>());
  return result;
}

template <bool WantsNull>
Result<Column> TestForNull(const KernelInput& input) {
  Column result = Column::Allocate(input.type, input.rows);
  if (input[0].valid) {
    CopyFlipped(input[0].valid.get(), WantsNull, result.MutableValues<std::uint8_t>());
  } else {
    std::ranges::fill(result.MutableValues<std::uint8_t>(), !WantsNull);
  }
  return result;
}

/// Takes each row from the argument that `choices` names for it.
Column Choose(const KernelInput& input, std::span<const std::uint32_t> choices) {
  if (input.type.IsNested()) {
    std::vector<Value> values;
    for (const std::uint32_t arg : choices)
      values.push_back(input[arg].At(RowIn(input[arg], values.size())));
    return Column::FromValues(input.type, values);
  }
  Column result = Column::Allocate(input.type, input.rows);
  const std::span<std::uint8_t> valid = result.AllocateValid();
  VisitScalarStorage(input.type, [&]<class T>(std::type_identity<T>) {
    const std::span<T> out = result.MutableValues<T>();
    for (std::size_t row = 0; row < out.size(); ++row) {
      const Cells<T> chosen(input[choices[row]]);
      out[row] = chosen[row];
      valid[row] = chosen.IsValid(row);
    }
  });
  if (!std::ranges::contains(valid, 0)) result.valid = nullptr;
  return result;
}

// The next two go from the last argument to the first, so that the earliest to apply wins.

Result<Column> Coalesce(const KernelInput& input) {
  if (!input[0].valid) return Expanded(input[0], input.rows);
  std::vector<std::uint32_t> choices(input.rows, input.args.size() - 1);
  for (std::size_t arg = input.args.size() - 1; arg-- > 0;) {
    const Cells<std::uint8_t> cells(input[arg]);
    for (std::size_t row = 0; row < choices.size(); ++row) {
      choices[row] = cells.IsValid(row) ? arg : choices[row];
    }
  }
  return Choose(input, choices);
}

Result<Column> Case(const KernelInput& input) {
  std::vector<std::uint32_t> choices(input.rows, input.args.size() - 1);
  for (std::size_t branch = input.args.size() / 2; branch-- > 0;) {
    const Cells<std::uint8_t> holds(input[2 * branch]);
    for (std::size_t row = 0; row < choices.size(); ++row) {
      choices[row] = holds.IsValid(row) && holds[row] != 0 ? (2 * branch) + 1 : choices[row];
    }
  }
  return Choose(input, choices);
}

/// `read` gives an argument's value in a row.
template <class Read>
Column ChooseExtreme(const KernelInput& input, bool greatest, const Read& read) {
  std::vector<std::uint32_t> choices(input.rows, 0);
  for (std::size_t arg = 1; arg < input.args.size(); ++arg) {
    const Column& rival = input[arg];
    for (std::size_t row = 0; row < input.rows; ++row) {
      const Column& best = input[choices[row]];
      if (!rival.IsValid(RowIn(rival, row))) continue;
      if (!best.IsValid(RowIn(best, row)) ||
          IsBelow{}(read(greatest ? best : rival, row), read(greatest ? rival : best, row))) {
        choices[row] = arg;
      }
    }
  }
  return Choose(input, choices);
}

Column Extreme(const KernelInput& input, bool greatest) {
  if (input.type.IsNested()) {
    return ChooseExtreme(input, greatest, [](const Column& arg, std::size_t row) {
      return arg.At(RowIn(arg, row));
    });
  }
  return VisitScalarStorage(input.type, [&]<class T>(std::type_identity<T>) {
    return ChooseExtreme(input, greatest,
                         [](const Column& arg, std::size_t row) { return Cells<T>(arg)[row]; });
  });
}

}  // namespace

void AddLogicKernels(KernelTable& table) {
  table.Add("and", Connective<0>);
  table.Add("or", Connective<1>);
  table.Add("not", Not);
  table.Add("isnull", TestForNull<true>);
  table.Add("isnotnull", TestForNull<false>);
  table.Add("coalesce", Coalesce);
  table.Add("if", Case);
  table.Add("case", Case);
  table.Add("least", [](const KernelInput& input) { return Extreme(input, false); });
  table.Add("greatest", [](const KernelInput& input) { return Extreme(input, true); });
}

}  // namespace fireline

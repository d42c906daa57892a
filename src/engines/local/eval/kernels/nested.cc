#include <algorithm>
#include <array>

#include "core/error.h"
#include "engines/local/eval/kernels/ordering.h"
#include "engines/local/eval/kernels/per_row.h"

// Reads arrays, maps and structs in place. The functions that build new arrays are in arrays.cc.

namespace fireline {
namespace {

using std::int64_t;

Result<Kernel> FieldKernel(CallSite& site) {
  const Type& owner = site.args[0].type;
  const bool in_array = owner.id() == TypeId::kArray;
  const std::span<const Field> fields = (in_array ? owner.children()[0].type : owner).children();
  const std::string_view name = site.args[1].constant->Values<std::string_view>()[0];
  const std::size_t field = std::ranges::find(fields, name, &Field::name) - fields.begin();
  return [=](const KernelInput& input) {
    if (!in_array) return input[0].children[field];
    Column result = input[0];
    result.type = input.type;
    result.children = {input[0].children[0].children[field]};
    return result;
  };
}

template <std::size_t Side>
Result<Column> MapSide(const KernelInput& input) {
  Column result = input[0];
  result.type = input.type;
  result.children = {input[0].children[Side]};
  return result;
}

Result<Column> MakeStruct(const KernelInput& input) {
  Column result = Column::Allocate(input.type, input.rows);
  std::ranges::fill(result.MutableValues<std::uint8_t>(), 0);
  for (const Column* arg : input.args) result.children.push_back(Expanded(*arg, input.rows));
  return result;
}

/// With ANSI off, the size of null is -1.
Result<Column> CollectionSize(const KernelInput& input) {
  Column result = Column::Allocate(input.type, input.rows);
  const Cells<ItemRange> ranges(input[0]);
  for (std::size_t row = 0; row < input.rows; ++row) {
    result.MutableValues<int64_t>()[row] = ranges.IsValid(row) ? int64_t{ranges[row].size} : -1;
  }
  return result;
}

/// For each row, the position from 1 of the second argument among the elements or keys of the
/// first, or 0.
Result<Column> FindItem(const KernelInput& input) {
  const Column& items = input[0].children[0];
  const Column& wanted = input[1];
  Column result = AllocateStrict({TypeId::kBigint, input.rows, input.args});
  const auto search = [&](const auto& equal) {
    const Cells<ItemRange> ranges(input[0]);
    for (std::size_t row = 0; row < input.rows; ++row) {
      const ItemRange range = result.IsValid(row) ? ranges[row] : ItemRange{};
      std::uint32_t i = 0;
      while (i < range.size && !(items.IsValid(range.begin + i) && equal(range.begin + i, row)))
        ++i;
      result.MutableValues<int64_t>()[row] = i < range.size ? i + 1 : 0;
    }
  };
  if (items.type.IsNested()) {
    search([&](std::size_t item, std::size_t row) {
      return items.At(item) == wanted.At(RowIn(wanted, row));
    });
    return result;
  }
  VisitScalarStorage(items.type, [&]<class T>(std::type_identity<T>) {
    search([&](std::size_t item, std::size_t row) {
      return IsEqual{}(items.Values<T>()[item], Cells<T>(wanted)[row]);
    });
  });
  return result;
}

/// An array that holds a null might hold anything.
Result<Column> ArrayContains(const KernelInput& input) {
  const Column positions = FIRELINE_TRY(FindItem(input));
  const std::array args = {input.args[0], &positions};
  const std::uint8_t* valid = input[0].children[0].valid.get();
  return MapRows({input.type, input.rows, args},
                 [&](ItemRange range, int64_t position) -> std::optional<bool> {
                   const bool unknown =
                       position == 0 && valid != nullptr &&
                       std::ranges::contains(std::span(valid + range.begin, range.size), 0);
                   return unknown ? std::nullopt : std::optional(position > 0);
                 });
}

/// An array's elements or a map's values, by an index that `to_offset` counts from 0.
template <class ToOffset>
Column ItemsAt(const Column& collections, const Column& indexes, std::size_t rows,
               const ToOffset& to_offset) {
  const Column& items = collections.children.back();
  if (items.rows == 0) return Column::Nulls(items.type, rows);
  const Cells<ItemRange> ranges(collections);
  const Cells<int64_t> wanted(indexes);
  std::vector<std::uint32_t> selected(rows);
  std::vector<std::uint8_t> found(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const int64_t offset = to_offset(wanted[row], ranges[row].size);
    found[row] =
        ranges.IsValid(row) && wanted.IsValid(row) && offset >= 0 && offset < ranges[row].size;
    selected[row] = found[row] != 0 ? ranges[row].begin + offset : 0;
  }
  Column result = items.Take(selected);
  result.KeepOnly(found);
  return result;
}

Result<Column> ElementAt(const KernelInput& input) {
  const bool is_map = input[0].type.id() == TypeId::kMap;
  const Column positions = is_map ? FIRELINE_TRY(FindItem(input)) : input[1];
  for (std::size_t row = 0; !is_map && row < positions.rows; ++row) {
    if (positions.IsValid(row) && positions.Values<int64_t>()[row] == 0) {
      return EvaluationError("'element_at' counts elements from 1, or back from -1");
    }
  }
  return ItemsAt(input[0], positions, input.rows, [](int64_t position, int64_t size) {
    return position < 0 ? size + position : position - 1;
  });
}

}  // namespace

void AddNestedKernels(KernelTable& table) {
  table.AddFactory(".", FieldKernel);
  table.Add("struct", MakeStruct);
  table.Add("map_keys", MapSide<0>);
  table.Add("map_values", MapSide<1>);
  table.Add("size", CollectionSize);
  table.Add("array_position", FindItem);
  table.Add("array_contains", ArrayContains);
  table.Add("element_at", ElementAt);
  table.Add("get", [](const KernelInput& input) {
    return ItemsAt(input[0], input[1], input.rows, [](int64_t index, int64_t) { return index; });
  });
}

}  // namespace fireline

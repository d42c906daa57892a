#include "engines/local/column/column.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "engines/local/column/text_arena.h"

namespace fireline {
namespace {

template <class T>
std::shared_ptr<T[]> Uninitialised(std::size_t count) {
  // As bytes, since an array of string views would be cleared one by one.
  struct alignas(Int128) Block {
    std::byte bytes[sizeof(Int128)];
  };
  const std::size_t blocks = ((count * sizeof(T)) / sizeof(Block)) + 1;
  return std::reinterpret_pointer_cast<T[]>(std::make_shared_for_overwrite<Block[]>(blocks));
}

template <class T>
std::shared_ptr<T[]> Gather(const T* values, std::span<const std::uint32_t> rows) {
  std::shared_ptr<T[]> gathered = Uninitialised<T>(rows.size());
  T* out = gathered.get();
  for (const std::uint32_t row : rows) *out++ = values[row];
  return gathered;
}

/// Makes the children of a column of arrays, maps or structs.
void FillChildren(Column& column, std::span<const Value> values) {
  const std::span<const Field> fields = column.type.children();
  std::vector<std::vector<Value>> items(fields.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    const std::size_t begin = items.empty() ? 0 : items[0].size();
    if (!values[row].is_null()) {
      const std::vector<Value>& own = values[row].items();
      for (std::size_t i = 0; i < own.size(); ++i) items[i % fields.size()].push_back(own[i]);
    } else if (column.type.id() == TypeId::kStruct) {
      for (std::vector<Value>& field : items) field.emplace_back();
    }
    if (column.type.id() != TypeId::kStruct) {
      column.MutableValues<ItemRange>()[row] = {
          static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(items[0].size() - begin)};
    }
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    column.children.push_back(Column::FromValues(fields[i].type, items[i]));
  }
}

template <class T>
T StoredForm(const Value& value, TextArena& arena) {
  if (value.is_null() || value.type().IsNested()) return T{};
  if constexpr (std::is_same_v<T, std::uint8_t>) return value.boolean();
  if constexpr (std::is_same_v<T, std::int64_t>) return value.integer();
  if constexpr (std::is_same_v<T, double>) return value.floating();
  if constexpr (std::is_same_v<T, Int128>) return value.unscaled();
  if constexpr (std::is_same_v<T, std::string_view>) return arena.Copy(value.string());
  return T{};
}

Value NestedAt(const Column& column, std::size_t row) {
  const ItemRange range = column.ItemsOf(row);
  std::vector<Value> items;
  for (std::size_t item = range.begin; item < range.begin + range.size; ++item) {
    for (const Column& child : column.children) items.push_back(child.At(item));
  }
  return Value::Nested(std::move(items), column.type);
}

}  // namespace

Storage StorageOf(const Type& type) {
  switch (type.id()) {
    case TypeId::kNull:
    case TypeId::kBoolean:
    case TypeId::kStruct:
      return Storage::kByte;
    case TypeId::kFloat:
    case TypeId::kDouble:
      return Storage::kDouble;
    case TypeId::kDecimal:
      return Storage::kDecimal;
    case TypeId::kString:
    case TypeId::kBinary:
      return Storage::kText;
    case TypeId::kArray:
    case TypeId::kMap:
      return Storage::kRange;
    default:
      return Storage::kInteger;
  }
}

Column Column::Allocate(Type type, std::size_t rows) {
  const std::size_t width =
      VisitStorage(type, []<class T>(std::type_identity<T>) { return sizeof(T); });
  return {.type = std::move(type), .rows = rows, .data = Uninitialised<std::byte>(rows * width)};
}

Column Column::AllocateCodes(std::shared_ptr<const Column> entries, std::size_t rows) {
  Column column{.type = entries->type, .rows = rows, .data = Uninitialised<std::uint32_t>(rows)};
  column.dictionary = std::move(entries);
  return column;
}

Column Column::FromValues(const Type& type, std::span<const Value> values) {
  Column column = Allocate(type, values.size());
  const auto arena = std::make_shared<TextArena>();
  VisitStorage(type, [&]<class T>(std::type_identity<T>) {
    std::ranges::transform(values, column.MutableValues<T>().begin(),
                           [&](const Value& value) { return StoredForm<T>(value, *arena); });
  });
  column.text_owner = arena;
  if (std::ranges::any_of(values, &Value::is_null)) {
    std::ranges::transform(values, column.AllocateValid().begin(),
                           [](const Value& value) { return !value.is_null(); });
  }
  if (type.IsNested()) FillChildren(column, values);
  return column;
}

Column Column::Constant(const Value& value, std::size_t rows) {
  Column column =
      AllocateCodes(std::make_shared<Column>(FromValues(value.type(), {&value, 1})), rows);
  std::ranges::fill(column.MutableValues<std::uint32_t>(), 0);
  return column;
}

Column Column::Nulls(const Type& type, std::size_t rows) {
  return Constant(Value::Null(type), rows).Flat();
}

std::span<std::uint8_t> Column::AllocateValid() {
  valid = Uninitialised<std::uint8_t>(rows);
  std::memset(valid.get(), 1, rows);
  return {valid.get(), rows};
}

std::span<std::uint8_t> Column::OwnValid() {
  const std::shared_ptr<std::uint8_t[]> shared = valid;
  const std::span<std::uint8_t> own = AllocateValid();
  if (shared) std::copy_n(shared.get(), rows, own.begin());
  return own;
}

void Column::KeepOnly(std::span<const std::uint8_t> kept) {
  const std::span<std::uint8_t> own = OwnValid();
  for (std::size_t row = 0; row < own.size(); ++row) own[row] &= kept[row];
  if (type.id() != TypeId::kStruct) return;
  for (Column& field : children) field.KeepOnly(kept);
}

Column Column::Flat() const {
  if (!dictionary) return *this;
  Column flat = dictionary->Take(Codes());
  flat.text_owner = dictionary;
  return flat;
}

Column Column::Take(std::span<const std::uint32_t> selected) const {
  Column taken = *this;
  taken.rows = selected.size();
  if (dictionary) {
    taken.data = Gather(Codes().data(), selected);
    return taken;
  }
  VisitStorage(type, [&]<class T>(std::type_identity<T>) {
    taken.data = Gather(Values<T>().data(), selected);
  });
  if (valid) taken.valid = Gather(valid.get(), selected);
  if (type.id() == TypeId::kStruct) {
    for (Column& field : taken.children) field = field.Take(selected);
  }
  return taken;
}

Value Column::At(std::size_t row) const {
  if (dictionary) return dictionary->At(Codes()[row]);
  if (!IsValid(row) || type.id() == TypeId::kNull) return Value::Null(type);
  if (type.IsNested()) return NestedAt(*this, row);
  switch (StorageOf(type)) {
    case Storage::kInteger:
      return Value::Integer(Values<std::int64_t>()[row], type);
    case Storage::kDouble:
      return Value::Double(Values<double>()[row], type);
    case Storage::kDecimal:
      return Value::Decimal(Values<Int128>()[row], type);
    case Storage::kText:
      return Value::String(std::string(Values<std::string_view>()[row]), type);
    default:
      return Value::Boolean(Values<std::uint8_t>()[row] != 0);
  }
}

}  // namespace fireline

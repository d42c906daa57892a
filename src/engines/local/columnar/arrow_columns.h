#pragma once

#include <memory>

#include <arrow/type_fwd.h>

#include "engines/local/column/column.h"

namespace fireline {

/// Turns the successive arrays of one field into columns of `TypeFromArrow`'s type.
class ArrowColumnConverter {
 public:
  /// Sets `nanoseconds_cut` when it meets a time that microseconds cannot hold.
  explicit ArrowColumnConverter(bool& nanoseconds_cut) : nanoseconds_cut_(nanoseconds_cut) {}

  /// The array must be valid. The column's text points into it.
  Column Convert(const arrow::Array& array);

 private:
  Column ConvertFlat(const arrow::Array& array);
  Column ConvertCodes(const arrow::DictionaryArray& array);
  Column ConvertStruct(const arrow::StructArray& array, const Type& type);
  template <class ListArray>
  Column ConvertList(const arrow::Array& array, const Type& type);
  template <class TimeType>
  Column ConvertTimes(const arrow::Array& array, const Type& type);

  bool& nanoseconds_cut_;
  /// The latest dictionary, and its values followed by a null.
  std::shared_ptr<arrow::ArrayData> dictionary_;
  std::shared_ptr<const Column> entries_;
};

}  // namespace fireline

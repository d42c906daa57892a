#pragma once

#include <memory>
#include <span>
#include <string>

#include "report/rows/row_writer.h"

namespace fireline {

/// The text of one format. Each function appends to `out`.
class RowLayout {
 public:
  virtual ~RowLayout() = default;

  virtual void Begin(std::string& /*out*/) {}
  virtual void Add(std::span<const Value> row, std::string& out) = 0;
  virtual void End(std::string& /*out*/) {}
  /// Gives up one line that was held back, if one is ready.
  virtual bool Release(std::string& /*out*/) { return false; }
};

/// `row` is a struct of the result's columns.
std::unique_ptr<RowLayout> MakeRowLayout(RowStyle style, const Type& row);

}  // namespace fireline

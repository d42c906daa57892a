#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engines/dataset.h"

namespace fireline {

/// Columns that say where a row came from. Each is a null pointer if the source cannot tell.
struct RowOrigin {
  ExprPtr file;
  ExprPtr row;    ///< Its number in the file, from 1.
  ExprPtr line;   ///< In a text file, the line on which it starts.
  ExprPtr text;   ///< In a text file, the row as it is written.
  ExprPtr fault;  ///< Null, or why that text is malformed: `has too few cells`.
};

/// A column to write. A plain column of the source keeps the type that it is stored in.
struct Shape {
  enum class Kind {
    kValue,
    kStruct,  ///< Of `children`.
    kList,    ///< Of one or more `children` of one type, and null if none is present.
  };

  std::string name;
  ExprPtr value;
  Kind kind = Kind::kValue;
  std::vector<Shape> children;
  ExprPtr when;           ///< If set, the shape is present only where this is true.
  bool required = false;  ///< For a top-level column that is never null.
};

struct RowOutput {
  std::string folder;
  ExprPtr filter;  ///< Null for every row.
  std::vector<Shape> columns;
};

struct RowQuery {
  std::vector<ExprPtr> columns;
  ExprPtr filter;
  std::optional<std::int64_t> limit;
  /// If there are any, one row may stand for all that agree in these. Each is the index of one of
  /// `columns`, and a path of fields below it that passes through arrays.
  std::vector<std::pair<std::size_t, std::vector<std::string>>> alike;
};

/// Takes a row and the number of rows that it stands for, and returns whether it wants more.
using RowSink = std::function<Result<bool>(std::span<const Value> row, std::int64_t count)>;

/// A source's rows, each with a boolean column for every mark, and then its origin. So whether a
/// row has a repeated key, or none in another source, becomes as plain an expression as any other.
class MarkedRows {
 public:
  virtual ~MarkedRows() = default;

  [[nodiscard]] virtual const Schema& schema() const = 0;
  [[nodiscard]] virtual const RowOrigin& origin() const = 0;

  /// As `Dataset::Ask`, for the measures that need no other source.
  virtual Result<Answers> Ask(std::span<const Measure> measures) = 0;

  /// Brings rows to this process; from files, in their order.
  virtual Status Read(const RowQuery& query, const RowSink& sink) = 0;

  /// Writes each output as Parquet, where the engine runs, and gives their numbers of rows. A
  /// folder appears whole or not at all.
  virtual Result<std::vector<std::int64_t>> Write(std::span<const RowOutput> outputs,
                                                  bool overwrite) = 0;
};

/// Adds a column that the source lacks, under a name that none of its own will have.
inline ExprPtr AddColumn(Schema& schema, Type type) {
  const std::size_t index = schema.columns.size();
  schema.columns.push_back({"fireline_column_" + std::to_string(index), std::move(type)});
  return ColumnOf(schema, index, CellView::kTyped);
}

}  // namespace fireline

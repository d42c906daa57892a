#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "engines/sql/print/call_writer.h"

namespace fireline::sql_print {

using Writer = Result<Sql> (*)(const CallWriter&);

/// A form whose result is a bigint where Spark's is a narrower integer.
struct BigintForm {
  std::string_view form;
};

/// How a server says one function of the bound tree: a form for `Fill`, or code.
struct Spelling {
  std::string_view name;
  std::variant<std::string_view, BigintForm, Writer> how;
};

// For both servers.
std::span<const Spelling> LogicSpellings();
std::span<const Spelling> CellTestSpellings();
std::span<const Spelling> PythonTestSpellings();

/// Spark knows the remaining functions by the names that they have in the tree.
std::span<const Spelling> SparkSpellings();

// What is in none of these, Trino refuses.
std::span<const Spelling> TrinoNumberSpellings();
std::span<const Spelling> TrinoTextSpellings();
std::span<const Spelling> TrinoTimeSpellings();
std::span<const Spelling> TrinoCollectionSpellings();

/// Whether Spark would give the call another answer outside UTC.
bool DependsOnZone(const Expr& call);

}  // namespace fireline::sql_print

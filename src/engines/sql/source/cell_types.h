#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engines/sql/relation.h"
#include "fireline/read_options.h"

// How Spark types the cells of a text file, by the local engine's rules.

namespace fireline {

/// A literal for any bytes, UTF-8 or not.
std::string SparkString(std::string_view text);

std::string UnlessNullWordSql(const std::string& cell, std::span<const std::string> words);

/// An aggregate that tells which kinds of cell a column of text holds.
std::string CellSurveySql(const std::string& cell);

/// For each column, the type that the options give it.
Result<std::vector<std::optional<Type>>> PinnedTypes(const Schema& schema, const ReadOptions& read);

/// Gives a column of text its type, from its pin or else from what its survey has seen.
void TypeCells(Relation& relation, std::size_t index, std::int64_t seen,
               const std::optional<Type>& pinned);

}  // namespace fireline

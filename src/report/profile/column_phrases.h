#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "fireline/profile.h"

namespace fireline {

// A column's statistics in few characters. Each is empty if there is no such statistic.

/// Whole percents, but a few rows never round to none, nor most to all.
std::string ShortPercent(std::int64_t part, std::int64_t whole);
std::string ShortNumber(std::optional<double> number);
std::string ShortExtreme(const std::optional<Value>& value);
std::string DistinctText(const ColumnProfile& column);
std::string LengthText(const ColumnProfile& column);

std::optional<double> MedianOf(const ColumnProfile& column);

}  // namespace fireline

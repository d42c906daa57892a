#pragma once

#include <vector>

#include "metrics/analyzer.h"

namespace fireline {

// Each file of this folder holds the analyzers that rest on one kind of state.

std::vector<Analyzer> CountAnalyzers();
std::vector<Analyzer> ExtremeAnalyzers();
std::vector<Analyzer> SumAnalyzers();
std::vector<Analyzer> MomentAnalyzers();
std::vector<Analyzer> QuantileAnalyzers();
std::vector<Analyzer> KeyAnalyzers();
std::vector<Analyzer> HistogramAnalyzers();
std::vector<Analyzer> BinnedAnalyzers();
std::vector<Analyzer> QueryAnalyzers();

namespace analyzers {

using Plan = Result<Recipe<Reading>>;
using Columns = Analyzer::Columns;
using Kind = Measure::Kind;
using Takes = Analyzer::Parameter::Kind;

/// Deequ's options. Only the lengths' metrics depend on them.
inline std::vector<Analyzer::Parameter> WithOptions(std::vector<Analyzer::Parameter> own = {}) {
  own.push_back({"null_behaviour", Takes::kWord, false, {}, {}, {"Ignore", "EmptyString", "Fail"}});
  own.push_back({"filtered_row_outcome", Takes::kWord, false, {}, {}, {"TRUE", "NULL"}});
  return own;
}

}  // namespace analyzers
}  // namespace fireline

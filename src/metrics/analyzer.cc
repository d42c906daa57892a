#include "metrics/analyzer.h"

#include <algorithm>

#include "metrics/analyzers/families.h"

namespace fireline {

double Arguments::Number(std::string_view name, double fallback) const {
  return Has(name) ? values.find(name)->second.floating() : fallback;
}

bool Arguments::Flag(std::string_view name, bool fallback) const {
  return Has(name) ? values.find(name)->second.boolean() : fallback;
}

std::string Arguments::Text(std::string_view name) const {
  return Has(name) ? values.find(name)->second.string() : "";
}

std::vector<double> Arguments::Numbers(std::string_view name) const {
  std::vector<double> numbers;
  if (Has(name)) {
    for (const Value& item : values.find(name)->second.items()) numbers.push_back(item.floating());
  }
  return numbers;
}

std::span<const Analyzer> AllAnalyzers() {
  static const std::vector<Analyzer> all = [] {
    std::vector<Analyzer> analyzers;
    for (const auto family :
         {CountAnalyzers, ExtremeAnalyzers, SumAnalyzers, MomentAnalyzers, QuantileAnalyzers,
          KeyAnalyzers, HistogramAnalyzers, BinnedAnalyzers, QueryAnalyzers}) {
      analyzers.append_range(family());
    }
    return analyzers;
  }();
  return all;
}

const Analyzer* FindAnalyzer(std::string_view key) {
  const auto found = std::ranges::find(AllAnalyzers(), key, &Analyzer::key);
  return found == AllAnalyzers().end() ? nullptr : &*found;
}

}  // namespace fireline

#include "engines/local/eval/kernels/pattern_search.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/length_order.h"
#include "core/regex.h"
#include "core/regex_automaton.h"
#include "engines/local/simd/byte_counts.h"

namespace fireline {
namespace {

struct PatternSearch {
  Regex regex;
  std::string required;
  std::optional<RegexAutomaton> automaton;

  [[nodiscard]] std::vector<std::uint32_t> Candidates(std::span<const std::string_view> texts,
                                                      const Column& result) const {
    std::vector<std::int64_t> counts(texts.size(), 1);
    if (!required.empty()) CountCandidates(texts, required, counts);
    std::vector<std::uint32_t> rows(texts.size());
    std::size_t kept = 0;
    for (std::uint32_t row = 0; row < texts.size(); ++row) {
      rows[kept] = row;
      kept += static_cast<std::size_t>(counts[row] != 0) &
              static_cast<std::size_t>(result.IsValid(row));
    }
    rows.resize(kept);
    return rows;
  }

  Result<Column> operator()(const KernelInput& input) const {
    const Column column = Expanded(input[0], input.rows);
    const auto texts = column.Values<std::string_view>();
    Column result = AllocateStrict(input);
    const std::span<std::uint8_t> found = result.MutableValues<std::uint8_t>();
    std::ranges::fill(found, RegexAutomaton::kAbsent);
    const std::vector<std::uint32_t> rows = Candidates(texts, result);
    if (automaton) automaton->Run(texts, InOrderOfLength(texts, rows), found);
    for (const std::uint32_t row : rows) {
      if (automaton && found[row] != RegexAutomaton::kUndecided) continue;
      FIRELINE_TRY(CheckNotStopped(input.stop));
      found[row] = FIRELINE_TRY(regex.Find(texts[row])).has_value();
    }
    return result;
  }
};

}  // namespace

Result<Kernel> SearchKernel(std::string_view pattern) {
  PatternSearch search{FIRELINE_TRY(Regex::Compile(pattern))};
  if (const std::optional<RegexOutline> outline = RegexOutline::Of(pattern)) {
    // An anchored pattern mostly describes a whole column, so its text would rule nothing out.
    if (!outline->IsAnchored()) search.required = outline->RequiredText();
    search.automaton = RegexAutomaton::Of(*outline);
  }
  return search;
}

}  // namespace fireline

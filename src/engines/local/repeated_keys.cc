#include "engines/local/repeated_keys.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.h"
#include "metrics/examples.h"

namespace fireline {
namespace {

/// Ten times what it takes, since the counts may have filled the room already.
constexpr std::size_t kRoomForEachKey = 400;

/// The search for one measure's examples.
struct RepeatSearch {
  GroupedStates* counts = nullptr;
  std::map<Group, KeyIndex> repeated;  ///< For the groups that have such keys.

  /// Its limit is no more than there are to find, so that the search can end at the last.
  [[nodiscard]] std::unique_ptr<Accumulator> SamplerFor(const Measure& measure,
                                                        const Group& group) const {
    const auto keys = repeated.find(group);
    if (keys == repeated.end()) return MakeSampler({});
    const KeySpectrum& spectrum = std::get<KeyCountsState>(counts->at(group)).spectrum;
    const auto rows = static_cast<std::size_t>(spectrum.Rows() - spectrum.UniqueKeys());
    const bool is_of_keys = !measure.keeps_repeats && measure.shown.empty();
    SampleState sample = EmptySample(measure);
    sample.limit = std::min(sample.limit, is_of_keys ? keys->second.size() : rows);
    return MakeSampler(std::move(sample), &keys->second, measure.args.size());
  }

  [[nodiscard]] bool IsOver(const Result<GroupedStates>& samples) const {
    return !samples || std::ranges::all_of(repeated, [&](const auto& wanted) {
      const auto found = samples->find(wanted.first);
      return found != samples->end() && std::get<SampleState>(found->second).full();
    });
  }
};

}  // namespace

Status FindRepeatedKeys(LocalSource& source, std::span<const ScanTask> tasks, Answers& answers,
                        RepeatedKeys* found) {
  std::vector<std::shared_ptr<RepeatSearch>> searches;
  std::vector<ScanTask> samplers;
  // Examples need only some of the keys, but marks need them all.
  const bool is_limited = found == nullptr && source.scan.overflow;
  const std::size_t most = is_limited ? source.scan.overflow->room() / kRoomForEachKey : SIZE_MAX;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    Measure measure = tasks[i].measure;
    if (measure.kind != Measure::Kind::kKeyCounts || measure.examples == 0 || !answers[i]) continue;
    const auto search = std::make_shared<RepeatSearch>(&*answers[i]);
    for (const auto& [group, state] : *answers[i]) {
      const auto& keys = std::get<KeyCountsState>(state);
      if (keys.spectrum.UniqueKeys() < keys.spectrum.Rows())
        search->repeated[group] = keys.KeysWithCount(2, most);
    }
    if (search->repeated.empty()) continue;
    searches.push_back(search);
    if (found != nullptr && measure.by.empty())
      (*found)[IdentityOf(WithoutExamples(measure))] = {search, &search->repeated.begin()->second};
    measure.kind = Measure::Kind::kSample;
    samplers.push_back({measure, std::bind_front(&RepeatSearch::SamplerFor, search, measure)});
  }
  if (samplers.empty()) return {};

  const auto enough = [&](const Answers& samples) {
    return std::ranges::equal(searches, samples, [](const auto& search, const auto& sample) {
      return search->IsOver(sample);
    });
  };
  Answers samples = FIRELINE_TRY(RunScan(*source.table, samplers, source.scan, enough));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (auto& [group, sample] : FIRELINE_TRY(std::move(samples[i]))) {
      const auto counts = searches[i]->counts->find(group);
      if (counts == searches[i]->counts->end())
        return SourceError("the source changed while it was being read");
      std::get<KeyCountsState>(counts->second).repeated = std::get<SampleState>(std::move(sample));
    }
  }
  return {};
}

}  // namespace fireline

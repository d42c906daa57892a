#include "engines/saved/partition_states.h"

#include <fnmatch.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "core/text.h"
#include "expr/binder.h"
#include "metrics/bytes/state_bytes.h"

namespace fireline {
namespace {

/// What a partition's record holds besides the states.
struct PartitionFacts {
  std::vector<SchemaColumn> columns;
  bool knows_more_functions = false;
  std::int64_t malformed_rows = 0;
  std::string malformation;

  static void Fields(auto& self, auto& visit) {
    visit(self.columns, self.knows_more_functions, self.malformed_rows, self.malformation);
  }
};

constexpr Digest kFactsQuestion{};

/// How much of a measure's state an engine gave.
enum class Extent : std::uint8_t {
  kWhole,
  kAsAsked,  ///< It merges, but holds only what the measure said would be read.
  kFinal,
};

Digest QuestionOf(const Measure& measure, Extent extent) {
  if (extent == Extent::kWhole) return IdentityOf(measure);
  return DigestOf(IdentityOf(measure), std::to_underlying(extent), measure.quantiles,
                  measure.interpolates, measure.higher_moments, measure.top_bins);
}

Extent ExtentOf(const Measure& measure, const GroupedStates& states, bool is_server) {
  for (const auto& [group, state] : states) {
    const auto* counts = std::get_if<ValueCountsState>(&state);
    if (std::holds_alternative<AnswerState>(state) ||
        (is_server && std::holds_alternative<KeyCountsState>(state)) ||
        (counts != nullptr && counts->unlisted.bins > 0)) {
      return Extent::kFinal;
    }
  }
  const bool lacks_moments = measure.kind == Measure::Kind::kMoments && !measure.higher_moments;
  return is_server && lacks_moments ? Extent::kAsAsked : Extent::kWhole;
}

bool HasMisfits(const SchemaColumn& column) { return column.parsed && column.parsed->has_misfits; }

/// As a scan of both partitions would type it, so that rules on the schema see them all.
SchemaColumn ColumnOfBoth(SchemaColumn known, const SchemaColumn& later) {
  if (known.type.id() == TypeId::kNull) return later;
  if (known == later || later.type.id() == TypeId::kNull) return known;
  const std::optional<Type> values = WiderType(known.TypedView(), later.TypedView());
  known.type = WiderType(known.type, later.type).value_or(TypeId::kString);
  if (!known.parsed) known.parsed = later.parsed;
  if (!known.parsed) return known;
  const bool fits = values && values->id() != TypeId::kString;
  if (fits) known.parsed->type = *values;
  known.parsed->has_misfits |= !fits || HasMisfits(later);
  return known;
}

/// Merges the states that several partitions saved for one measure.
class PartitionMerge {
 public:
  explicit PartitionMerge(const Measure& measure) : measure_(measure) {}

  Status Add(GroupedStates later) {
    for (auto& [group, state] : later) {
      if (auto* counts = std::get_if<ValueCountsState>(&state)) KeyByValue(*counts);
      State& total = total_.try_emplace(group, EmptyState(measure_)).first->second;
      FIRELINE_TRY(Merge(total, state));
      if (auto* keys = std::get_if<KeyCountsState>(&total)) {
        keys->repeated.limit = measure_.examples;
        keys->repeated.keeps_repeats = measure_.keeps_repeats;
        keys->repeated.Merge(std::get<KeyCountsState>(state).repeated);
      }
    }
    return CheckGroupCount(total_.size());
  }

  GroupedStates Finish() {
    const int threads = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
    for (auto& [group, state] : total_) Settle(state, threads);
    return std::move(total_);
  }

 private:
  /// A server numbers its bins, so the keys of two partitions need not agree.
  void KeyByValue(ValueCountsState& counts) {
    ValueCountsState keyed;
    for (std::size_t bin = 0; bin < counts.bins(); ++bin) {
      const std::span<const Value> tuple = counts.Tuple(bin);
      const auto number = numbers_.try_emplace({tuple.begin(), tuple.end()}, numbers_.size()).first;
      keyed.Add({.low = number->second}, counts.Count(bin),
                [&](std::vector<Value>& values) { values.append_range(tuple); });
    }
    counts = std::move(keyed);
  }

  const Measure& measure_;
  GroupedStates total_;
  std::map<std::vector<Value>, std::uint64_t> numbers_;
};

class SavedPartitions final : public Dataset {
 public:
  explicit SavedPartitions(const StateShelf& shelf) : shelf_(shelf) {}

  Status Add(const std::string& name, std::string_view content) {
    StateRecord record = FIRELINE_TRY(Unseal<StateRecord>(content));
    const std::string sealed = FIRELINE_TRY(AnswerIn(record.entries[kFactsQuestion], shelf_));
    PartitionFacts facts = FIRELINE_TRY(Unseal<PartitionFacts>(sealed));
    for (const SchemaColumn& column : facts.columns) {
      const auto known = std::ranges::find(schema_.columns, column.name, &SchemaColumn::name);
      if (known == schema_.columns.end()) {
        schema_.columns.push_back(column);
      } else {
        const bool both_typed =
            known->type.id() != TypeId::kNull && column.type.id() != TypeId::kNull;
        if (both_typed && known->type != column.type &&
            !std::ranges::contains(retyped_, column.name))
          retyped_.push_back(column.name);
        *known = ColumnOfBoth(*known, column);
      }
    }
    partitions_.push_back({name, std::move(record), std::move(facts)});
    return {};
  }

  [[nodiscard]] const Schema& schema() const override { return schema_; }

  [[nodiscard]] bool KnowsMoreFunctions() const override {
    return std::ranges::any_of(partitions_,
                               [](const auto& each) { return each.facts.knows_more_functions; });
  }

  Result<Answers> Ask(std::span<const Measure> measures, const ExprPtr& /*where*/) override {
    Answers answers;
    for (const Measure& measure : measures) {
      answers.push_back(Answer(measure));
      if (!answers.back() && answers.back().error().kind != ErrorKind::kEvaluation)
        return std::unexpected(answers.back().error());
    }
    return answers;
  }

  [[nodiscard]] SourceFindings Findings() const override {
    SourceFindings findings{.notes = {fmt::format("merged the saved states of {}",
                                                  Counted(std::ssize(partitions_), "partition"))}};
    for (const std::string& name : retyped_)
      findings.notes.push_back(
          fmt::format("the partitions differ in the type of {}", Quoted(name)));
    for (const auto& [name, record, facts] : partitions_) {
      if (facts.malformed_rows == 0) continue;
      if (!findings.malformation) {
        findings.malformation = {0, fmt::format("in {}, {}", Quoted(name), facts.malformation)};
      } else if (!findings.malformation->message.ends_with(kAndOthers)) {
        findings.malformation->message += kAndOthers;
      }
      findings.malformation->rows += facts.malformed_rows;
    }
    return findings;
  }

 private:
  static constexpr std::string_view kAndOthers = "; later partitions have faults too";

  struct Partition {
    std::string name;
    StateRecord record;
    PartitionFacts facts;
  };

  Result<GroupedStates> Answer(const Measure& measure) const {
    if (measure.kind == Measure::Kind::kNeighbours)
      return EvaluationError("a rule about the order of rows cannot be judged from saved states");
    const Digest whole = QuestionOf(measure, Extent::kWhole);
    const Digest as_asked = QuestionOf(measure, Extent::kAsAsked);
    const Digest final_value = QuestionOf(measure, Extent::kFinal);
    PartitionMerge merge(measure);
    for (const Partition& partition : partitions_) {
      const auto& entries = partition.record.entries;
      if (entries.contains(whole) || entries.contains(as_asked)) {
        const Digest& question = entries.contains(whole) ? whole : as_asked;
        FIRELINE_TRY(merge.Add(FIRELINE_TRY(Load(partition, question))));
      } else if (entries.contains(final_value)) {
        if (partitions_.size() > 1) {
          return EvaluationError(
              "the engine gave partition {} a final value for this rule, which cannot be merged",
              Quoted(partition.name));
        }
        GroupedStates states = FIRELINE_TRY(Load(partition, final_value));
        for (auto& [group, state] : states) {
          auto* keys = std::get_if<KeyCountsState>(&state);
          if (keys != nullptr && keys->repeated.rows.size() > measure.examples)
            keys->repeated.rows.resize(measure.examples);
        }
        return states;
      } else if (measure.kind != Measure::Kind::kSample && FIRELINE_TRY(HasRows(partition))) {
        // A rule can do without examples, and without a partition that has no rows.
        return WhyMissing(measure, partition);
      }
    }
    return merge.Finish();
  }

  Result<bool> HasRows(const Partition& partition) const {
    const GroupedStates size = FIRELINE_TRY(Load(partition, QuestionOf({}, Extent::kWhole)));
    return !size.empty() && std::get<CountState>(size.begin()->second).rows > 0;
  }

  Result<GroupedStates> Load(const Partition& partition, const Digest& question) const {
    Result<GroupedStates> states =
        AnswerIn(partition.record.entries.at(question), shelf_).and_then(UnsealStates);
    if (states) return states;
    return SourceError("cannot read the states of partition {}: {}", Quoted(partition.name),
                       states.error().message);
  }

  [[nodiscard]] std::unexpected<Error> WhyMissing(const Measure& measure,
                                                  const Partition& partition) const {
    const std::vector<SchemaColumn>& own = partition.facts.columns;
    for (const ExprPtr& expr : ExpressionsIn(measure)) {
      for (const ExprPtr& column : ColumnsOf(expr)) {
        const SchemaColumn& merged = schema_.columns[column->column];
        const auto found = std::ranges::find(own, merged.name, &SchemaColumn::name);
        if (found == own.end()) {
          return EvaluationError("partition {} has no column {}", Quoted(partition.name),
                                 Quoted(merged.name));
        }
        if (found->TypedView() == merged.TypedView() && HasMisfits(merged) && !HasMisfits(*found)) {
          return EvaluationError(
              "column {} has cells that do not parse in some partitions, though not in {}",
              Quoted(merged.name), Quoted(partition.name));
        }
        if (*found == merged) continue;
        if (found->type == merged.type) {
          return EvaluationError(
              "the cells of column {} were read differently in partition {}; pin it with --types",
              Quoted(merged.name), Quoted(partition.name));
        }
        return EvaluationError(
            "column {} is {} in partition {} but {} in another; save them with the same types",
            Quoted(merged.name), found->type.ToString(), Quoted(partition.name),
            merged.type.ToString());
      }
    }
    return EvaluationError(
        "partition {} has no state for this rule: it was saved with other rules, or the rule "
        "depends on the clock or on a second round",
        Quoted(partition.name));
  }

  const StateShelf& shelf_;
  Schema schema_;
  std::vector<Partition> partitions_;
  std::vector<std::string> retyped_;  ///< The columns whose type differs between partitions.
};

}  // namespace

Result<Answers> RecordingDataset::Ask(std::span<const Measure> measures, const ExprPtr& where) {
  if (schema() != recorded_under_) {
    record_ = {};
    changes_ = {};
    recorded_under_ = schema();
  }
  Answers answers = FIRELINE_TRY(inner_->Ask(measures, where));
  if (schema() != recorded_under_) return answers;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    if (!answers[i] || measures[i].kind == Measure::Kind::kNeighbours) continue;
    if (!keeps_examples_) BlankExamples(*answers[i]);
    record_.Put(QuestionOf(measures[i], ExtentOf(measures[i], *answers[i], is_server_)),
                SealStates(*answers[i]), measures[i].kind == Measure::Kind::kKeyCounts, changes_);
  }
  return answers;
}

Status RecordingDataset::SaveAs(const std::string& partition, StateShelf& shelf) {
  const Malformation faults = Findings().malformation.value_or(Malformation{});
  const PartitionFacts facts{schema().columns, KnowsMoreFunctions(), faults.rows, faults.message};
  record_.Put(kFactsQuestion, Seal(facts), false, changes_);
  changes_.records.push_back(record_.ToShelve(partition));
  return shelf.Apply(changes_);
}

Result<std::unique_ptr<Dataset>> OpenSavedPartitions(StateShelf& shelf,
                                                     std::span<const std::string> names) {
  const std::map<std::string, std::string> saved = FIRELINE_TRY(shelf.Records());
  std::map<std::string, std::string_view> chosen;
  for (const std::string& wanted : names) {
    const bool is_name = saved.contains(wanted);
    bool has_match = false;
    for (const auto& [name, content] : saved) {
      if (is_name ? name != wanted : fnmatch(wanted.c_str(), name.c_str(), 0) != 0) continue;
      chosen.emplace(name, content);
      has_match = true;
    }
    if (has_match) continue;
    if (saved.empty()) return SourceError("the store has no saved states of this dataset");
    return SourceError("no saved partition matches {}; the dataset has {}, from {} to {}",
                       Quoted(wanted), WithCommas(std::ssize(saved)), Quoted(saved.begin()->first),
                       Quoted(saved.rbegin()->first));
  }
  auto dataset = std::make_unique<SavedPartitions>(shelf);
  for (const auto& [name, content] : chosen) {
    if (const Status added = dataset->Add(name, content); !added) {
      return SourceError("cannot read the states of partition {}: {}", Quoted(name),
                         added.error().message);
    }
  }
  return dataset;
}

}  // namespace fireline

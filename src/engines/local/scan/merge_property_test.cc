#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "engines/local/scan/accumulator.h"
#include "engines/local/scan/hashing.h"
#include "metrics/bytes/state_bytes.h"
#include "testing/results.h"

namespace fireline {
namespace {

using Kind = Measure::Kind;
using Random = std::mt19937_64;

/// Few or many distinct values, with nulls and, for doubles, the odd ones.
Column RandomColumn(const Type& type, std::size_t rows, Random& random) {
  const std::uint64_t distinct = std::uint64_t{2} << (random() % 12);
  const bool with_odd_doubles = random() % 4 == 0;
  std::vector<Value> values;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto n = static_cast<std::int64_t>(random() % distinct) - 3;
    if (n == 0) {
      values.push_back(Value::Null(type));
    } else if (type.IsFloating()) {
      const double odd = std::array<double, 3>{NAN, -0.0, INFINITY}.at(random() % 3);
      values.push_back(Value::Double(with_odd_doubles && n == 1 ? odd : 1e6 + std::exp(n / 500.0)));
    } else if (type.IsIntegral()) {
      values.push_back(Value::Integer(n * (INT64_MAX / 5000)));
    } else if (type.IsNumeric()) {
      values.push_back(Value::Decimal((Int128{n} << 113) + n, type));
    } else {
      values.push_back(Value::String(std::to_string(n)));
    }
  }
  return Column::FromValues(type, values);
}

/// All that can be read from a state. Doubles are compared within a tolerance, the rest exactly.
struct Observer {
  const Type& type;

  using Seen = std::vector<Value>;
  static Value Count(std::int64_t count) { return Value::Integer(count); }

  Seen operator()(const CountState& s) const { return {Count(s.rows)}; }
  Seen operator()(const ExtremesState& s) const { return {s.min, s.max}; }
  Seen operator()(const SumState& s) const { return {Count(s.count), s.Total(type).value_or({})}; }
  Seen operator()(const DistinctSketchState& s) const { return {Count(s.Estimate())}; }
  Seen operator()(const AnswerState& s) const { return {s.value}; }
  Seen operator()(const NeighboursState& s) const {
    return {Count(s.out_of_order), Count(std::ssize(s.examples.rows))};
  }
  Seen operator()(const MomentsState& s) const {
    if (s.m2 == 0) return {Count(s.count)};
    return {Count(s.count), Value::Double(s.m2), Value::Double(1 + (s.m3 / std::pow(s.m2, 1.5))),
            Value::Double(s.m4)};
  }
  Seen operator()(const ComomentsState& s) const {
    if (s.xx == 0 || s.yy == 0) return {Count(s.count)};
    return {Count(s.count), Value::Double(s.xx), Value::Double(s.yy),
            Value::Double(2 + (s.xy / std::sqrt(s.xx * s.yy)))};
  }
  Seen operator()(const QuantileSketchState& s) const {
    if (s.empty()) return {};
    std::int64_t weight = 0;
    for (const auto& item : s.Items()) weight += item.weight;
    return {Count(weight), Value::Double(s.Min()), Value::Double(s.Max())};
  }
  Seen operator()(const ExactQuantilesState& s) const {
    Seen seen;
    for (const double q : {0.0, 0.3, 0.5, 1.0})
      seen.push_back(Value::Double(s.Interpolated(q).value_or(0)));
    return seen;
  }
  Seen operator()(const KeyCountsState& s) const {
    Seen seen;
    for (const auto& [count, keys] : s.spectrum.keys_by_count)
      seen.insert(seen.end(), {Count(count), Count(keys)});
    return seen;
  }
  Seen operator()(const ValueCountsState& s) const {
    std::map<Value, Int128> bins;
    for (std::size_t bin = 0; bin < s.bins(); ++bin) bins[s.Tuple(bin)[0]] = s.Count(bin);
    Seen seen;
    for (const auto& [key, count] : bins)
      seen.insert(seen.end(), {key, Value::Decimal(count, Type::Decimal(38, 0))});
    return seen;
  }
  // Which examples are kept depends on the order, by design; how many does not.
  Seen operator()(const SampleState& s) const { return {Count(std::ssize(s.rows))}; }
  Seen operator()(const LookupState& s) const {
    return {Count(s.missing), Count(std::ssize(s.examples.rows))};
  }
};

bool Agree(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null() || !left.type().IsFloating()) return left == right;
  const double a = left.floating();
  const double b = right.floating();
  return left == right || std::abs(a - b) <= 1e-9 * std::abs(a);
}

struct MergeCase {
  Kind kind;
  std::vector<Type> types;
  bool keeps_repeats = false;
};

class MergeProperty : public testing::TestWithParam<MergeCase> {
 protected:
  State Scan(std::span<const Column> columns, std::span<const std::uint32_t> rows) const {
    std::vector<Column> args;
    for (const Column& column : columns) args.push_back(column.Take(rows));
    const auto accumulator = measure_.kind == Kind::kLookup ? MakeLookup(known_, measure_.examples)
                                                            : MakeAccumulator(measure_);
    if (!rows.empty()) accumulator->Add({rows.size(), args, [](std::size_t) { return ""; }});
    return accumulator->Finish();
  }

  /// Deals the rows into parts, some perhaps empty, and merges random pairs until one is left.
  State SplitAndMerge(std::span<const Column> columns, Random& random) const {
    std::vector<std::vector<std::uint32_t>> parts(1 + (random() % 12));
    for (std::uint32_t row = 0; row < columns[0].rows; ++row)
      parts[random() % (1 + (random() % parts.size()))].push_back(row);
    std::vector<State> states = {EmptyState(measure_)};
    for (const auto& part : parts) states.push_back(Scan(columns, part));
    while (states.size() > 1) {
      std::ranges::shuffle(states, random);
      Unwrap(Merge(states.front(), states.back()));
      states.pop_back();
    }
    return states.front();
  }

  Measure measure_{.kind = GetParam().kind,
                   .examples = GetParam().keeps_repeats ? 40U : 4U,
                   .keeps_repeats = GetParam().keeps_repeats,
                   .sketch = SketchShape::ForRankError(0.25)};
  KeyIndex known_;
};

void CheckRankError(const QuantileSketchState& sketch, const Column& column) {
  std::vector<Value> sorted;
  for (std::size_t row = 0; row < column.rows; ++row) {
    if (column.IsValid(row)) sorted.push_back(column.At(row));
  }
  std::ranges::sort(sorted);
  if (sorted.empty()) return;
  for (const double quantile : {0.0, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0}) {
    const auto ranks = std::ranges::equal_range(sorted, Value::Double(*sketch.Quantile(quantile)));
    RC_ASSERT(!ranks.empty());
    // The shape promises 0.25 for up to 32 levels, and these sketches have at most 6.
    const double slack = 1 + (0.25 * 6 / 32 * static_cast<double>(sorted.size()));
    const double wanted = quantile * static_cast<double>(sorted.size());
    RC_ASSERT(static_cast<double>(ranks.begin() - sorted.begin()) <= wanted + slack);
    RC_ASSERT(static_cast<double>(ranks.end() - sorted.begin()) >= wanted - slack);
  }
}

TEST_P(MergeProperty, AnySplitMergedInAnyOrderEqualsOneScan) {
  EXPECT_TRUE(rc::check([&](std::uint64_t seed) {
    Random random(seed);
    std::vector<std::uint32_t> rows(random() % (std::size_t{4} << (random() % 10)));
    std::iota(rows.begin(), rows.end(), 0);
    std::vector<Column> columns;
    for (const Type& type : GetParam().types)
      columns.push_back(RandomColumn(type, rows.size(), random));
    known_.Reset(0);
    for (const Key key : KeysOf({{RandomColumn(columns[0].type, 50, random)}})) known_.Insert(key);

    State whole = Scan(columns, rows);
    State merged = SplitAndMerge(columns, random);
    Settle(whole, 1);
    Settle(merged, 3);
    const Observer observe{columns[0].type};
    RC_ASSERT(std::ranges::equal(std::visit(observe, whole), std::visit(observe, merged), Agree));
    if (const auto* sketch = std::get_if<QuantileSketchState>(&merged))
      CheckRankError(*sketch, columns[0]);
  }));
}

TEST_P(MergeProperty, AStoredStateMergesAsTheOriginalDoesAndDamageIsRefused) {
  EXPECT_TRUE(rc::check([&](std::uint64_t seed) {
    Random random(seed);
    const std::size_t rows = random() % (std::size_t{4} << (random() % 9));
    std::vector<Column> columns;
    for (const Type& type : GetParam().types) columns.push_back(RandomColumn(type, rows, random));
    const Group group = {Value::String("a"), Value::Null(TypeId::kDate)};
    GroupedStates original = {{group, SplitAndMerge(columns, random)}};
    const std::string sealed = SealStates(original);
    GroupedStates restored = Unwrap(UnsealStates(sealed));

    const State more = SplitAndMerge(columns, random);
    for (State* state : {&original.at(group), &restored.at(group)}) {
      Unwrap(Merge(*state, more));
      Settle(*state, 1);
    }
    const Observer observe{columns[0].type};
    RC_ASSERT(std::ranges::equal(std::visit(observe, original.at(group)),
                                 std::visit(observe, restored.at(group))));
    RC_ASSERT(SealStates(original) == SealStates(restored));

    std::string damaged = sealed;
    damaged[random() % damaged.size()] ^= static_cast<char>(1 << (random() % 8));
    RC_ASSERT(!UnsealStates(damaged));
    RC_ASSERT(!UnsealStates(sealed.substr(0, random() % sealed.size())));
    // Behind a checksum that fits, the reader must still stay within the bytes.
    damaged.resize(damaged.size() - sizeof(Digest));
    ByteWriter resealed{};
    resealed.bytes = damaged;
    resealed(DigestOfBytes(damaged));
    std::ignore = UnsealStates(resealed.bytes);
  }));
}

const Type kWideDecimal = Type::Decimal(38, 2);

INSTANTIATE_TEST_SUITE_P(
    EveryState, MergeProperty,
    testing::Values(
        MergeCase{Kind::kCount, {TypeId::kBigint}}, MergeCase{Kind::kMinimum, {TypeId::kDouble}},
        MergeCase{Kind::kMaximum, {TypeId::kDouble}}, MergeCase{Kind::kMinimum, {kWideDecimal}},
        MergeCase{Kind::kMaximum, {TypeId::kString}}, MergeCase{Kind::kSum, {TypeId::kBigint}},
        MergeCase{Kind::kSum, {kWideDecimal}}, MergeCase{Kind::kSum, {TypeId::kDouble}},
        MergeCase{Kind::kMoments, {TypeId::kDouble}},
        MergeCase{Kind::kComoments, {TypeId::kDouble, TypeId::kDouble}},
        MergeCase{Kind::kDistinctSketch, {TypeId::kString}},
        MergeCase{Kind::kQuantileSketch, {TypeId::kDouble}},
        MergeCase{Kind::kExactQuantiles, {TypeId::kDouble}},
        MergeCase{Kind::kKeyCounts, {TypeId::kDouble}},
        MergeCase{Kind::kKeyCounts, {TypeId::kString, TypeId::kBigint}},
        MergeCase{Kind::kValueCounts, {TypeId::kString}},
        MergeCase{Kind::kWeightedCounts, {TypeId::kString, TypeId::kBigint}},
        MergeCase{Kind::kSample, {TypeId::kDouble}},
        MergeCase{Kind::kSample, {TypeId::kString}, true},
        MergeCase{Kind::kLookup, {TypeId::kString}}));

TEST(States, NeighboursCutAnywhereAndMergedInOrderEqualAWalkOfTheRows) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed, bool increasing, bool strictly, bool repeats) {
    Random random(seed);
    const std::array<Type, 4> types = {TypeId::kDouble, TypeId::kBigint, TypeId::kString,
                                       kWideDecimal};
    const Column column = RandomColumn(types.at(random() % 4), random() % 60, random);
    const Measure measure{.kind = Kind::kNeighbours,
                          .examples = random() % 30,
                          .keeps_repeats = repeats,
                          .trend = {increasing, strictly}};
    std::int64_t out_of_order = 0;
    SampleState examples = EmptySample(measure);
    Value previous;
    for (std::size_t row = 0; row < column.rows; ++row) {
      const Value value = column.At(row);
      if (value.is_null()) continue;
      const bool is_right = value == previous ? !strictly : (value > previous) == increasing;
      if (!std::exchange(previous, value).is_null() && !is_right) {
        ++out_of_order;
        examples.Add({value});
      }
    }

    State merged = EmptyState(measure);
    for (std::uint32_t next = 0; next < column.rows;) {
      const auto chunk = MakeAccumulator(measure);
      for (auto batches = random() % 3; batches > 0 && next < column.rows; --batches) {
        std::vector<std::uint32_t> rows(1 +
                                        (random() % std::min<std::size_t>(8, column.rows - next)));
        for (std::uint32_t& row : rows) row = next++;
        chunk->Add({rows.size(), {{column.Take(rows)}}, [](std::size_t) { return ""; }});
      }
      Unwrap(Merge(merged, chunk->Finish()));
    }
    RC_ASSERT(std::get<NeighboursState>(merged).out_of_order == out_of_order);
    RC_ASSERT(std::get<NeighboursState>(merged).examples.rows == examples.rows);
  }));
}

TEST(States, ListedExamplesAreAnotherQuestion) {
  const Measure plain{.kind = Kind::kKeyCounts, .args = {Literal(Value::Integer(1))}};
  std::vector<Measure> measures(6, plain);
  measures[1].keeps_repeats = true;
  measures[2].shown = plain.args;
  measures[3].kind = measures[4].kind = measures[5].kind = Kind::kNeighbours;
  measures[4].trend.strictly = true;
  measures[5].trend.increasing = false;
  MeasureSet set;
  std::set<Digest> identities;
  for (const Measure& measure : measures) {
    set.Add(measure);
    identities.insert(IdentityOf(measure));
  }
  EXPECT_EQ(set.measures().size(), measures.size());
  EXPECT_EQ(identities.size(), measures.size());
}

TEST(States, MomentsSurviveALargeMean) {
  MomentsState state;
  state.Add(std::array{1e15 + 1, 1e15 + 2, 1e15 + 4});
  state.Add(std::array{1e15 + 5});
  EXPECT_NEAR(state.m2, 10, 1e-12);
  EXPECT_NEAR(state.m3, 0, 1e-12);
  EXPECT_NEAR(state.m4, 34, 1e-12);
}

TEST(States, AFinalAnswerCannotBeMerged) {
  State answer = AnswerState{Value::Integer(1)};
  EXPECT_EQ(MessageOf(Merge(answer, answer)),
            "an engine's final answer cannot be merged with another state");
}

TEST(States, AreStoredAsTheManualSays) {
  std::string sealed = SealStates({{Group{}, CountState{0x0107}}});
  EXPECT_EQ(sealed.substr(0, sealed.size() - sizeof(Digest)), std::string("FLST\1\0"
                                                                          "\1\0\0"
                                                                          "\7\1\0\0\0\0\0\0",
                                                                          17));
  sealed[4] = 2;
  EXPECT_EQ(MessageOf(UnsealStates(sealed)),
            "the states are in format 2, and this version of Fireline reads format 1");
}

TEST(States, KeyCountsSurviveCompaction) {
  std::vector<Key> keys;
  for (std::uint64_t i = 0; i < 100'000; ++i) keys.push_back({i * 0x9E3779B97F4A7C15, i % 2});
  KeyCountsState part;
  part.Add(keys);
  KeyCountsState all;
  for (int i = 0; i < 70; ++i) all.Merge(part);
  all.Add({{Key{1, 1}}});
  all.Summarise(2);
  EXPECT_EQ(all.spectrum.keys_by_count,
            (std::map<std::int64_t, std::int64_t>{{1, 1}, {70, 100'000}}));
}

}  // namespace
}  // namespace fireline

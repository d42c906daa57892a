#include "metrics/bytes/state_bytes.h"

#include <algorithm>
#include <memory>
#include "metrics/states/key_run.h"

namespace fireline {

template <>
struct Stored<CountState> {
  static void Fields(auto& self, auto& visit) {
    auto& [rows] = self;
    visit(rows);
  }
};

template <>
struct Stored<ExtremesState> {
  static void Fields(auto& self, auto& visit) {
    auto& [min, max] = self;
    visit(min, max);
  }
};

template <>
struct Stored<SumState> {
  static void Fields(auto& self, auto& visit) {
    auto& [count, exact, wraps, floating, compensation] = self;
    visit(count, exact, wraps, floating, compensation);
  }
};

template <>
struct Stored<MomentsState> {
  static void Fields(auto& self, auto& visit) {
    auto& [count, mean, m2, m3, m4] = self;
    visit(count, mean.origin, mean.offset, m2, m3, m4);
  }
};

template <>
struct Stored<ComomentsState> {
  static void Fields(auto& self, auto& visit) {
    auto& [count, x_mean, y_mean, xx, yy, xy] = self;
    visit(count, x_mean.origin, x_mean.offset, y_mean.origin, y_mean.offset, xx, yy, xy);
  }
};

template <>
struct Stored<DistinctSketchState> {
  static void Fields(auto& self, auto& visit) { visit(self.registers_); }
};

template <>
struct Stored<QuantileSketchState> {
  static void Fields(const QuantileSketchState& self, ByteWriter& write) {
    write(self.shape_.size, self.shape_.shrinking_factor, self.count_, self.nans_,
          self.extremes_.least, self.extremes_.greatest,
          static_cast<std::uint8_t>(self.levels_.size()));
    for (const auto& level : self.levels_) write(level.compactions, level.values);
  }

  static void Fields(QuantileSketchState& self, ByteReader& read) {
    SketchShape shape;
    read(shape.size, shape.shrinking_factor);
    read.Require(shape.size >= 0 && shape.shrinking_factor >= 0 && shape.shrinking_factor <= 1);
    if (read.failed()) return;
    self = QuantileSketchState(shape);
    std::uint8_t levels = 0;
    read(self.count_, self.nans_, self.extremes_.least, self.extremes_.greatest, levels);
    read.Require(levels < 64);
    for (std::size_t height = 0; height < levels && !read.failed(); ++height) {
      if (height > 0) self.AddLevel();
      read(self.levels_[height].compactions, self.levels_[height].values);
      self.held_ += self.levels_[height].values.size();
    }
  }
};

template <>
struct Stored<ExactQuantilesState> {
  static void Fields(const ExactQuantilesState& self, ByteWriter& write) {
    std::vector<double> numbers = self.unsorted_;
    for (const auto& run : self.runs_) numbers.append_range(run->Copy());
    write(self.count_, numbers);
  }

  static void Fields(ExactQuantilesState& self, ByteReader& read) {
    read(self.count_, self.unsorted_);
    read.Require(
        std::ranges::none_of(self.unsorted_, [](double each) { return std::isnan(each); }));
  }
};

template <>
struct Stored<SampleState> {
  static constexpr std::size_t kKeepsRepeats = std::size_t{1} << 63;

  static void Fields(const SampleState& self, ByteWriter& write) {
    const auto& [limit, rows, first_place, keeps_repeats] = self;
    write(limit | (keeps_repeats ? kKeepsRepeats : 0), rows, first_place);
  }

  static void Fields(SampleState& self, ByteReader& read) {
    read(self.limit, self.rows, self.first_place);
    self.keeps_repeats = (self.limit & kKeepsRepeats) != 0;
    self.limit &= ~kKeepsRepeats;
  }
};

template <>
struct Stored<NeighboursState> {
  static void Fields(auto& self, auto& visit) {
    auto& [trend, out_of_order, examples, first, last] = self;
    visit(trend.increasing, trend.strictly, out_of_order, examples, first, last);
  }
};

template <>
struct Stored<LookupState> {
  static void Fields(auto& self, auto& visit) {
    auto& [missing, examples] = self;
    visit(missing, examples);
  }
};

template <>
struct Stored<AnswerState> {
  static void Fields(auto& self, auto& visit) { visit(self.value); }
};

template <>
struct Stored<KeyCountsState> {
  static void Fields(const KeyCountsState& self, ByteWriter& write) {
    write(self.spectrum.keys_by_count, self.repeated, self.runs_.size());
    for (const auto& run : self.runs_)
      write(run->lows.Copy(), run->highs.Copy(), run->counts.Copy());
  }

  static void Fields(KeyCountsState& self, ByteReader& read) {
    std::size_t runs = 0;
    read(self.spectrum.keys_by_count, self.repeated, runs);
    for (; runs > 0 && !read.failed(); --runs) {
      KeyCountsState::Run::Arrays run;
      read(run.lows, run.highs, run.counts);
      read.Require(run.highs.empty() || run.highs.size() == run.lows.size());
      read.Require(run.counts.empty() || run.counts.size() == run.lows.size());
      self.entries_ += run.lows.size();
      self.runs_.push_back(std::make_shared<const KeyCountsState::Run>(std::move(run), nullptr));
    }
  }
};

template <>
struct Stored<ValueCountsState> {
  static void Fields(const ValueCountsState& self, ByteWriter& write) {
    write(self.unlisted.bins, self.unlisted.count, self.counts_, self.values_);
    for (const Key& key : self.index_.keys()) write(key.low, key.high);
  }

  static void Fields(ValueCountsState& self, ByteReader& read) {
    read(self.unlisted.bins, self.unlisted.count, self.counts_, self.values_);
    read.Require(self.values_.size() >= self.bins());
    for (std::size_t bin = 0; bin < self.bins() && !read.failed(); ++bin) {
      Key key;
      read(key.low, key.high);
      read.Require(self.index_.Insert(key) == bin);
    }
  }
};

/// A state's place in the variant is its tag, so new kinds go at the end.
template <>
struct Stored<State> {
  static void Fields(const State& self, ByteWriter& write) {
    write(static_cast<std::uint8_t>(self.index()));
    std::visit(write, self);
  }

  static void Fields(State& self, ByteReader& read) {
    std::uint8_t tag = 0;
    read(tag);
    read.Require(tag < std::variant_size_v<State>);
    [&]<std::size_t... kTags>(std::index_sequence<kTags...>) {
      ((tag == kTags ? read(self.emplace<kTags>()) : void()), ...);
    }(std::make_index_sequence<std::variant_size_v<State>>());
  }
};

namespace {

ExprPtr WithoutPositions(const ExprPtr& expr) {
  if (!expr || expr->kind == Expr::Kind::kLiteral) return expr;
  Expr copy = *expr;
  copy.column = 0;
  for (ExprPtr& arg : copy.args) arg = WithoutPositions(arg);
  return std::make_shared<const Expr>(std::move(copy));
}

}  // namespace

std::string SealStates(const GroupedStates& states) { return Seal(states); }

Result<GroupedStates> UnsealStates(std::string_view sealed) {
  return Unseal<GroupedStates>(sealed);
}

void BlankExamples(GroupedStates& states) {
  for (auto& [group, state] : states) {
    auto* sample = std::get_if<SampleState>(&state);
    if (sample == nullptr) continue;
    for (std::vector<Value>& row : sample->rows) std::ranges::fill(row, Value());
  }
}

std::vector<ExprPtr> ExpressionsIn(const Measure& measure) {
  std::vector<ExprPtr> exprs = measure.args;
  exprs.append_range(measure.by);
  if (measure.filter) exprs.push_back(measure.filter);
  exprs.append_range(measure.shown);
  return exprs;
}

Digest IdentityOf(const Measure& measure) {
  std::vector<std::string> fingerprints;
  for (const ExprPtr& expr : ExpressionsIn(measure))
    fingerprints.push_back(Fingerprint(WithoutPositions(expr)));
  const Reference& other = measure.reference;
  const Digest identity = DigestOf(
      kKeyHashVersion, std::to_underlying(measure.kind), measure.args.size(), measure.by.size(),
      fingerprints, measure.sketch.size, measure.sketch.shrinking_factor, measure.sql, other.source,
      other.table, other.columns, other.read);
  // Stores hold states under this identity, so further fields count only where they are used.
  if (!measure.keeps_repeats && measure.shown.empty() && measure.kind != Measure::Kind::kNeighbours)
    return identity;
  return DigestOf(identity, measure.keeps_repeats, measure.shown.size(), measure.trend.increasing,
                  measure.trend.strictly);
}

}  // namespace fireline

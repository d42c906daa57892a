#include <optional>
#include <utility>

#include "core/floating.h"
#include "engines/local/scan/accumulator.h"
#include "engines/local/scan/sample_builder.h"

namespace fireline {
namespace {

template <class T>
std::weak_ordering CompareStored(T left, T right) {
  if constexpr (std::is_same_v<T, double>) {
    return CompareDoubles(left, right);
  } else {
    return left <=> right;
  }
}

class NeighbourAccumulator final : public Accumulator {
 public:
  explicit NeighbourAccumulator(const Measure& measure)
      : state_{.trend = measure.trend}, examples_(EmptySample(measure)) {}

  void Add(const MeasuredRows& rows) override {
    if (rows.args[0].type.id() == TypeId::kNull) return;
    const Column values = rows.args[0].Flat();
    breaks_.clear();
    VisitStorage(values.type, [&]<class T>(std::type_identity<T>) {
      if constexpr (!std::is_same_v<T, ItemRange>) FindBreaks<T>(rows, values);
    });
    state_.out_of_order += std::ssize(breaks_);
    examples_.Offer(rows, breaks_);
  }

  [[nodiscard]] bool WantsExamples() const override { return !examples_.full(); }

  State Finish() override {
    state_.examples = examples_.Finish();
    return std::move(state_);
  }

 private:
  template <class T>
  void FindBreaks(const MeasuredRows& rows, const Column& column) {
    std::size_t previous = 0;
    while (previous < column.rows && !column.IsValid(previous)) ++previous;
    if (previous == column.rows) return;
    if (state_.first.empty()) {
      state_.first = TupleAt(rows.args, previous);
    } else if (!state_.trend.Allows(column.At(previous) <=> state_.last)) {
      breaks_.push_back(previous);
    }
    const std::span<const T> values = column.Values<T>();
    for (std::size_t row = previous + 1; row < column.rows; ++row) {
      if (!column.IsValid(row)) continue;
      if (!state_.trend.Allows(CompareStored(values[row], values[previous])))
        breaks_.push_back(row);
      previous = row;
    }
    state_.last = column.At(previous);
  }

  NeighboursState state_;
  SampleBuilder examples_;
  std::vector<std::size_t> breaks_;  ///< Of the current batch.
};

}  // namespace

std::unique_ptr<Accumulator> MakeNeighbourAccumulator(const Measure& measure) {
  return std::make_unique<NeighbourAccumulator>(measure);
}

}  // namespace fireline

#include <utility>

#include "engines/local/scan/accumulator.h"
#include "engines/local/scan/hashing.h"

namespace fireline {
namespace {

void AppendTuple(std::span<const Column> columns, std::size_t row, std::vector<Value>& values) {
  for (const Column& column : columns) values.push_back(column.At(row));
}

/// Whether the rows are best counted by code, and their keys made once for each entry.
bool IsSmallDictionary(std::span<const Column> columns) {
  return columns.size() == 1 && columns[0].dictionary &&
         columns[0].dictionary->rows < columns[0].rows;
}

/// Calls `add(key, count, entry)` for each entry of the dictionary that occurs.
template <class Add>
void CountEntries(const Column& column, const Add& add) {
  std::vector<std::int64_t> counts(column.dictionary->rows);
  for (const std::uint32_t code : column.Codes()) ++counts[code];
  const std::vector<Key> keys = KeysOf({column.dictionary.get(), 1});
  for (std::size_t entry = 0; entry < counts.size(); ++entry) {
    if (counts[entry] > 0) add(keys[entry], counts[entry], entry);
  }
}

/// Counts keys in a small table while that pays, and otherwise only gathers them into runs.
class KeyCounter final : public Accumulator {
 public:
  void Add(const MeasuredRows& rows) override {
    if (IsSmallDictionary(rows.args)) {
      CountEntries(rows.args[0],
                   [&](Key key, std::int64_t count, std::size_t) { Count(key, count); });
    } else if (keys_repeat_) {
      for (const Key key : KeysOf(rows.args)) Count(key, 1);
    } else {
      gathered_.append_range(KeysOf(rows.args));
    }
    if (index_.size() >= kRunKeys / 4) FlushCounted();
    if (gathered_.size() >= kRunKeys) FlushGathered();
  }

  State Finish() override {
    FlushCounted();
    FlushGathered();
    return std::move(state_);
  }

 private:
  static constexpr std::size_t kRunKeys = 65'536;

  void Count(Key key, std::int64_t count) {
    const std::uint32_t number = index_.Insert(key);
    if (number == counts_.size()) counts_.push_back(0);
    counts_[number] += count;
    counted_rows_ += count;
  }

  void FlushCounted() {
    state_.Add(index_.keys(), counts_);
    keys_repeat_ = counted_rows_ >= 2 * std::ssize(counts_);
    index_.Reset(0);
    counts_.clear();
    counted_rows_ = 0;
  }

  void FlushGathered() {
    state_.Add(gathered_);
    gathered_.clear();
  }

  KeyCountsState state_;
  bool keys_repeat_ = true;
  KeyIndex index_;
  std::vector<std::int64_t> counts_;
  std::int64_t counted_rows_ = 0;
  std::vector<Key> gathered_;
};

class ValueCounter final : public Accumulator {
 public:
  explicit ValueCounter(bool weighted) : weighted_(weighted) {}

  void Add(const MeasuredRows& rows) override {
    const auto add = [&](std::span<const Column> columns, Key key, std::int64_t count,
                         std::size_t row) {
      state_.Add(key, count,
                 [&](std::vector<Value>& values) { AppendTuple(columns, row, values); });
    };
    if (!weighted_ && IsSmallDictionary(rows.args)) {
      CountEntries(rows.args[0], [&](Key key, std::int64_t count, std::size_t entry) {
        add({rows.args[0].dictionary.get(), 1}, key, count, entry);
      });
      return;
    }
    const std::span<const Column> columns = rows.args.first(rows.args.size() - (weighted_ ? 1 : 0));
    const std::vector<Key> keys = KeysOf(columns);
    const Column weights = weighted_ ? rows.args.back().Flat() : Column{};
    for (std::size_t row = 0; row < rows.count; ++row) {
      std::int64_t count = 1;
      if (weighted_) count = weights.IsValid(row) ? weights.Values<std::int64_t>()[row] : 0;
      add(columns, keys[row], count, row);
    }
  }

  State Finish() override { return std::move(state_); }

 private:
  bool weighted_;
  ValueCountsState state_;
};

/// Builds a sample from rows that are offered in order.
class SampleBuilder {
 public:
  explicit SampleBuilder(std::size_t limit) : state_{.limit = limit} {}

  [[nodiscard]] bool full() const { return state_.full(); }

  void Offer(const MeasuredRows& rows, std::size_t row, Key key) {
    if (full() || seen_.Insert(key) < state_.rows.size()) return;
    if (state_.rows.empty()) state_.first_place = rows.place(row);
    AppendTuple(rows.args, row, state_.rows.emplace_back());
  }

  SampleState Finish() { return std::move(state_); }

 private:
  SampleState state_;
  KeyIndex seen_;
};

class Sampler final : public Accumulator {
 public:
  Sampler(std::size_t limit, const KeyIndex* only) : sample_(limit), only_(only) {}

  void Add(const MeasuredRows& rows) override {
    const std::vector<Key> keys = KeysOf(rows.args);
    for (std::size_t row = 0; row < rows.count; ++row) {
      if (only_ == nullptr || only_->Find(keys[row])) sample_.Offer(rows, row, keys[row]);
    }
  }

  [[nodiscard]] bool Satisfied() const override { return sample_.full(); }
  State Finish() override { return sample_.Finish(); }

 private:
  SampleBuilder sample_;
  const KeyIndex* only_;
};

class Lookup final : public Accumulator {
 public:
  Lookup(const KeyIndex& known, std::size_t examples) : known_(known), sample_(examples) {}

  void Add(const MeasuredRows& rows) override {
    const std::vector<Key> keys = KeysOf(rows.args);
    for (std::size_t row = 0; row < rows.count; ++row) {
      if (known_.Find(keys[row])) continue;
      ++missing_;
      sample_.Offer(rows, row, keys[row]);
    }
  }

  State Finish() override { return LookupState{missing_, sample_.Finish()}; }

 private:
  const KeyIndex& known_;
  SampleBuilder sample_;
  std::int64_t missing_ = 0;
};

}  // namespace

std::unique_ptr<Accumulator> MakeKeyCounter() { return std::make_unique<KeyCounter>(); }

std::unique_ptr<Accumulator> MakeValueCounter(bool weighted) {
  return std::make_unique<ValueCounter>(weighted);
}

std::unique_ptr<Accumulator> MakeSampler(std::size_t limit, const KeyIndex* only) {
  return std::make_unique<Sampler>(limit, only);
}

std::unique_ptr<Accumulator> MakeLookup(const KeyIndex& known, std::size_t examples) {
  return std::make_unique<Lookup>(known, examples);
}

}  // namespace fireline

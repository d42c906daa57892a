#include <ranges>
#include <utility>

#include "engines/local/column/batch.h"
#include "engines/local/scan/accumulator.h"
#include "engines/local/scan/hashing.h"
#include "engines/local/scan/sample_builder.h"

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
  explicit KeyCounter(std::shared_ptr<Overflow> overflow) { state_.overflow = std::move(overflow); }

  void Add(const MeasuredRows& rows) override {
    if (IsSmallDictionary(rows.args)) {
      CountEntries(rows.args[0],
                   [&](Key key, std::int64_t count, std::size_t) { Count(key, count); });
    } else if (keys_repeat_) {
      std::vector<Key> keys;
      maker_.Append(rows.args, keys);
      for (const Key key : keys) Count(key, 1);
    } else {
      gathered_.reserve(kRunKeys + kBatchRows);
      maker_.Append(rows.args, gathered_);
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
  KeyMaker maker_;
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

/// The numbers of the rows whose key is, or is not, in the index.
std::vector<std::size_t> RowsByKey(std::span<const Column> key, const KeyIndex& index, bool found) {
  const std::vector<Key> keys = KeysOf(key);
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (index.Find(keys[row]).has_value() == found) rows.push_back(row);
  }
  return rows;
}

class Sampler final : public Accumulator {
 public:
  Sampler(SampleState empty, const KeyIndex* only, std::size_t key_columns)
      : sample_(std::move(empty)), only_(only), key_columns_(key_columns) {}

  void Add(const MeasuredRows& rows) override {
    if (only_ == nullptr) {
      sample_.Offer(rows, std::views::iota(std::size_t{0}, rows.count));
    } else {
      sample_.Offer(rows, RowsByKey(rows.args.first(key_columns_), *only_, true));
    }
  }

  [[nodiscard]] bool Satisfied() const override { return sample_.full(); }
  [[nodiscard]] bool WantsExamples() const override { return !sample_.full(); }
  State Finish() override { return sample_.Finish(); }

 private:
  SampleBuilder sample_;
  const KeyIndex* only_;
  std::size_t key_columns_;
};

class Lookup final : public Accumulator {
 public:
  Lookup(const KeyIndex& known, std::size_t examples)
      : known_(known), sample_({.limit = examples}) {}

  void Add(const MeasuredRows& rows) override {
    const std::vector<std::size_t> missing = RowsByKey(rows.args, known_, false);
    missing_ += std::ssize(missing);
    sample_.Offer(rows, missing);
  }

  State Finish() override { return LookupState{missing_, sample_.Finish()}; }

 private:
  const KeyIndex& known_;
  SampleBuilder sample_;
  std::int64_t missing_ = 0;
};

}  // namespace

std::unique_ptr<Accumulator> MakeKeyCounter(std::shared_ptr<Overflow> overflow) {
  return std::make_unique<KeyCounter>(std::move(overflow));
}

std::unique_ptr<Accumulator> MakeValueCounter(bool weighted) {
  return std::make_unique<ValueCounter>(weighted);
}

std::unique_ptr<Accumulator> MakeSampler(SampleState empty, const KeyIndex* only,
                                         std::size_t key_columns) {
  return std::make_unique<Sampler>(std::move(empty), only, key_columns);
}

std::unique_ptr<Accumulator> MakeLookup(const KeyIndex& known, std::size_t examples) {
  return std::make_unique<Lookup>(known, examples);
}

}  // namespace fireline

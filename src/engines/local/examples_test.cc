#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engines/local/local_dataset.h"
#include "testing/results.h"

namespace fireline {
namespace {

using Tuples = std::vector<std::vector<Value>>;

/// Files of `id`, which numbers the rows, `key`, which often repeats, and a group.
class ListedExamples : public testing::TestWithParam<std::tuple<int, std::size_t>> {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder_);
    std::mt19937 random(std::get<0>(GetParam()));
    for (const int size : {3, 1, 5000, 0, 40, 900, 7}) {
      std::ofstream file(folder_ / fmt::format("{:05}-{}.csv", keys_.size(), size));
      file << "id,key,part\n";
      for (int row = 0; row < size; ++row) {
        keys_.push_back(static_cast<std::int64_t>(random() % 4000));
        file << fmt::format("{},{},{}\n", keys_.size() - 1, keys_.back(), keys_.back() % 2);
      }
    }
    dataset_ = Unwrap(OpenLocalDataset(folder_, {.table = {.threads = std::get<0>(GetParam())}}));
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] ExprPtr Cells(std::string_view name) const {
    return ColumnOf(dataset_->schema(), *dataset_->schema().Find(name), CellView::kTyped);
  }

  [[nodiscard]] Measure Listing(Measure::Kind kind) const {
    return {.kind = kind,
            .args = {Cells("key")},
            .examples = limit_,
            .keeps_repeats = true,
            .shown = {Cells("id")}};
  }

  Tuples ExamplesOf(const Measure& measure, const Group& group = {}) {
    Answers answers = Unwrap(dataset_->Ask({&measure, 1}, nullptr));
    return ExamplesIn(Unwrap(answers[0]).at(group))->rows;
  }

  /// The key and id of the first rows that pass.
  Tuples FirstRows(const std::function<bool(std::size_t)>& passes) const {
    Tuples rows;
    for (std::size_t id = 0; id < keys_.size() && rows.size() < limit_; ++id) {
      if (passes(id)) rows.push_back({Value::Integer(keys_[id]), Value::Integer(id)});
    }
    return rows;
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("fireline-examples-{}", getpid());
  std::size_t limit_ = std::get<1>(GetParam());
  std::vector<std::int64_t> keys_;
  std::unique_ptr<Dataset> dataset_;
};

TEST_P(ListedExamples, ASampleKeepsRepeats) {
  const Measure parts{.kind = Measure::Kind::kSample,
                      .args = {Cells("part")},
                      .examples = limit_,
                      .keeps_repeats = true};
  Tuples expected;
  for (const auto& row : FirstRows([](std::size_t) { return true; }))
    expected.push_back({Value::Integer(row[0].integer() % 2)});
  EXPECT_EQ(ExamplesOf(parts), expected);
}

TEST_P(ListedExamples, EveryCopyOfARepeatedKeyIsListed) {
  std::map<std::int64_t, int> copies;
  for (const std::int64_t key : keys_) ++copies[key];
  Measure counts = Listing(Measure::Kind::kKeyCounts);
  EXPECT_EQ(ExamplesOf(counts), FirstRows([&](std::size_t id) { return copies[keys_[id]] > 1; }));
  counts.by = {Cells("part")};
  EXPECT_EQ(ExamplesOf(counts, {Value::Integer(1)}),
            FirstRows([&](std::size_t id) { return copies[keys_[id]] > 1 && keys_[id] % 2 == 1; }));
}

TEST_P(ListedExamples, TheLaterOfTwoNeighboursIsListed) {
  Measure neighbours = Listing(Measure::Kind::kNeighbours);
  const Tuples falls =
      FirstRows([&](std::size_t id) { return id > 0 && keys_[id] < keys_[id - 1]; });
  EXPECT_EQ(ExamplesOf(neighbours), falls);
  neighbours.args.push_back(Cells("id"));
  EXPECT_EQ(ExamplesOf(neighbours), falls);
}

INSTANTIATE_TEST_SUITE_P(ThreadsAndLimits, ListedExamples,
                         testing::Combine(testing::Values(1, 4),
                                          testing::Values(2, 20, 1'000'000)));

}  // namespace
}  // namespace fireline

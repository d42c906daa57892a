#include "fireline/record_builder.h"

#include <filesystem>
#include <functional>
#include <ranges>
#include <stdexcept>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace fireline::records {
namespace {

using testing::ElementsAre;
using testing::Field;

using TextRecord = Record<int, std::string>;

/// A builder whose steps the test gives.
struct Scripted : RecordBuilder<std::string, int> {
  using Step = std::function<std::optional<int>(const std::string&, RecordLog&)>;

  explicit Scripted(Step given) : step(std::move(given)) {}

  std::optional<int> BuildData(const std::string& input, RecordLog& log) override {
    return step(input, log);
  }
  TextRecord DataRecord(const std::string& input, int data, Envelope envelope) override {
    if (records_throw) throw std::logic_error("no record");
    return RecordBuilder::DataRecord(input, data, std::move(envelope));
  }
  TextRecord ErrorRecord(const std::string& input, std::optional<int> data,
                         Envelope envelope) override {
    if (error_records_throw) throw std::logic_error("no error record");
    return RecordBuilder::ErrorRecord(input, data, std::move(envelope));
  }

  Step step;
  bool records_throw = false;
  bool error_records_throw = false;
};

/// Builds from a step that logs, and gives 7.
std::optional<TextRecord> BuildLogging(Job& job, const std::function<void(RecordLog&)>& step) {
  return Scripted([&](const std::string&, RecordLog& log) {
           step(log);
           return 7;
         })
      .Build("input", job);
}

TEST(RecordBuilder, EachLevelLogsItsOwnCategory) {
  Job job;
  const auto record = BuildLogging(job, [](RecordLog& log) {
    log.Debug("d");
    log.Info("i", {.detail = "why"});
    log.Warn("a ::: b ::: c", {.id = 12});
    log.Warn("two\nlines ::: whole");
    log.SetFeatures(feature::kLateArrival | feature::kFirstOfApplication);
    log.Count("mine", 3);
  });
  EXPECT_EQ(record->features, 8 + 4 + 2 + 2048 + 65536);
  EXPECT_EQ(std::pair(record->data, record->source),
            std::pair(std::optional(7), std::optional<std::string>()));
  EXPECT_EQ(record->flight, job.flight);
  EXPECT_THAT(record->issues,
              ElementsAre(Field(&Issue::message, "D00000: d"), Field(&Issue::message, "I00000: i"),
                          Field(&Issue::message, "W00012: a ::: b"),
                          Field(&Issue::message, "W00000: two\nlines ::: whole")));
  EXPECT_THAT(record->issues,
              ElementsAre(Field(&Issue::details, std::nullopt), Field(&Issue::details, "why"),
                          Field(&Issue::details, "c"), Field(&Issue::id, std::nullopt)));
  EXPECT_EQ(job.counters.ToString(),
            "input.count: 1\nissue.category.2: 2\nissue.category.4: 1\nissue.category.8: 1\n"
            "issue.count: 4\nissue.id.2-12: 1\nmine: 3\nrecord.count: 1\nrecord.data.count: 1\n"
            "record.features.67598: 1\n");
}

TEST(RecordBuilder, AnErrorOutranksSkipAndCountsEvenWithItsPayload) {
  Job job;
  const auto record = BuildLogging(job, [](RecordLog& log) {
    log.SetFeatures(feature::kSkip);
    log.Error("bad");
  });
  EXPECT_EQ(record->features, 17);
  EXPECT_EQ(record->data, 7);
  EXPECT_EQ(record->source, "input");
  EXPECT_EQ(record->issues.at(0).causes.at(0).stack.at(0).file_name, "record_builder_test.cc");
  EXPECT_EQ(job.counters.Summary(), "inputs: 1, skipped: 0, errors: 1, withData: 0");
}

TEST(RecordBuilder, ASkippedInputLeavesNoRecordAndNoIssue) {
  Job job;
  EXPECT_FALSE(BuildLogging(job, [](RecordLog& log) {
    log.Warn("lost");
    log.SetFeatures(feature::kSkip);
  }));
  EXPECT_EQ(job.counters.ToString(),
            "input.count: 1\nrecord.empty.count: 1\nrecord.skipped.count: 1\n");
}

TEST(RecordBuilder, CausesFollowTheNestingWithTheirOwnLines) {
  Job job;
  const int line = __LINE__;
  const auto record = BuildLogging(job, [](RecordLog& log) {
    try {
      log.Traced([] { throw std::invalid_argument("inner ::: x"); });
    } catch (const std::exception&) {
      ThrowError("outer", {.detail = "y", .id = 1001});
    }
  });
  const Issue& issue = record->issues.at(0);
  EXPECT_EQ(std::tuple(issue.message, issue.id, issue.details),
            std::tuple("E01001: outer", 1001, "y"));
  EXPECT_THAT(issue.causes, ElementsAre(Field(&Cause::message, "outer ::: y"),
                                        Field(&Cause::message, "inner ::: x")));
  EXPECT_EQ(issue.causes[0].stack.at(0).line_number, line + 5);
  EXPECT_THAT(issue.causes[1].stack, ElementsAre(Field(&StackFrame::line_number, line + 3),
                                                 Field(&StackFrame::method_name, "BuildLogging")));
}

TEST(RecordBuilder, AnyOtherExceptionIsNamedByItsClass) {
  Job job;
  const auto standard =
      BuildLogging(job, [](RecordLog&) { std::throw_with_nested(std::range_error("far ::: 9")); });
  const Issue& issue = standard->issues.at(0);
  EXPECT_EQ(std::tuple(issue.message, issue.id, issue.details),
            std::tuple("std::range_error: far", std::nullopt, "9"));
  EXPECT_EQ(BuildLogging(job, [](RecordLog&) { throw 3; })->issues.at(0).message, "int");
  EXPECT_THROW(BuildLogging(job, [](RecordLog&) { throw std::bad_alloc(); }), std::bad_alloc);
}

TEST(RecordBuilder, ARecordThatCannotBeMadeIsACountedError) {
  for (const bool twice : {false, true}) {
    Job job;
    Scripted builder([](const std::string&, RecordLog& log) {
      log.Warn("dropped");
      return 1;
    });
    builder.records_throw = true;
    builder.error_records_throw = twice;
    const auto record = builder.Build("input", job);
    EXPECT_EQ(record->features, feature::kError);
    EXPECT_EQ(record->source.has_value(), !twice);
    EXPECT_THAT(record->issues, ElementsAre(Field(&Issue::message, "std::logic_error: no record")));
    EXPECT_EQ(job.counters["record.exception.unhandled.count"], 1);
    EXPECT_FALSE(job.counters.CheckDataQuality({0, 1e9, 1e9}));
  }
}

struct Words : CompositeBuilder<std::string, std::string, int> {
  using CompositeBuilder::CompositeBuilder;

  std::vector<std::string> Split(const std::string& line, RecordLog& log) override {
    if (line.contains('"')) ThrowError("quoted");
    if (line.contains('?')) log.Warn("doubtful");
    return std::views::split(line, ' ') | std::ranges::to<std::vector<std::string>>();
  }
};

TEST(CompositeBuilder, AnInputCountsOnceAndEachPartStandsAlone) {
  Job job;
  Scripted number([](const std::string& word, RecordLog&) { return std::stoi(word); });
  Words words(number);
  EXPECT_THAT(words.Build("1 ? 3", job),
              ElementsAre(Field(&TextRecord::data, 1), Field(&TextRecord::source, "?"),
                          Field(&Envelope::features, 2)));
  EXPECT_THAT(words.Build("\"1 2", job), ElementsAre(Field(&TextRecord::source, "\"1 2")));
  EXPECT_TRUE(words.Build("", job).empty());
  EXPECT_EQ(job.counters.Summary(), "inputs: 3, skipped: 1, errors: 2, withData: 2");
  EXPECT_EQ(job.counters["record.exception.unhandled.count"], 1);
}

TEST(Counters, RatesAreOfRecordsWithData) {
  Counters counters;
  EXPECT_TRUE(counters.CheckDataQuality({0, 0, 0}));
  counters.CountSkipped();
  EXPECT_EQ(counters.CheckDataQuality({0, 0, 1e9}).error().id, 4);
  Counters other;
  other.CountRecords(0, false, 4);
  counters.Merge(other);
  EXPECT_TRUE(counters.CheckDataQuality({0, 0, 0.25}));
  EXPECT_FALSE(counters.CheckDataQuality({0, 0, 0.24}));
}

TEST(RecordWriter, RefusesAValueOfAnotherTypeAndLeavesNothingUnlessFinished) {
  const std::string folder = testing::TempDir() + NewFlight();
  const Type data = Type::Struct({{"n", TypeId::kBigint}});
  auto writer = RecordWriter::Open(folder, data, TypeId::kString).value();
  EXPECT_TRUE(writer->Add({}, Value::Nested({Value::Integer(1)}, data), {}));
  EXPECT_EQ(writer->Add({}, Value::Nested({Value::String("1")}, data), {}).error().message,
            "'data' must be of type struct<n:bigint>");
  writer.reset();
  EXPECT_FALSE(std::filesystem::exists(folder));
}

}  // namespace
}  // namespace fireline::records

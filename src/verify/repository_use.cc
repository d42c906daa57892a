#include "verify/repository_use.h"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <utility>

#include "core/error.h"
#include "repository/saving.h"

namespace fireline {
namespace {

class UnusedRepository final : public RepositoryUse {
 public:
  explicit UnusedRepository(std::string note = "") : note_(std::move(note)) {}

  [[nodiscard]] const MetricHistory* history() const override { return nullptr; }
  Status Keep(Report& report) override {
    if (!note_.empty()) report.notes.push_back(note_);
    return {};
  }

 private:
  std::string note_;
};

class UsedRepository final : public RepositoryUse, public MetricHistory {
 public:
  struct Terms {
    ResultKey key;
    bool gives_history = true;
    bool as_deequ = false;  ///< Deequ judges against every run, even a later one or its own.
    std::string why_unsaved;
  };

  UsedRepository(std::unique_ptr<repository::Repository> kept, repository::PastRuns past,
                 Terms terms)
      : repository_(std::move(kept)), past_(std::move(past)), terms_(std::move(terms)) {}

  [[nodiscard]] const MetricHistory* history() const override {
    return terms_.gives_history ? this : nullptr;
  }

  [[nodiscard]] Result<std::vector<PastValue>> ValuesOf(
      const Metric& metric, const HistoryFilter& filter) const override {
    std::vector<PastValue> values;
    for (const auto& [key, value] : past_.SeriesOf(metric)) {
      if (!terms_.as_deequ && key.dataset_date >= terms_.key.dataset_date) break;
      constexpr std::int64_t kLimit = std::numeric_limits<std::int64_t>::max() / 2000;
      const std::int64_t at = std::clamp(key.dataset_date, -kLimit, kLimit) * 1000;
      if (std::ranges::includes(key.tags, filter.tags) && at >= filter.from.value_or(at) &&
          at <= filter.to.value_or(at))
        values.push_back({at, value});
    }
    return values;
  }

  Status Keep(Report& report) override {
    if (terms_.why_unsaved.empty())
      return repository::SaveReport(*repository_, past_, terms_.key, report);
    report.notes.push_back("the run was not saved to the suite's repository, since " +
                           terms_.why_unsaved);
    return {};
  }

 private:
  std::unique_ptr<repository::Repository> repository_;
  repository::PastRuns past_;
  Terms terms_;
};

/// A suite may come from anyone, so by itself it writes nothing on a server, and makes no file that
/// another program might run or take for its settings.
std::string WhySuiteCannotSave(const CheckOptions& options, const Suite& suite, bool exists) {
  const auto& [is_table, name] = *suite.repository;
  if (!suite.result_key && !options.at) return "the suite has no result key and there is no --at";
  if (is_table) return fmt::format("only --repository table:{} lets a check write there", name);
  if (!exists && !name.ends_with(".json"))
    return "only --repository makes a file whose name does not end in .json";
  return "";
}

}  // namespace

RepositoryName BesideSuite(RepositoryName name, const std::string& suite_file) {
  if (!name.is_table && !name.name.contains(":/"))
    name.name = std::filesystem::path(suite_file).parent_path() / name.name;
  return name;
}

RunKey WithSuitesKey(RunKey key, const CheckOptions& options, const Suite& suite) {
  if (!suite.result_key) return key;
  if (!options.at) key.at = repository::MicrosOf(*suite.result_key).value_or(key.at);
  key.tags.insert_range(suite.result_key->tags);
  return key;
}

Result<std::unique_ptr<RepositoryUse>> RepositoryUse::Open(const CheckOptions& options,
                                                           const Suite& suite, const Source& source,
                                                           const RunKey& key) {
  const bool asked_for = !options.repository.empty();
  if (!asked_for && !suite.repository) return std::make_unique<UnusedRepository>();
  const RepositoryName name = asked_for ? repository::ParseRepositoryName(options.repository)
                                        : BesideSuite(*suite.repository, options.suite_file);
  auto opened = repository::OpenRepository(name, source.session.get(), options.stop);
  if (!opened && asked_for) return std::unexpected(opened.error());
  if (!opened) {
    return std::make_unique<UnusedRepository>("the suite's repository was not used: " +
                                              opened.error().message);
  }
  repository::PastRuns past = FIRELINE_TRY(repository::PastRuns::Load(**opened));
  const bool suites_date = suite.result_key && !options.at;
  UsedRepository::Terms terms{
      .key = {suites_date ? suite.result_key->dataset_date : repository::DateOf(key.at), key.tags},
      .gives_history = asked_for || options.store.empty(),
      .as_deequ = suite.result_key.has_value(),
      .why_unsaved = asked_for ? "" : WhySuiteCannotSave(options, suite, past.exists())};
  if (terms.why_unsaved.empty()) FIRELINE_TRY((*opened)->CheckWritable());
  return std::make_unique<UsedRepository>(*std::move(opened), std::move(past), std::move(terms));
}

}  // namespace fireline

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/records_verbs.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace fireline::cli {

/// The flags of `records`, but for those of its source and its format.
class RecordsFlags {
 public:
  void AddTo(CLI::App& command);

  /// Fails for a flag that the verb does not take.
  [[nodiscard]] Result<records::QueryOptions> For(const RecordsVerb& verb) const;
  [[nodiscard]] Result<records::QualityLimits> Limits() const;

 private:
  records::QueryOptions options_;
  std::vector<const CLI::Option*> of_some_verbs_;
  std::vector<std::string> id_messages_;
  std::optional<std::int64_t> min_inputs_;
  std::optional<double> max_error_rate_;
  std::optional<double> max_skipped_rate_;
};

}  // namespace fireline::cli

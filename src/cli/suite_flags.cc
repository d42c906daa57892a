#include "cli/suite_flags.h"

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::cli {

void SuiteFlags::AddTo(CLI::App& command, CheckOptions& options) {
  command
      .add_option("--suite", options.suite_file,
                  "The rules: YAML, Great Expectations, a data contract, Deequ or DQDL")
      ->required()
      ->type_name("FILE");
  command.add_option("--object", options.object, "Which object of a data contract to check")
      ->check(RefuseEmpty)
      ->type_name("NAME");
  command.add_option("--reference", references_, "The files or table that a suite's alias means")
      ->type_name("ALIAS=SOURCE")
      ->allow_extra_args(false);
  command
      .add_option("--examples", options.examples,
                  "Failing values to show for each rule; 0 shows no cell anywhere")
      ->check(CLI::Range(0, 10'000).description(""))
      ->type_name("N")
      ->capture_default_str();
}

Status SuiteFlags::Complete(CheckOptions& options) const {
  for (const std::string& reference : references_) {
    const auto [alias, source] =
        FIRELINE_TRY(SplitPair(reference, "--reference takes ALIAS=SOURCE, and"));
    if (source.empty() || !options.references.emplace(alias, source).second)
      return UsageError("--reference must give {} exactly one source", Quoted(alias));
  }
  return {};
}

}  // namespace fireline::cli

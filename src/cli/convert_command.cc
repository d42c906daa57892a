#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/flag_values.h"
#include "cli/output.h"
#include "core/error.h"
#include "formats/convert/convert.h"
#include "verify/suite_file.h"

namespace fireline::cli {
namespace {

constexpr const char* kConvertFooter = R"(Examples:
  fireline convert orders.dqdl > orders.yaml
  fireline convert gx/expectations/orders.json --output suites/orders.yaml
  fireline convert shop.odcs.yaml --object orders

What is not carried over is listed on standard error, and in comments at the top.)";

/// From the folder of one file to that of another; empty if it is the same.
std::string WayBetweenFolders(const std::filesystem::path& from, const std::filesystem::path& to) {
  const std::string way = proximate(absolute(to).parent_path(), absolute(from).parent_path());
  return way == "." ? "" : way;
}

class ConvertCommand : public Subcommand {
 public:
  explicit ConvertCommand(CLI::App& program);

  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  std::string suite_;
  std::string output_;
  std::string object_;
  std::vector<std::string> parameters_;
};

ConvertCommand::ConvertCommand(CLI::App& program)
    : Subcommand(program, "convert", "Rewrite a suite of any format as Fireline's YAML") {
  CLI::App& command = parser();
  command.footer(kConvertFooter);
  command.add_option("SUITE", suite_, "A suite in any format that check takes")
      ->required()
      ->type_name("");
  command.add_option("-o,--output", output_, "Write to this file, and make paths relative to it")
      ->check(RefuseEmpty)
      ->type_name("FILE");
  command.add_option("--object", object_, "Which object of a data contract to convert")
      ->check(RefuseEmpty)
      ->type_name("NAME");
  command.add_option("--param", parameters_, "Fill ${K} in, instead of keeping it")
      ->type_name("K=V")
      ->allow_extra_args(false);
}

Result<ExitCode> ConvertCommand::Run() {
  ConversionRequest request{.path = suite_, .choice = {object_}};
  request.parameters = FIRELINE_TRY(ParametersOfFlags(parameters_));
  const auto read_input = [&](const std::string& path) -> Result<std::string> {
    std::error_code absent;
    if (std::filesystem::equivalent(path, output_, absent))
      return UsageError("--output would overwrite the input {}", path);
    return ReadSuiteFile(path);
  };
  if (!output_.empty()) {
    FIRELINE_TRY(CheckWritable(output_));
    if (!suite_.empty()) request.way_back = WayBetweenFolders(output_, suite_);
  }
  const Conversion conversion = FIRELINE_TRY(ConvertSuite(request, read_input));
  FIRELINE_TRY(output_.empty() ? WriteStandardOutput(conversion.yaml)
                               : WriteFile(output_, conversion.yaml));
  for (const std::string& loss : conversion.losses)
    fmt::println(stderr, "Not carried over: {}", loss);
  if (output_.empty() && conversion.has_relative_paths)
    fmt::println(stderr, "The paths are relative: save this beside {}, or use --output.", suite_);
  return kPassed;
}

}  // namespace

std::unique_ptr<Command> MakeConvertCommand(CLI::App& program) {
  return std::make_unique<ConvertCommand>(program);
}

}  // namespace fireline::cli

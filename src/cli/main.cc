#include <algorithm>
#include <exception>
#include <span>
#include <string_view>

#include <CLI/CLI.hpp>

#include "cli/check_command.h"
#include "cli/exit.h"
#include "core/error.h"

namespace fireline::cli {
namespace {

constexpr const char* kProgramFooter = R"(Examples:
  fireline check orders.parquet --suite orders.yaml
  fireline check --help)";

/// Found before parsing, since a usage error must come in the format that was asked for.
bool AsksForJson(std::span<char*> args) {
  for (std::size_t i = 1; i < args.size(); ++i) {
    const std::string_view arg = args[i];
    if (arg == "--format=json" || (arg == "json" && std::string_view(args[i - 1]) == "--format"))
      return true;
  }
  return false;
}

Result<int> RunProgram(std::span<char*> args) {
  CLI::App program("Fireline tells you whether a table is fit to use, and which rows are not.",
                   "fireline");
  program.set_version_flag("--version", "fireline " FIRELINE_VERSION);
  program.footer(kProgramFooter);
  program.get_formatter()->enable_footer_formatting(false);
  program.get_formatter()->column_width(34);
  program.get_formatter()->long_option_alignment_ratio(0.15F);
  const CheckCommand check(program);
  try {
    program.parse(static_cast<int>(args.size()), args.data());
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    return UsageError("{} (see --help)", error.what());
  }
  if (program.got_subcommand("check")) return check.Run();
  std::fputs(program.help().c_str(), stderr);
  return kBadInput;
}

}  // namespace
}  // namespace fireline::cli

int main(int argc, char** argv) {
  using namespace fireline::cli;
  const std::span args(argv, argc);
  fireline::Result<int> code;
  try {
    code = RunProgram(args);
  } catch (const std::bad_alloc&) {
    code = fireline::EvaluationError("ran out of memory");
  } catch (const std::exception& error) {
    code = fireline::EvaluationError("internal error: {}", error.what());
  }
  return code ? *code : ReportFatal(code.error(), AsksForJson(args));
}

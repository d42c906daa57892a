#include <cstdlib>
#include <filesystem>
#include <span>

#include "cli/arguments.h"
#include "cli/program.h"

int main(int argc, char** argv) {
  using namespace fireline::cli;
  const std::filesystem::path name = std::filesystem::path(argv[0]).filename();
  const std::span given = std::span(argv, argc).subspan(1);
  const Invocation invocation{name == "scq" || name == "spark-connect-cli",
                              ArrangeArguments(given)};
  HideSecrets(given);
  // After a TLS connection, gRPC's exit handlers would hold the process for a second.
  std::_Exit(RunProgram(invocation));
}

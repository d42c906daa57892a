#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <span>

#include "cli/arguments.h"
#include "cli/program.h"

int main(int argc, char** argv) {
  using namespace fireline::cli;
  // Or the first file that is opened would become a standard stream that the caller had closed.
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  const std::filesystem::path name = std::filesystem::path(argv[0]).filename();
  const std::span given = std::span(argv, argc).subspan(1);
  const Invocation invocation{name == "scq" || name == "spark-connect-cli",
                              ArrangeArguments(given)};
  HideSecrets(given);
  // After a TLS connection, gRPC's exit handlers would hold the process for a second.
  std::_Exit(RunProgram(invocation));
}

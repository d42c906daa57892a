#include "fireline/check.h"

#include <sched.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>

#include <fstream>

#include "core/error.h"
#include "engines/local/local_dataset.h"
#include "expr/parser.h"
#include "formats/read_settings.h"
#include "formats/suite_loader.h"
#include "verify/verification.h"

namespace fireline {
namespace {

Result<std::string> ReadSuiteFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 16> block{}; file && text.size() <= kMaxSuiteBytes;) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (text.size() > kMaxSuiteBytes)
    return UsageError("the suite {} is over {} MiB", path, kMaxSuiteBytes >> 20);
  if (!file.eof()) return UsageError("cannot read the suite {}: {}", path, std::strerror(errno));
  return text;
}

/// The cores that this process may use, which in a container may be fewer than the machine's.
int UsableCores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::int64_t MicrosNow() {
  const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(since_1970).count();
}

Result<ExprPtr> ParseWhere(const CheckOptions& options) {
  if (options.where.empty()) return nullptr;
  Result<ExprPtr> where = ParseExpression(options.where, options.parameters);
  if (where) return where;
  const bool refused = where.error().kind == ErrorKind::kRefused;
  return Fail(refused ? ErrorKind::kRefused : ErrorKind::kUsage, "--where: {}",
              where.error().message);
}

}  // namespace

Result<Report> Check(const CheckOptions& options) {
  const Suite suite =
      FIRELINE_TRY(LoadSuite(options.suite_file, options.parameters, ReadSuiteFile));
  const VerificationOptions verification{FIRELINE_TRY(ParseWhere(options)),
                                         options.now.value_or(MicrosNow()), options.examples};
  const TableOptions table{Overlay(suite.read, options.read),
                           options.threads > 0 ? options.threads : UsableCores(),
                           options.examples > 0};
  const std::unique_ptr<Dataset> dataset = FIRELINE_TRY(OpenLocalDataset(
      options.source, {table, verification.where, verification.now, options.parameters,
                       options.use_footers, options.on_progress}));
  Report report = FIRELINE_TRY(Verify(suite, *dataset, verification));
  report.source = options.source;
  report.engine = "local";
  return report;
}

}  // namespace fireline

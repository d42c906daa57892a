// Reads a suite of any format, DQDL among them, and reads again what `convert` makes of it.

#include <string>

#include "core/error.h"
#include "formats/convert/convert.h"
#include "target.h"

namespace fireline {
namespace {

constexpr const char* kPath = "suite";

FileReader ReaderOf(std::string_view bytes) {
  return [bytes](const std::string& path) -> Result<std::string> {
    if (path != kPath) return UsageError("there is no file {}", path);
    return std::string(bytes);
  };
}

}  // namespace

void Fuzz(std::string_view input) {
  const Parameters parameters = {{"p", "1"}};
  if (!LoadSuite(kPath, parameters, ReaderOf(input))) return;
  const Result<Conversion> converted = ConvertSuite({kPath, parameters}, ReaderOf(input));
  if (!converted) return;
  const Result<Suite> again = LoadSuite(kPath, parameters, ReaderOf(converted->yaml));
  if (!again)
    Require(false, again.error().message + ", in the converted suite:\n" + converted->yaml);
}

}  // namespace fireline

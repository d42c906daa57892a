#include "formats/suite_loader.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/error.h"
#include "formats/deequ/verification_suite.h"
#include "formats/dqdl/suite_reader.h"
#include "formats/gx/suite_reader.h"
#include "formats/odcs/contract_reader.h"
#include "formats/yaml/suite_reader.h"

namespace fireline {
namespace {

struct SuiteFormat {
  /// Also true of a damaged file of the format, so that its own reader names the fault.
  bool (*recognises)(std::string_view bytes);
  Result<Suite> (*read)(const SuiteFile& file);
};

/// The first that recognises a file reads it.
constexpr std::array kSuiteFormats = {
    SuiteFormat{IsBinaryVerificationSuite, ReadBinaryVerificationSuite},
    SuiteFormat{IsDataContract, ReadDataContract},
    SuiteFormat{IsGxSuite, ReadGxSuite},
    SuiteFormat{IsJsonVerificationSuite, ReadJsonVerificationSuite},
    SuiteFormat{IsDqdl, ReadDqdlSuite},
    SuiteFormat{[](std::string_view) { return true; }, ReadYamlSuite},
};

const SuiteFormat& SuiteFormatOf(std::string_view bytes) {
  return *std::ranges::find_if(kSuiteFormats,
                               [&](const SuiteFormat& each) { return each.recognises(bytes); });
}

}  // namespace

bool IsOwnSuite(std::string_view bytes) { return SuiteFormatOf(bytes).read == ReadYamlSuite; }

Result<Suite> LoadSuite(const std::string& path, const Parameters& parameters,
                        const FileReader& read_file, const ObjectChoice& choice,
                        const ExpectationSettings& expectations) {
  const std::string bytes = FIRELINE_TRY(read_file(path));
  const SuiteFormat& format = SuiteFormatOf(bytes);
  if (!choice.name.empty() && format.read != ReadDataContract)
    return UsageError("--object is for a data contract, and {} is not one", path);
  Suite suite =
      FIRELINE_TRY(format.read({path, bytes, parameters, read_file, choice, expectations}));
  // A descriptor's number is no name.
  if (suite.name.empty())
    suite.name = path.starts_with("/dev/fd/") ? "suite" : std::filesystem::path(path).stem();
  return suite;
}

}  // namespace fireline

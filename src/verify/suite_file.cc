#include "verify/suite_file.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.h"
#include "formats/suite_loader.h"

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

}  // namespace

Result<Suite> ReadSuite(const std::string& path, const Parameters& parameters,
                        std::vector<std::string>* files) {
  return LoadSuite(path, parameters, [&](const std::string& file) {
    if (files != nullptr) files->push_back(file);
    return ReadSuiteFile(file);
  });
}

}  // namespace fireline

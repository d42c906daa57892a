#include "verify/suite_file.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <ranges>

#include "core/error.h"
#include "formats/suite_loader.h"

namespace fireline {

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

Result<Suite> ReadSuite(const CheckOptions& options, std::vector<std::string>* files) {
  const auto read_file = [&](const std::string& file) -> Result<std::string> {
    if (options.suite_text && file == options.suite_file) return *options.suite_text;
    if (files != nullptr) files->push_back(file);
    return ReadSuiteFile(file);
  };
  Suite suite = FIRELINE_TRY(
      LoadSuite(options.suite_file, options.parameters, read_file,
                {options.object, options.source.empty() ? options.dataset : options.source},
                {options.now, options.result_format, options.list_unexpected}));
  const std::vector<std::string>& names = options.check_names;
  for (const auto& [entry, name] : std::views::zip(suite.entries, names)) {
    const auto number = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (Rule* rule = std::get_if<Rule>(&entry)) rule->check = {number, name};
  }
  return suite;
}

}  // namespace fireline

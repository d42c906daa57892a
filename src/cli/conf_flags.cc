#include "cli/conf_flags.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline::cli {

void ConfFlags::AddTo(CLI::App& command, const char* group) {
  command.add_option("--conf", pairs_, "A setting, such as spark.datahub.rest.server=URL")
      ->type_name("K=V")
      ->take_all()
      ->allow_extra_args(false)
      ->group(group);
  command
      .add_option("--conf-file", file_, "Settings as in spark-defaults.conf; the place for secrets")
      ->type_name("FILE")
      ->check(RefuseEmpty)
      ->group(group);
}

Result<lineage::Settings> ConfFlags::Settings() const {
  if (read_) return *read_;
  lineage::Settings settings;
  if (!file_.empty()) {
    std::ifstream file(file_);
    for (std::string text; std::getline(file, text);) {
      const std::string_view line = TrimBlanks(WithoutByteOrderMark(text));
      const std::size_t gap = line.find_first_of("=: \t");
      if (line.starts_with('#') || gap == std::string_view::npos) continue;
      std::string_view value = TrimBlanks(line.substr(gap));
      if (value.starts_with('=') || value.starts_with(':')) value.remove_prefix(1);
      settings.Set(line.substr(0, gap), ReplaceAll(TrimBlanks(value), "\\\\", "\\"));
    }
    if (!file.eof()) return UsageError("cannot read {}: {}", file_, std::strerror(errno));
  }
  for (const std::string& pair : pairs_) {
    const auto [name, value] = FIRELINE_TRY(SplitPair(pair, "--conf takes K=V, and"));
    settings.Set(name, value);
  }
  return read_.emplace(std::move(settings));
}

}  // namespace fireline::cli

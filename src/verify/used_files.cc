#include "verify/used_files.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "core/error.h"
#include "disk/locked_file.h"
#include "engines/local/files/listing.h"
#include "verify/compared_sources.h"
#include "verify/repository_use.h"

namespace fireline {
namespace {

bool IsSameFile(const std::string& left, const std::string& right) {
  std::error_code absent;
  return std::filesystem::equivalent(left, right, absent);
}

bool HoldsAsData(const UsedPath& source, const std::string& file) {
  std::error_code absent;
  if (source.path.contains("://") || !std::filesystem::is_regular_file(file, absent)) return false;
  const Result<FileListing> listed = ListFiles(source.path, source.format);
  return listed && std::ranges::any_of(listed->files, [&](const SourceFile& data) {
           return IsSameFile(data.path, file);
         });
}

}  // namespace

std::vector<UsedPath> PathsUsed(const CheckOptions& options, Suite& suite,
                                std::span<const std::string> suite_files,
                                const std::string& source) {
  std::vector<UsedPath> used = {
      {"input", source, options.read.format ? options.read.format : suite.read.format},
      {"store", options.store},
      {"repository", options.repository}};
  if (suite.repository && !suite.repository->is_table)
    used.push_back({"repository", BesideSuite(*suite.repository, options.suite_file).name});
  for (const std::string& file : suite_files) used.push_back({"input", file});
  for (const Reference* reference : ReferencesOf(suite))
    used.push_back({"input", reference->source, reference->read.format});
  for (const std::string& place : std::views::values(options.references))
    used.push_back({"input", place});
  std::erase_if(used, [](const UsedPath& each) { return each.path.empty(); });
  return used;
}

Status CheckReportFiles(std::span<const std::string> reports, std::span<const UsedPath> used) {
  for (const std::string& report : reports) {
    for (const UsedPath& each : used) {
      if (Resolved(report) == Resolved(each.path) || IsSameFile(report, each.path))
        return UsageError("--output would overwrite the {} {}", each.role, each.path);
      if (HoldsAsData(each, report))
        return UsageError("--output would overwrite {}, which is data of {}", report, each.path);
    }
  }
  return {};
}

}  // namespace fireline

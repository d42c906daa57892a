#pragma once

#include <string>

#include "report/html/html.h"
#include "store/file_store.h"

// The content of each page. Links are relative, so that a proxy may put the pages under a path.

namespace fireline::server {

Result<html::Html> HealthPage(FileStore& store);
/// A usage error if the dataset has no run.
Result<html::Html> TablePage(FileStore& store, const std::string& dataset);
/// A usage error if there is no such run.
Result<html::Html> RunPage(FileStore& store, std::int64_t id);
Result<html::Html> SuitesPage(FileStore& store);
Result<html::Html> LineagePage(FileStore& store);

std::string LinkToTable(const std::string& dataset);
/// `2031-06-10 12:00 UTC`
std::string WhenRun(const RunSummary& run);

}  // namespace fireline::server

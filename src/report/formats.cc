#include "report/formats.h"

namespace fireline {

const std::vector<std::string>& ReportFormats() {
  static const std::vector<std::string> formats = {"table", "json", "junit", "markdown",
                                                   "html",  "gx",   "deequ"};
  return formats;
}

std::string RenderReport(const Report& report, std::string_view format, bool colour) {
  if (format == "json") return RenderJson(report);
  if (format == "deequ") return RenderDeequ(report);
  if (format == "gx") return RenderGx(report);
  if (format == "junit") return RenderJunit(report);
  if (format == "markdown") return RenderMarkdown(report);
  if (format == "html") return RenderHtml(report);
  return RenderTable(report, colour);
}

}  // namespace fireline

#include <algorithm>

#include "caller.h"
#include "core/text.h"
#include "dq_agent.h"
#include "fireline/profile.h"
#include "options.h"
#include "report/formats.h"

// fireline/_native.pyi describes this module.

namespace fireline::python {
namespace {

/// A DataFrame's view is dropped, so its queries become patterns for `spark.sql(query, df=df)`.
void ReplaceView(const std::string& view, Report& report) {
  for (RuleResult& result : report.results) {
    const std::string escaped = ReplaceAll(ReplaceAll(result.failing_query, "{", "{{"), "}", "}}");
    result.failing_query = ReplaceAll(escaped, view, "{df}");
  }
}

Report RunCheck(nb::handle settings) {
  const Given given(settings);
  Caller caller;
  CheckOptions options;
  const auto open = TakeSource(given, caller, options);
  TakeCheck(given, caller, options);
  Report report = caller.Run([&] { return open().and_then([&] { return Check(options); }); });
  if (given.Has("view")) ReplaceView(given.Text("view"), report);
  return report;
}

template <class Product>
Product RunProfiler(nb::handle settings, Result<Product> (*produce)(const ProfileOptions&)) {
  const Given given(settings);
  Caller caller;
  ProfileOptions options;
  const auto open = TakeSource(given, caller, options);
  given.Take<std::size_t>("histogram_limit", options.histogram_limit);
  given.Take<bool>("show_cells", options.show_cells);
  return caller.Run([&] { return open().and_then([&] { return produce(options); }); });
}

[[noreturn]] void RefuseFormat(const std::string& format) {
  throw nb::value_error(("there is no format " + Quoted(format)).c_str());
}

nb::str RenderCheck(const Report& report, nb::handle name) {
  const std::string format = TextOf(name);
  if (!std::ranges::contains(ReportFormats(), format)) RefuseFormat(format);
  return ToPython(RenderReport(report, format));
}

nb::str RenderProfile(const Profile& profile, nb::handle name) {
  const std::string format = TextOf(name);
  if (format == "json") return ToPython(RenderJson(profile));
  if (format == "deequ") return ToPython(RenderDeequJson(profile));
  if (format == "html") return ToPython(RenderHtml(profile));
  if (format != "table") RefuseFormat(format);
  return ToPython(RenderTable(profile));
}

}  // namespace

NB_MODULE(_native, module) {     // NOLINT(performance-unnecessary-value-param)
  nb::set_leak_warnings(false);  // A notebook may hold a report to its end.
  module.attr("version") = FIRELINE_VERSION;
  nb::class_<Report>(module, "Report").def("render", RenderCheck);
  nb::class_<Profile>(module, "Profile").def("render", RenderProfile);
  module.def("check", RunCheck);
  module.def("profile", [](nb::handle given) { return RunProfiler(given, ProfileSource); });
  module.def("suggest",
             [](nb::handle given) { return ToPython(RunProfiler(given, SuggestSuite).yaml); });
  module.def("fetch_config", FetchConfig);
  module.def("run_agent", RunAgent);
}

}  // namespace fireline::python

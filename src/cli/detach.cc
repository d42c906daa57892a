#include "cli/detach.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/arguments.h"
#include "cli/json_output.h"
#include "cli/settings.h"
#include "core/secrets.h"
#include "jobs/worker.h"

namespace fireline::cli {
namespace {

/// Those of `--suite <(…)` and its like.
std::vector<int> DescriptorsNamedIn(const std::vector<std::string>& args) {
  constexpr std::string_view kFolder = "/fd/";
  std::vector<int> descriptors;
  for (const std::string& arg : args) {
    if (const std::size_t at = arg.find(kFolder); at != std::string::npos)
      std::from_chars(&arg[at + kFolder.size()], arg.data() + arg.size(),
                      descriptors.emplace_back());
  }
  return descriptors;
}

}  // namespace

Result<jobs::Registry> OpenRegistry() {
  return jobs::Registry(FIRELINE_TRY(FolderSetting("", "SCQ_JOBS_DIR", ".spark-connect-cli/jobs")));
}

Result<ExitCode> RunAsJob(const Invocation& invocation, jobs::Record fields,
                          const std::function<Result<ExitCode>(const jobs::Job&)>& work) {
  const auto is_input = [](const std::string& arg) { return arg.ends_with("/dev/stdin"); };
  if (std::ranges::any_of(invocation.args, is_input))
    return UsageError("a job has no standard input; give it a file, or <(…)");
  const std::string program = invocation.as_scq ? "scq" : "fireline";
  fields["argv"].push_back(program);
  for (const std::string& arg : MaskedArguments(invocation.args)) fields["argv"].push_back(arg);
  const auto run = [&](const jobs::Job& job) -> jobs::Outcome {
    const Result<ExitCode> code = WithoutExceptions([&] { return work(job); });
    if (code) return {*code, *code == kDataFailed ? "the data failed a rule" : ""};
    Error error = code.error();
    error.message = MaskSecrets(error.message);
    return {ReportFatal(error, true), error.message};
  };
  const jobs::Job job = FIRELINE_TRY(
      jobs::Detach(FIRELINE_TRY(OpenRegistry()), fields, DescriptorsNamedIn(invocation.args), run));
  return PrintDocument(
      {{"job_id", job.id()},
       {"state", "running"},
       {"message", fmt::format("follow it with: {} jobs status {}", program, job.id())}});
}

void DetachFlag::AddTo(CLI::App& command) {
  command.add_flag("--detach", is_set_, "Run it as a job, and print the id for 'jobs'");
}

Result<ExitCode> DetachFlag::Run(const std::string& kind, const std::string& source,
                                 const std::function<Result<ExitCode>()>& work) const {
  if (!is_set_) return work();
  jobs::Record fields = {{"kind", kind}};
  if (!source.empty()) fields["source"] = WithoutCredentials(source);
  return RunAsJob(*invocation_, std::move(fields), [&](const jobs::Job&) { return work(); });
}

}  // namespace fireline::cli

#include <iostream>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/detach.h"
#include "cli/flag_values.h"
#include "cli/output.h"
#include "cli/scq_command.h"
#include "cluster/yarn.h"
#include "core/text.h"

namespace fireline::cli {
namespace {

constexpr const char* kCompletionExamples = R"(  source <(@ completion bash)
  @ completion zsh > ~/.zfunc/_@)";

// The words go by a pipe, since they may hold a secret. With no candidates, files are offered.
constexpr const char* kBashScript = R"sh(_complete_NAME() {
  mapfile -t COMPREPLY < <(printf '%s\n' "${COMP_WORDS[@]:1:COMP_CWORD}" |
    "${1/#\~/$HOME}" completion --candidates 2>/dev/null)
}
complete -o default -F _complete_NAME NAME
)sh";
constexpr const char* kZshScript = R"sh(#compdef NAME
_NAME() {
  local -a candidates
  candidates=(${(f)"$(printf '%s\n' "${(@)words[2,CURRENT]}" |
    ${~words[1]} completion --candidates 2>/dev/null)"})
  if (( $#candidates )); then compadd -a candidates; else _files; fi
}
if [[ $funcstack[1] == _NAME ]]; then _NAME "$@"; else compdef _NAME NAME; fi
)sh";

using Words = std::vector<std::string>;

/// A verb also takes the flags of its command, if it falls through to it.
std::vector<CLI::Option*> FlagsOfCommand(CLI::App& command) {
  std::vector<CLI::Option*> flags = command.get_options();
  if (command.get_fallthrough()) flags.append_range(command.get_parent()->get_options());
  return flags;
}

Words JobIds() {
  Words ids;
  const auto listing = OpenRegistry().and_then(&jobs::Registry::List);
  for (const auto& [job, record] : listing.value_or({}).jobs) ids.push_back(job.id());
  return ids;
}

Words FirstArguments(CLI::App& command) {
  Words words;
  for (const CLI::App* verb : command.get_subcommands(nullptr)) words.push_back(verb->get_name());
  const std::string& name = command.get_name();
  if (name == "exec") return {"summary", "jobs", "stages", "executors", "sql", "environment"};
  if (name == "completion") return ChoicesOf(*command.get_option("SHELL"));
  if (name == "cluster") {
    for (const cluster::YarnView& view : cluster::YarnViews()) words.emplace_back(view.name);
  }
  return command.get_option_no_throw("ID") != nullptr ? JobIds() : words;
}

/// `before` are the words between the program and the one that is being typed.
Words Candidates(CLI::App& program, const Words& before, std::string_view typed) {
  CLI::App* command = &program;
  CLI::Option* awaiting_value = nullptr;
  bool has_argument = false;
  for (const std::string& word : before) {
    if (word == "=") continue;  // bash makes a word of it.
    if (std::exchange(awaiting_value, nullptr) != nullptr) continue;
    if (word.starts_with('-')) {
      for (CLI::Option* flag : FlagsOfCommand(*command)) {
        if (flag->check_name(word) && flag->get_items_expected_min() > 0) awaiting_value = flag;
      }
    } else if (CLI::App* verb = command->get_subcommand_no_throw(word)) {
      command = verb;
    } else {
      has_argument = command != &program;
    }
  }
  if (awaiting_value != nullptr) return ChoicesOf(*awaiting_value);
  if (!typed.starts_with('-')) return has_argument ? Words() : FirstArguments(*command);
  Words flags;
  for (const CLI::Option* flag : FlagsOfCommand(*command)) {
    if (flag->get_group().empty()) continue;
    for (const std::string& name : flag->get_lnames()) flags.push_back("--" + name);
  }
  return flags;
}

class CompletionCommand : public JsonCommand {
 public:
  explicit CompletionCommand(CLI::App& program)
      : JsonCommand(program, "completion", "Print a script that completes commands in a shell",
                    ReplaceAll(kCompletionExamples, "@", program.get_name())),
        program_(program) {
    parser()
        .add_option("SHELL", shell_, "bash or zsh")
        ->check(OneOf({"bash", "zsh"}))
        ->type_name("");
    parser().add_flag("--candidates", wants_candidates_)->group("");
  }

  Result<ExitCode> Run() override {
    if (shell_.empty() && !wants_candidates_) return UsageError("name a shell: bash or zsh");
    const char* script = shell_ == "bash" ? kBashScript : kZshScript;
    FIRELINE_TRY(WriteStandardOutput(
        wants_candidates_ ? CandidatesOfInput() : ReplaceAll(script, "NAME", program_.get_name())));
    return kPassed;
  }

 private:
  [[nodiscard]] std::string CandidatesOfInput() const {
    Words words;
    for (std::string line; std::getline(std::cin, line);) words.push_back(line);
    std::string typed;
    if (!words.empty() && words.back() != "=") {
      typed = words.back();
      words.pop_back();
    }
    std::string lines;
    for (const std::string& word : Candidates(program_, words, typed)) {
      if (word.starts_with(typed)) lines += word + '\n';
    }
    return lines;
  }

  CLI::App& program_;
  std::string shell_;
  bool wants_candidates_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCompletionCommand(CLI::App& program) {
  return std::make_unique<CompletionCommand>(program);
}

}  // namespace fireline::cli

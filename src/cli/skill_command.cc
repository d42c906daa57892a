#include <filesystem>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/json_output.h"
#include "cli/output.h"
#include "cli/scq_command.h"
#include "cli/settings.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::cli {
namespace {

constexpr std::string_view kSkill =
#include "SKILL.md.inc"
    ;

class SkillCommand : public JsonCommand {
 public:
  explicit SkillCommand(CLI::App& program)
      : JsonCommand(program, "skill", "Teach an AI agent to use this program",
                    "  @ skill install\n  @ skill install --dir .agents/skills"),
        // As scq, it takes the place of scq's own skill.
        name_(program.get_name() == "scq" ? "spark-connect-cli" : "fireline") {
    parser().require_subcommand(1);
    parser().add_option("--format")->group("");
    AcceptRemote(parser());
    parser()
        .add_subcommand("install", "Write SKILL.md into a folder of skills")
        ->fallthrough()
        ->add_option("--dir", folder_, "Or $SKILLS_DIR; ~/.agents/skills by default")
        ->type_name("DIR");
  }

  Result<ExitCode> Run() override {
    const std::filesystem::path folder =
        FIRELINE_TRY(FolderSetting(folder_, "SKILLS_DIR", ".agents/skills")) / name_;
    std::error_code error;
    create_directories(folder, error);
    if (error) return UsageError("cannot make {}: {}", folder.string(), error.message());
    const std::string file = folder / "SKILL.md";
    FIRELINE_TRY(WriteFile(file, ReplaceAll(kSkill, "name: fireline", "name: " + name_)));
    return PrintDocument({{"installed", file}});
  }

 private:
  std::string name_;
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> MakeSkillCommand(CLI::App& program) {
  return std::make_unique<SkillCommand>(program);
}

}  // namespace fireline::cli

#include <cstddef>
#include <string>

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/detach.h"
#include "cli/flag_values.h"
#include "cli/output.h"
#include "cli/source_flags.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "fireline/profile.h"

namespace fireline::cli {
namespace {

constexpr const char* kProfileFooter = R"(Examples:
  fireline profile orders.parquet
  fireline profile lake/orders --where "day = '2031-06-10'" --format json
  fireline profile sales.orders --engine sc://spark:15002)";

constexpr const char* kSuggestFooter = R"(Examples:
  fireline suggest orders.parquet > orders.yaml
  fireline suggest orders.csv --delimiter ';' --decimal ,
  fireline suggest sales.orders --engine sc://spark:15002 --format deequ)";

/// `fireline profile` or `fireline suggest`, which take the same flags.
class ProfileCommand : public Subcommand {
 public:
  enum class Product { kProfile, kSuite };

  ProfileCommand(CLI::App& program, const Invocation& invocation, Product product);

  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  [[nodiscard]] Result<std::string> Produce(const SourceOptions& source) const;

  Product product_;
  DetachFlag detach_;
  SourceFlags source_;
  std::size_t histogram_limit_ = ProfileOptions().histogram_limit;
  std::size_t examples_ = 3;
  std::string format_;
};

ProfileCommand::ProfileCommand(CLI::App& program, const Invocation& invocation, Product product)
    : Subcommand(program, product == Product::kProfile ? "profile" : "suggest",
                 product == Product::kProfile ? "Describe each column of a table"
                                              : "Write a suite that a table passes today"),
      product_(product),
      detach_(invocation),
      format_(product == Product::kProfile ? "table" : "yaml") {
  const bool profiles = product == Product::kProfile;
  CLI::App& command = parser();
  command.footer(profiles ? kProfileFooter : kSuggestFooter);
  std::vector<std::string> formats = {format_, "json", "deequ"};
  if (profiles) formats.emplace_back("html");
  command.add_option("--format", format_, fmt::format("The output: {}", fmt::join(formats, ", ")))
      ->check(OneOf(formats))
      ->type_name("FORMAT");
  command
      .add_option("--histogram-limit", histogram_limit_,
                  "Count the values of columns that have about this many at most")
      ->check(CLI::Range(0, 10'000).description(""))
      ->type_name("N")
      ->capture_default_str();
  command
      .add_option("--examples", examples_,
                  profiles ? "Common values to show for each column; 0 counts none"
                           : "With 0, suggest no rule that lists a column's values")
      ->check(CLI::Range(0, 10'000).description(""))
      ->type_name("N")
      ->capture_default_str();
  detach_.AddTo(command);
  source_.AddTo(command);
}

Result<std::string> ProfileCommand::Produce(const SourceOptions& source) const {
  const ProfileOptions options{source, histogram_limit_, examples_ > 0};
  if (product_ == Product::kSuite) {
    const SuggestedSuite suite = FIRELINE_TRY(SuggestSuite(options));
    return format_ == "yaml" ? suite.yaml : RenderDeequJson(suite);
  }
  const Profile profile = FIRELINE_TRY(ProfileSource(options));
  if (format_ == "table") return RenderTable(profile, WantsColour(stdout), examples_);
  if (format_ == "html") return RenderHtml(profile);
  return format_ == "json" ? RenderJson(profile) : RenderDeequJson(profile);
}

Result<ExitCode> ProfileCommand::Run() {
  FIRELINE_TRY(source_.Validate());
  return detach_.Run(parser().get_name(), source_.source(), [&]() -> Result<ExitCode> {
    const std::string output =
        FIRELINE_TRY(source_.Read([&](const SourceOptions& source) { return Produce(source); }));
    FIRELINE_TRY(WriteStandardOutput(output));
    return kPassed;
  });
}

}  // namespace

std::unique_ptr<Command> MakeProfileCommand(CLI::App& program, const Invocation& invocation) {
  return std::make_unique<ProfileCommand>(program, invocation, ProfileCommand::Product::kProfile);
}

std::unique_ptr<Command> MakeSuggestCommand(CLI::App& program, const Invocation& invocation) {
  return std::make_unique<ProfileCommand>(program, invocation, ProfileCommand::Product::kSuite);
}

}  // namespace fireline::cli

#include "cli/command.h"

#include <CLI/CLI.hpp>

namespace fireline::cli {

Subcommand::Subcommand(CLI::App& parent, const std::string& name, const std::string& summary)
    : parser_(parent.add_subcommand(name, summary)) {}

bool Subcommand::IsChosen() const { return parser_->parsed(); }

}  // namespace fireline::cli

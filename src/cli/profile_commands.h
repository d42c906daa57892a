#pragma once

#include <cstddef>
#include <string>

#include "cli/command.h"
#include "cli/detach.h"
#include "cli/source_flags.h"
#include "fireline/profile.h"

namespace fireline::cli {

/// `fireline profile` or `fireline suggest`, which take the same flags.
class ProfileCommand : public Command {
 public:
  enum class Product { kProfile, kSuite };
  using enum Product;

  ProfileCommand(CLI::App& program, const Invocation& invocation, Product product);

  [[nodiscard]] bool IsChosen() const override;
  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  [[nodiscard]] Result<std::string> Produce(const SourceOptions& source) const;

  Product product_;
  DetachFlag detach_;
  CLI::App* parser_;
  SourceFlags source_;
  std::size_t histogram_limit_ = ProfileOptions().histogram_limit;
  std::size_t examples_ = 3;
  std::string format_;
};

}  // namespace fireline::cli

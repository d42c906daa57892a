#pragma once

#include <string>

#include "cli/conf_flags.h"
#include "fireline/check.h"

namespace fireline::cli {

/// The flags by which `check` tells catalogues and people of its verdict.
class PublishFlags {
 public:
  void AddTo(CLI::App& command);

  /// Fails before the check if it could not be published.
  [[nodiscard]] Status Validate(const std::string& source) const;
  /// A fault of delivery is a note, since it does not change the verdict.
  void Publish(const Report& report, const CheckOptions& options) const;

 private:
  [[nodiscard]] Status ToCatalogues(const Report& report, const CheckOptions& options) const;

  bool publishes_ = false;
  ConfFlags conf_;
  std::string webhook_;
  std::string webhook_format_;
};

}  // namespace fireline::cli

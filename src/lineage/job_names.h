#pragma once

#include <string>

#include "lineage/model.h"

namespace fireline::lineage {

/// DataHub's names for an application.
struct Flow {
  std::string name;
  std::string instance;  ///< Of the platform; may be empty.
  std::string cluster;
  std::string urn;

  static Flow Of(const Application& application);
  [[nodiscard]] std::string JobUrn(const std::string& job) const;
};

/// `my_app.execute_insert_into_hadoop_fs_relation_command.warehouse_t`
std::string JobNameOf(const Application& application, const Execution& execution);

}  // namespace fireline::lineage

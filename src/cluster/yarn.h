#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/rest_api.h"

namespace fireline::cluster {

/// Something that a ResourceManager lists.
struct YarnView {
  std::string_view name;
  std::string_view path;    ///< Below `ws/v1/cluster`.
  std::string_view marker;  ///< Each object of the answer that has this field is a row.
  std::vector<std::string> columns;
};

std::span<const YarnView> YarnViews();

/// `path` is a view's name, perhaps with more after it, or any other path of the cluster API.
Result<Json> AskYarn(const RestApi& resource_manager, std::string_view path);

/// Null if the path is of no view.
const YarnView* ViewOfPath(std::string_view path);
/// Queues nest, and each scheduler nests them its own way.
std::vector<Json> RowsOfView(const YarnView& view, const Json& answer);

}  // namespace fireline::cluster

#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/json.h"
#include "fireline/error.h"

namespace fireline {
class HttpClient;
}

namespace fireline::cluster {

/// The JSON resources under one URL. It can only GET.
class RestApi {
 public:
  /// A URL without a scheme is taken for HTTP.
  static Result<RestApi> At(std::string url, const std::string& ca_file);

  [[nodiscard]] RestApi Below(std::string_view path) const;
  /// Follows redirects, as a standby ResourceManager gives. Every failure is `kSource` or `kUsage`.
  [[nodiscard]] Result<Json> Get(std::string_view path) const;

 private:
  std::string base_;
  std::shared_ptr<HttpClient> client_;
};

/// Refuses a path that could lead out from under its base, however it is spelt.
Status CheckRestPath(std::string_view path);

}  // namespace fireline::cluster

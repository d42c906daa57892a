#pragma once

#include <map>
#include <string>

#include "net/http_client.h"

namespace fireline::trino {

/// Trino keeps no sessions: `USE` or `SET SESSION` answers with headers, which the client sends
/// back with every later statement.
class SessionState {
 public:
  SessionState(const std::string& catalog, const std::string& schema);

  void Update(const HttpHeaders& response);
  void AddTo(HttpHeaders& request) const;

 private:
  using Entries = std::map<std::string, std::string>;

  Entries values_;                        ///< By request header.
  std::map<std::string, Entries> lists_;  ///< The same, for lists of `name=value`, still encoded.
};

}  // namespace fireline::trino

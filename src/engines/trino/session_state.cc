#include "engines/trino/session_state.h"

#include <array>

namespace fireline::trino {
namespace {

struct SessionHeader {
  const char* request;
  std::string_view set;
  std::string_view clear;
};

constexpr std::array kValueHeaders = {
    SessionHeader{"X-Trino-Catalog", "x-trino-set-catalog"},
    SessionHeader{"X-Trino-Schema", "x-trino-set-schema"},
    SessionHeader{"X-Trino-Path", "x-trino-set-path"},
};
constexpr std::array kListHeaders = {
    SessionHeader{"X-Trino-Session", "x-trino-set-session", "x-trino-clear-session"},
    SessionHeader{"X-Trino-Role", "x-trino-set-role"},
    SessionHeader{"X-Trino-Prepared-Statement", "x-trino-added-prepare",
                  "x-trino-deallocated-prepare"},
};

}  // namespace

SessionState::SessionState(const std::string& catalog, const std::string& schema)
    : values_{{"X-Trino-Catalog", catalog},
              {"X-Trino-Schema", schema},
              {"X-Trino-Source", "fireline"},
              {"X-Trino-Time-Zone", "UTC"},
              // Without the first, every time is rounded to milliseconds.
              {"X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME,PATH"}} {}

void SessionState::Update(const HttpHeaders& response) {
  for (const auto& [name, value] : response) {
    for (const SessionHeader& header : kValueHeaders) {
      if (name == header.set) values_[header.request] = value;
    }
    for (const SessionHeader& header : kListHeaders) {
      if (name == header.set) lists_[header.request][value.substr(0, value.find('='))] = value;
      if (name == header.clear) lists_[header.request].erase(value);
    }
  }
}

void SessionState::AddTo(HttpHeaders& request) const {
  for (const auto& [header, value] : values_) {
    if (!value.empty()) request.emplace_back(header, value);
  }
  for (const auto& [header, entries] : lists_) {
    std::string list;
    for (const auto& [name, entry] : entries) list += (list.empty() ? "" : ",") + entry;
    if (!list.empty()) request.emplace_back(header, list);
  }
}

}  // namespace fireline::trino

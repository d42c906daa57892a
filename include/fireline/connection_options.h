#pragma once

#include <cstdint>
#include <string>

namespace fireline {

/// How to reach a Spark Connect or Trino server, beside what its URL says.
struct ConnectionOptions {
  std::string token;     ///< A bearer token. One in the URL wins.
  std::string password;  ///< For Trino's basic authentication. One in the URL wins.
  std::string ca_file;   ///< Certificates to trust, in PEM, in place of the system's.
  std::int64_t connect_timeout = 10'000'000;  ///< Microseconds.
  /// Leaves a new Spark session with the server's ANSI mode and time zone, as PySpark does.
  bool keep_server_settings = false;
};

}  // namespace fireline

#include "net/certificates.h"

#include <filesystem>

#include "core/environment.h"

namespace fireline {

std::string TrustedCertificates(const std::string& named) {
  if (!named.empty()) return named;
  const std::string chosen = FromEnvironment("SSL_CERT_FILE");
  for (const char* file : {chosen.c_str(), "/etc/ssl/certs/ca-certificates.crt",
                           "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
    std::error_code absent;
    if (std::filesystem::exists(file, absent)) return file;
  }
  return "";
}

}  // namespace fireline

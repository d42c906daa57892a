#pragma once

#include <string>

namespace fireline {

/// The file of certificates to trust: `named` if it is not empty, and else the system's. Libraries
/// would look where they were built, which an installed copy has left behind.
std::string TrustedCertificates(const std::string& named);

}  // namespace fireline

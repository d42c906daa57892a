#include "engines/arrow/s3.h"

#include <cstdlib>
#include <tuple>

#include "core/environment.h"
#include "core/error.h"
#include "engines/arrow/arrow_status.h"
#include "net/certificates.h"

namespace fireline {

Result<arrow::fs::S3Options> DefaultS3Options() {
  FIRELINE_TRY(FromArrow(arrow::fs::EnsureS3Initialized()));
  // Or a program that links the library would crash as it ends.
  [[maybe_unused]] static const int registered =
      std::atexit([] { std::ignore = arrow::fs::EnsureS3Finalized(); });
  arrow::fs::S3Options options = arrow::fs::S3Options::Defaults();
  options.tls_ca_file_path = TrustedCertificates(FromEnvironment("FIRELINE_CA_FILE"));
  options.connect_timeout = options.request_timeout = 10;
  return options;
}

}  // namespace fireline

#include "lineage/identifiers.h"

#include <array>

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "core/text.h"

namespace fireline::lineage {

std::string UrnPart(std::string_view name) {
  return ReplaceAll(ReplaceAll(ReplaceAll(name, ",", "%2C"), "(", "%28"), ")", "%29");
}

std::string ColumnUrn(const NamedDataset& dataset, std::string_view column) {
  return fmt::format("urn:li:schemaField:({},{})", dataset.urn, UrnPart(column));
}

std::string Md5Hex(std::string_view text) {
  std::array<unsigned char, 16> digest{};
  EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_md5(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string UuidOf(std::string_view text) {
  const std::string hex = Md5Hex(text);
  return fmt::format("{}-{}-3{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(13, 3),
                     hex.substr(17, 3), hex.substr(20));
}

}  // namespace fireline::lineage

#include "publish/datahub/proposal.h"

#include "core/text.h"
#include "lineage/identifiers.h"

namespace fireline::publish {
namespace {

Json ProposalOf(const std::string& urn, const char* change, std::string_view aspect,
                const char* content_type, const Json& value) {
  constexpr std::size_t kTypeStart = std::string_view("urn:li:").size();
  // Rest.li reads each character of the value as one byte, so it has to be ASCII.
  return {{"entityType", urn.substr(kTypeStart, urn.find(':', kTypeStart) - kTypeStart)},
          {"entityUrn", urn},
          {"changeType", change},
          {"aspectName", aspect},
          {"aspect", {{"contentType", content_type}, {"value", lineage::Dumped(value)}}}};
}

}  // namespace

Json Upsert(const std::string& urn, std::string_view aspect, const Json& value) {
  return ProposalOf(urn, "UPSERT", aspect, "application/json", value);
}

Json Patch(const std::string& urn, std::string_view aspect, const Json& operations) {
  return ProposalOf(urn, "PATCH", aspect, "application/json-patch+json", operations);
}

std::string PathStep(std::string_view text) {
  return '/' + ReplaceAll(ReplaceAll(text, "~", "~0"), "/", "~1");
}

Json Stamp(std::int64_t time) { return {{"time", time}, {"actor", "urn:li:corpuser:datahub"}}; }

std::string PlatformUrn(std::string_view platform) {
  return "urn:li:dataPlatform:" + lineage::UrnPart(platform);
}

}  // namespace fireline::publish

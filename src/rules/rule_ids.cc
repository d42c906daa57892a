#include "rules/rule_ids.h"

#include <fmt/ranges.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace fireline {

std::string RuleIds::Next(const Rule& rule) {
  const std::string identity =
      fmt::format("{}\n{}\n{}", rule.key, fmt::join(rule.columns, "\n"), rule.definition);
  for (std::uint32_t& seed = repeats_[identity];; ++seed) {
    const std::uint32_t id = XXH32(identity.data(), identity.size(), seed);
    if (taken_.insert(id).second) return fmt::format("{:08x}", id);
  }
}

}  // namespace fireline

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "rules/suite.h"

namespace fireline {

/// Gives each rule an id from what it asks, so that it does not change when others are added.
class RuleIds {
 public:
  std::string Next(const Rule& rule);

 private:
  std::map<std::string, std::uint32_t> repeats_;
  std::set<std::uint32_t> taken_;
};

}  // namespace fireline

#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fireline/error.h"
#include "lineage/fields.h"
#include "lineage/settings.h"

namespace fireline::publish {

using lineage::Settings;

enum class Format { kDataHub, kOpenLineage };

struct Undelivered {
  std::vector<Json> messages;
  std::string reason;  ///< Holds no secret.
};

class Emitter {
 public:
  virtual ~Emitter() = default;

  virtual Undelivered Send(std::span<const Json> messages) = 0;
};

/// Connects to nothing yet. Fails on settings that cannot work.
Result<std::unique_ptr<Emitter>> MakeEmitter(Format format, const Settings& settings);

// Its kinds.
std::unique_ptr<Emitter> MakeRestEmitter(const Settings& settings);
std::unique_ptr<Emitter> MakeOpenLineageEmitter(const Settings& settings);
std::unique_ptr<Emitter> MakeKafkaEmitter(const Settings& settings);
Status PutInS3(const Settings& settings, const std::string& key, const std::string& content);

}  // namespace fireline::publish

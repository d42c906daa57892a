#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "lineage/fields.h"

namespace fireline::lineage {

/// Turns the events of Spark's own log into the lines of a spool, with a `printed` plan for an
/// analyzed one.
class EventLogTranslator {
 public:
  /// Whether the line is an event that tells nothing of lineage, and need not be parsed.
  static bool IsPassedOver(std::string_view line);

  std::optional<Json> Translate(const Json& event);

 private:
  [[nodiscard]] Json Line(const char* kind, const Json& time) const;
  void NoteEnvironment(const Json& event);
  std::optional<Json> EndExecution(const Json& event);
  std::optional<Json> EndJob(const Json& event);
  [[nodiscard]] Json Progress(const Json& progress) const;

  std::string run_;
  std::string version_;
  std::string folder_;
  Json conf_;
  std::map<std::int64_t, Json> executions_;
  std::map<std::int64_t, Json> jobs_;
};

}  // namespace fireline::lineage

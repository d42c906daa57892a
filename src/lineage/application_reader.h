#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "lineage/plan/resolver.h"

namespace fireline::lineage {

/// Takes lineage as it is found. The datasets that it points to last until `OnLast` returns.
class Consumer {
 public:
  virtual ~Consumer() = default;

  virtual void OnExecution(const Application& application, const Execution& execution) = 0;
  /// The application has ended, or its events have.
  virtual void OnLast(const Application& application) = 0;
  virtual void Warn(const std::string& warning) = 0;
};

/// Makes executions of one application's spool lines.
class ApplicationReader {
 public:
  /// `overrides` win over the application's own settings.
  static Result<std::unique_ptr<ApplicationReader>> Start(const Json& line,
                                                          const Settings& overrides,
                                                          Consumer& consumer);
  ApplicationReader(Application application, Naming naming, Consumer& consumer);

  void Read(Json line);
  void Finish(std::optional<std::int64_t> ended);

 private:
  struct Held {
    Json line;
    Place target;
  };

  void Hold(Json line);
  void ResolveGroup(std::span<const Held> group);
  NodeLineage ResolvePrinted(const Held& outer, std::span<const Held* const> inner,
                             const Place& target);
  NodeLineage ResolveFiles(const Json& line);
  void Report(const Json& line, NodeLineage rows);

  Application application_;
  Naming naming_;
  Consumer& consumer_;
  PlanResolver resolver_;
  std::set<std::string> unknown_nodes_;
  /// By root, the executions that wait for it to end.
  std::map<std::int64_t, std::vector<Held>> held_;
  std::set<std::int64_t> ended_roots_;
};

}  // namespace fireline::lineage

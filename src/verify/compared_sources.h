#pragma once

#include <memory>

#include "fireline/check.h"
#include "rules/other_sources.h"
#include "verify/source.h"

namespace fireline {

/// The other sources of all its rules.
std::vector<Reference*> ReferencesOf(Suite& suite);

/// Gives each table that `options.references` names its files, or its real name.
/// Returns a note on each that no rule uses.
std::vector<std::string> ResolveReferences(Suite& suite, const CheckOptions& options,
                                           bool on_server);

/// Opens other sources where `references` would: tables and URLs on the source's server, and other
/// files here. The arguments must outlive it.
class ComparedSources final : public OtherSources {
 public:
  ComparedSources(const Source& source, const SourceOptions& options, SourceUse use)
      : source_(source), options_(options), use_(std::move(use)) {}

  [[nodiscard]] bool IsOnServer(const Reference& other) const;
  [[nodiscard]] Result<std::unique_ptr<Dataset>> Open(const Reference& other) const;

  [[nodiscard]] Result<Schema> SchemaOf(const Reference& other) const override;
  [[nodiscard]] Result<OtherMeasurement> MetricOf(
      const Reference& other, const Analyzer& analyzer,
      const std::vector<std::string>& columns) const override;

 private:
  const Source& source_;
  const SourceOptions& options_;
  SourceUse use_;
};

}  // namespace fireline

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "expr/parameters.h"
#include "formats/gx/kwargs.h"
#include "formats/gx/settings.h"
#include "rules/expectation.h"
#include "rules/suite.h"

namespace fireline::gx {

/// Turns the entries of one suite into rules.
class EntryReader {
 public:
  /// `defaults` are the suite's own parameters, which those of the run override.
  static Result<EntryReader> Make(bool is_legacy, const Json& defaults,
                                  const Parameters& parameters,
                                  const ExpectationSettings& settings);

  /// Whatever is wrong with the entry makes it a rule that is an error. With `on_column`, the
  /// caller will give the rule its column.
  Rule Read(const Json& entry, bool on_column = false);

  /// What the entries so far held that has no effect.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  EntryReader() = default;

  Status FillParameters(Json& filled, Json& portable) const;
  Status Lower(const Json& given, bool on_column, Rule& rule, Expectation& expectation);
  void Note(std::string note);

  std::shared_ptr<const ExpectationSuite> suite_;
  Json parameters_;
  Json result_format_;
  bool lists_rows_ = true;
  std::vector<std::string> notes_;
};

}  // namespace fireline::gx

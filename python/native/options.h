#pragma once

#include <optional>
#include <string>

#include "caller.h"
#include "fireline/check.h"

namespace fireline::python {

/// A dict that `fireline._options` has made, in which a setting may be absent.
class Given {
 public:
  explicit Given(nb::handle settings) : settings_(nb::cast<nb::dict>(settings)) {}

  [[nodiscard]] bool Has(const char* key) const { return settings_.contains(key); }
  [[nodiscard]] nb::object operator[](const char* key) const { return settings_[key]; }
  [[nodiscard]] std::string Text(const char* key) const {
    return Has(key) ? TextOf(settings_[key]) : "";
  }
  [[nodiscard]] std::map<std::string, std::string, std::less<>> Texts(const char* key) const;

  template <class Number, class Target>
  void Take(const char* key, Target& target) const {
    if (Has(key)) target = nb::cast<Number>(settings_[key]);
  }

 private:
  nb::dict settings_;
};

/// Reads the settings while the interpreter is locked. The function that it gives does the rest,
/// and belongs in the work.
std::function<Status()> TakeSource(const Given& given, Caller& caller, SourceOptions& options);

/// The rest of a check's options.
void TakeCheck(const Given& given, Caller& caller, CheckOptions& options);

}  // namespace fireline::python

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expr/parameters.h"

namespace fireline::convert {

/// A reader fills parameters in. To keep one, it is given a value that occurs nowhere else, and
/// that value is turned back into `${K}` in the YAML.
class StandIns {
 public:
  /// Sets with different seeds share no value.
  StandIns(Parameters given, int seed) : values_(std::move(given)), next_(seed) {}

  /// The given values and the stand-ins. It grows as files are noticed.
  [[nodiscard]] const Parameters& values() const { return values_; }
  [[nodiscard]] std::vector<std::string> names() const;

  /// Makes a stand-in for each parameter of a file that has no value yet.
  void Notice(std::string_view bytes);
  /// Gives another form, such as a fraction or a date, to the stand-in that a reader's error
  /// quotes. False if it quotes none, or that one has had every form.
  bool Reshape(std::string_view error);

  [[nodiscard]] std::string Restored(std::string text) const;

 private:
  struct StandIn {
    std::string name;
    int number = 0;
    std::size_t form = 0;
  };

  Parameters values_;
  std::vector<StandIn> stand_ins_;
  int next_;
};

/// Puts the values into SQL as literals. A value that dialects would quote differently stays a
/// parameter.
std::string WithValues(const std::string& sql, const Parameters& values);

}  // namespace fireline::convert

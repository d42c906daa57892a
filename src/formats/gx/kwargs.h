#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "rules/constant.h"

namespace fireline::gx {

using Json = nlohmann::json;

/// Takes the `NaN` and `Infinity` that Python writes, as strings. An error gives the line.
Result<Json> ParseJson(std::string_view text);
/// On one line.
std::string Dump(const Json& value);
/// Null if `object` is none, or has no such key.
const Json& MemberOf(const Json& object, std::string_view key);

// `what` names the value in an error.
Result<Constant> AsConstant(const Json& value, std::string_view what);
Result<double> AsNumber(const Json& value, std::string_view what);
Result<std::string> AsText(const Json& value, std::string_view what);
Result<std::vector<double>> AsNumbers(const Json& list, std::string_view what);

/// The arguments of one expectation. A null is as good as none. Errors spoil that entry alone.
class Kwargs {
 public:
  explicit Kwargs(const Json& values) : values_(values) {}

  /// From now on it is not given, and so stays unread.
  void Ignore(std::string_view name) { ignored_.emplace(name); }

  /// Null if it is not given.
  const Json& Get(std::string_view name);
  bool Has(std::string_view name) { return !Get(name).is_null(); }
  [[nodiscard]] bool IsGivenAsNull(std::string_view name) const;

  Result<bool> Flag(std::string_view name, bool fallback = false);
  Result<std::optional<double>> Number(std::string_view name);
  Result<std::optional<std::size_t>> Count(std::string_view name);
  Result<double> Share(std::string_view name, double fallback);
  Result<std::optional<Constant>> Bound(std::string_view name);
  /// The index of the word among `words`; 0 if it is not given.
  Result<std::size_t> Choice(std::string_view name, std::span<const std::string_view> words);

  // These must be given.
  Result<const Json*> List(std::string_view name);
  Result<std::string> Text(std::string_view name);
  Result<std::vector<std::string>> Texts(std::string_view name);
  /// Without its nulls, which equal nothing.
  Result<std::vector<Constant>> Members(std::string_view name);

  /// The arguments that nothing asked for.
  [[nodiscard]] std::vector<std::string> Unread() const;

 private:
  const Json& values_;
  std::set<std::string, std::less<>> read_;
  std::set<std::string, std::less<>> ignored_;
};

}  // namespace fireline::gx

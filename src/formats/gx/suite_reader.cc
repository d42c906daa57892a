#include "formats/gx/suite_reader.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "formats/gx/entry.h"
#include "formats/json_keys.h"

namespace fireline {

bool IsGxSuite(std::string_view bytes) {
  static constexpr std::array<std::string_view, 2> kKeys = {"expectations",
                                                            "expectation_suite_name"};
  return HasTopJsonKey(bytes, kKeys);
}

Result<Suite> ReadGxSuite(const SuiteFile& file) {
  using gx::Json;
  const Result<Json> root = gx::ParseJson(file.bytes);
  if (!root) return UsageError("{}: {}", file.path, root.error().message);
  const Json& entries = gx::MemberOf(*root, "expectations");
  if (!entries.is_array()) return UsageError("{}: 'expectations' must be a list", file.path);
  const bool is_legacy = root->contains("expectation_suite_name") ||
                         std::ranges::any_of(entries, [](const Json& entry) {
                           return entry.contains("expectation_type");
                         });
  const char* parameters_key =
      root->contains("suite_parameters") ? "suite_parameters" : "evaluation_parameters";
  gx::EntryReader reader = FIRELINE_TRY(gx::EntryReader::Make(
      is_legacy, gx::MemberOf(*root, parameters_key), file.parameters, file.expectations));

  Suite suite;
  const Json& name =
      gx::MemberOf(*root, root->contains("name") ? "name" : "expectation_suite_name");
  if (name.is_string()) suite.name = name.get<std::string>();
  for (const Json& entry : entries) suite.entries.emplace_back(reader.Read(entry));
  suite.notes = reader.notes();
  for (const JsonKey& key : RepeatedJsonKeys(file.bytes, /*most=*/20)) {
    suite.notes.push_back(fmt::format("{}, line {}: the key {} is given twice, and the last counts",
                                      file.path, key.line, Quoted(key.name)));
  }
  if (entries.empty()) suite.notes.emplace_back("the suite has no expectations");
  return suite;
}

}  // namespace fireline

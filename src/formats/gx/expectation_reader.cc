#include "formats/gx/expectation_reader.h"

#include "core/text.h"
#include "formats/gx/entry.h"

namespace fireline {
namespace {

/// A bare scalar is a number or a boolean only if JSON would spell it so, which `007` is not.
Result<gx::Json> JsonOfYaml(const YamlDocument& document, const YamlNode& node) {
  gx::Json json;
  if (node.IsList()) {
    json = gx::Json::array();
    for (const YamlNode& item : node.items)
      json.push_back(FIRELINE_TRY(JsonOfYaml(document, item)));
  } else if (node.IsMap()) {
    json = gx::Json::object();
    for (const auto& [key, value] : node.entries)
      json[key.text] = FIRELINE_TRY(JsonOfYaml(document, value));
  } else if (!node.IsNull()) {
    const std::string text = FIRELINE_TRY(document.Text(node, "a value"));
    if (!node.quoted)
      json = gx::ParseJson(text == "True" || text == "False" ? AsciiLower(text) : text)
                 .value_or(nullptr);
    if (!json.is_number() && !json.is_boolean()) json = text;
  }
  return json;
}

}  // namespace

bool NamesExpectation(std::string_view key) {
  return key.starts_with("expect_") || key == "unexpected_rows_expectation";
}

Result<Rule> ReadExpectation(const YamlDocument& document, const YamlNode& type,
                             const YamlNode& kwargs, bool on_column) {
  if (!kwargs.IsMap() && !kwargs.IsNull())
    return document.ErrorAt(kwargs, "{} takes a map of its arguments", type.text);
  gx::EntryReader reader = FIRELINE_TRY(
      gx::EntryReader::Make(false, {}, document.parameters(), document.expectations()));
  return reader.Read({{"type", type.text}, {"kwargs", FIRELINE_TRY(JsonOfYaml(document, kwargs))}},
                     on_column);
}

}  // namespace fireline

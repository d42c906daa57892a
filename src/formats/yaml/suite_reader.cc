#include "formats/yaml/suite_reader.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "core/text.h"
#include "formats/read_settings.h"
#include "formats/yaml/rule_reader.h"
#include "rules/selection.h"

namespace fireline {
namespace {

constexpr std::size_t kDeepestInclude = 16;
constexpr int kMostIncludes = 1000;

/// A list may hold lists, so that an alias can stand for several rules.
Result<std::vector<Rule>> ReadRules(const YamlDocument& document, const YamlNode& node,
                                    const RulePlace& place) {
  std::vector<Rule> rules;
  for (const YamlNode& item : node.OneOrMany()) {
    if (item.IsList()) {
      rules.append_range(FIRELINE_TRY(ReadRules(document, item, place)));
    } else {
      rules.push_back(FIRELINE_TRY(ReadRule(document, item, place)));
    }
  }
  return rules;
}

Result<EachBlock> ReadEachBlock(const YamlDocument& document, const YamlNode& node) {
  static constexpr std::array<std::string_view, 4> kKeys = {"columns", "type", "except", "rules"};
  FIRELINE_TRY(document.ExpectKeys(node, "each", kKeys));
  EachBlock block;
  for (const auto& [key, value] : node.entries) {
    if (key.text == "rules") {
      block.rules = FIRELINE_TRY(ReadRules(document, value, {.on_column = true}));
      continue;
    }
    std::vector<std::string> texts = FIRELINE_TRY(document.Texts(value, key.text));
    if (key.text == "except") {
      block.except = std::move(texts);
    } else if (texts.empty()) {
      return document.ErrorAt(key, "'{}' is empty, so it selects nothing", key.text);
    } else if (key.text == "columns") {
      block.names = std::move(texts);
    } else if (const auto unknown = std::ranges::find_if_not(texts, IsTypeSelector);
               unknown != texts.end()) {
      return document.ErrorAt(value, "{} is no type, nor a family such as numeric or temporal",
                              Quoted(*unknown));
    } else {
      block.types = std::move(texts);
    }
  }
  if (block.rules.empty()) return document.ErrorAt(node, "each needs 'rules'");
  return block;
}

class SuiteReader {
 public:
  explicit SuiteReader(const SuiteFile& outermost) : file_(outermost) {}

  Result<Suite> Read(const std::string& path, std::string_view text) {
    const YamlDocument document =
        FIRELINE_TRY(YamlDocument::Parse(path, text, file_.parameters, file_.expectations));
    const YamlNode& root = document.root();
    if (!root.IsMap() && !root.IsNull())
      return document.ErrorAt(root,
                              "a suite must be a map, with keys such as 'table' and 'columns'");
    open_files_.push_back(std::filesystem::path(path).lexically_normal());
    Suite suite{.notes = document.notes()};
    for (const YamlEntry& section : root.entries)
      FIRELINE_TRY(ReadSection(document, section, suite));
    open_files_.pop_back();
    return suite;
  }

 private:
  Status ReadSection(const YamlDocument& document, const YamlEntry& section, Suite& suite) {
    const auto& [key, value] = section;
    if (key.text == "name") {
      suite.name = FIRELINE_TRY(document.Text(value, key.text));
    } else if (key.text == "read") {
      suite.read = Overlay(suite.read, FIRELINE_TRY(ReadReadOptions(document, value)));
    } else if (key.text == "allow_empty") {
      suite.allow_empty = FIRELINE_TRY(document.Flag(value, key.text));
    } else if (key.text == "include") {
      for (const YamlNode& path : value.OneOrMany()) FIRELINE_TRY(Include(document, path, suite));
    } else if (key.text == "table") {
      suite.entries.append_range(FIRELINE_TRY(ReadRules(document, value, {})));
    } else if (key.text == "each") {
      for (const YamlNode& block : value.OneOrMany())
        suite.entries.emplace_back(FIRELINE_TRY(ReadEachBlock(document, block)));
    } else if (key.text == "columns") {
      if (!value.IsMap() && !value.IsNull())
        return document.ErrorAt(
            value, "columns must map each column to its rules, as in 'id: [not_null]'");
      for (const auto& [column, rules] : value.entries) {
        const RulePlace place{true, FIRELINE_TRY(document.Text(column, "a column"))};
        suite.entries.append_range(FIRELINE_TRY(ReadRules(document, rules, place)));
        if (rules.IsNull())
          suite.notes.push_back(document.NoteAt(
              column, fmt::format("the column {} has no rules", Quoted(column.text))));
      }
    } else if (!key.text.starts_with("x-")) {
      static constexpr std::array<std::string_view, 7> kSections = {
          "name", "table", "columns", "each", "include", "read", "allow_empty"};
      return document.UnknownKey(key, "the suite", kSections);
    }
    return {};
  }

  Status Include(const YamlDocument& document, const YamlNode& node, Suite& suite) {
    const std::string path = FIRELINE_TRY(document.Path(node, "include"));
    if (std::ranges::contains(open_files_, std::filesystem::path(path).lexically_normal())) {
      return document.ErrorAt(node, "{} includes itself in a cycle", Quoted(node.text));
    }
    if (open_files_.size() > kDeepestInclude || ++includes_ > kMostIncludes) {
      return document.ErrorAt(node, "includes may go {} deep and number {}", kDeepestInclude,
                              WithCommas(kMostIncludes));
    }
    Suite included =
        FIRELINE_TRY(Read(path, FIRELINE_TRY(document.At(node, file_.read_file(path)))));
    suite.read = Overlay(std::move(included.read), suite.read);
    suite.allow_empty = suite.allow_empty || included.allow_empty;
    suite.entries.append_range(included.entries);
    suite.notes.append_range(included.notes);
    return {};
  }

  const SuiteFile& file_;
  std::vector<std::filesystem::path> open_files_;
  int includes_ = 0;
};

}  // namespace

Result<Suite> ReadYamlSuite(const SuiteFile& file) {
  Suite suite = FIRELINE_TRY(SuiteReader(file).Read(file.path, file.bytes));
  if (suite.entries.empty())
    return UsageError("{} has no rules; add some under 'table' or 'columns'", file.path);
  return suite;
}

}  // namespace fireline

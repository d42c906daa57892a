#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fireline/read_options.h"
#include "fireline/value.h"

namespace fireline {

// Writes suites as people would, with comments. Each function gives YAML that fits on one line.

/// YAML finds the colon after a key only within 1,024 characters.
inline constexpr std::size_t kLongestSimpleYamlKey = 1000;

/// A scalar that a suite reads as this very text: never a number, a null or a parameter.
/// YAML cannot hold bytes that are not UTF-8, so they become U+FFFD.
std::string YamlText(std::string_view text);
/// The same for the keys of `schema` and `types`, where parameters are not filled.
std::string YamlName(std::string_view name);
/// A value that is not nested.
std::string YamlValue(const Value& value);

/// Keys and values that are YAML already.
using YamlPairs = std::vector<std::pair<std::string, std::string>>;

std::string YamlList(std::span<const std::string> items);
std::string YamlMap(const YamlPairs& pairs);

/// The settings that are set.
YamlPairs ReadPairs(const ReadOptions& read);

/// Lines that give the key this text, unchanged; as a block if the text has several.
std::vector<std::string> YamlEntryLines(std::string_view key, std::string_view text);

struct WrittenRule {
  std::string key;
  std::string value;  ///< YAML; empty for a bare word or a `block`.
  YamlPairs options;
  std::string comment;             ///< Any text.
  std::vector<std::string> block;  ///< Lines of YAML below the key, for a long value.
};

/// The rule as an item of a list, with each line after `margin`.
std::string RuleLines(const WrittenRule& rule, const std::string& margin);

struct WrittenSuite {
  struct Each {
    YamlPairs selectors;
    std::vector<WrittenRule> rules;
  };

  struct Column {
    std::string name;
    std::vector<WrittenRule> rules;
  };

  std::vector<std::string> comments;  ///< Any text, for the top of the file.
  std::string name;
  ReadOptions read;
  bool allow_empty = false;
  std::vector<WrittenRule> table;
  std::vector<Each> each;
  std::vector<Column> columns;
};

/// The rules keep their order, those of the table first and those of columns last.
std::string WriteSuite(const WrittenSuite& suite);

}  // namespace fireline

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

struct WrittenRule {
  std::string key;
  std::string value;  ///< YAML; empty for a bare word or a `block`.
  YamlPairs options;
  std::string comment;             ///< Any text.
  std::vector<std::string> block;  ///< Lines of YAML below the key, for a long value.
};

struct WrittenSuite {
  struct Column {
    std::string name;
    std::vector<WrittenRule> rules;
  };

  std::vector<std::string> comments;  ///< Any text, for the top of the file.
  std::string name;
  ReadOptions read;
  bool allow_empty = false;
  std::vector<WrittenRule> table;
  std::vector<Column> columns;
};

/// The rules keep their order, those of the table first.
std::string WriteSuite(const WrittenSuite& suite);

}  // namespace fireline

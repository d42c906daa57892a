#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "expr/parameters.h"
#include "formats/gx/settings.h"

namespace fireline {

struct YamlEntry;

/// A node of a YAML document, with aliases and merge keys resolved.
struct YamlNode {
  enum class Kind { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  int line = 0;
  std::string text;  ///< As written, `${K}` included. For a null, its spelling.
  bool quoted = false;
  std::vector<YamlNode> items;
  std::vector<YamlEntry> entries;  ///< In file order, with no key twice.

  [[nodiscard]] bool IsNull() const { return kind == Kind::kNull; }
  [[nodiscard]] bool IsMap() const { return kind == Kind::kMap; }
  [[nodiscard]] bool IsList() const { return kind == Kind::kList; }
  /// Null if this is no map, or has no such key.
  [[nodiscard]] const YamlNode* Find(std::string_view key) const;
  /// A list's items, or anything else but null as a list of one.
  [[nodiscard]] std::span<const YamlNode> OneOrMany() const;
  /// The same text for the same content, whatever its layout and the order of its keys.
  [[nodiscard]] std::string Canonical() const;
};

struct YamlEntry {
  YamlNode key;
  YamlNode value;
};

/// A parsed file, and the readers of its nodes, whose errors give the file and the line.
/// `what` names a node in an error, such as `mostly`.
class YamlDocument {
 public:
  static Result<YamlDocument> Parse(std::string path, std::string_view text,
                                    const Parameters& parameters,
                                    ExpectationSettings expectations = {});

  [[nodiscard]] const YamlNode& root() const { return root_; }
  [[nodiscard]] bool IsJson() const { return path_.ends_with(".json"); }
  /// Of what is valid, but seems to be a slip.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] const Parameters& parameters() const { return *parameters_; }
  [[nodiscard]] const ExpectationSettings& expectations() const { return expectations_; }

  [[nodiscard]] std::string NoteAt(const YamlNode& node, std::string_view words) const {
    return fmt::format("{}, line {}: {}", path_, node.line, words);
  }

  template <class... Args>
  [[nodiscard]] std::unexpected<Error> ErrorAt(const YamlNode& node,
                                               fmt::format_string<Args...> format,
                                               Args&&... args) const {
    return UsageError("{}", NoteAt(node, fmt::format(format, std::forward<Args>(args)...)));
  }

  /// Gives a failure the node's place.
  template <class T>
  [[nodiscard]] Result<T> At(const YamlNode& node, Result<T> result) const {
    if (!result) return ErrorAt(node, "{}", result.error().message);
    return result;
  }

  /// A scalar as written.
  [[nodiscard]] Result<std::string> RawText(const YamlNode& node, std::string_view what) const;
  /// A scalar with its parameters filled in.
  [[nodiscard]] Result<std::string> Text(const YamlNode& node, std::string_view what) const;
  /// One scalar or a list of them.
  [[nodiscard]] Result<std::vector<std::string>> Texts(const YamlNode& node,
                                                       std::string_view what) const;
  [[nodiscard]] Result<double> Number(const YamlNode& node, std::string_view what, double low,
                                      double high) const;
  [[nodiscard]] Result<bool> Flag(const YamlNode& node, std::string_view what) const;
  /// One of `words`, in their spelling, though the file's case may differ.
  [[nodiscard]] Result<std::string> Word(const YamlNode& node, std::string_view what,
                                         std::span<const std::string_view> words) const;
  /// A path, taken as relative to this file.
  [[nodiscard]] Result<std::string> Path(const YamlNode& node, std::string_view what) const;

  /// Checks that the node is a map with no keys but these.
  [[nodiscard]] Status ExpectKeys(const YamlNode& node, std::string_view what,
                                  std::span<const std::string_view> keys) const;
  [[nodiscard]] std::unexpected<Error> UnknownKey(const YamlNode& key, std::string_view what,
                                                  std::span<const std::string_view> keys) const;

 private:
  std::string path_;
  const Parameters* parameters_ = nullptr;
  ExpectationSettings expectations_;
  YamlNode root_;
  std::vector<std::string> notes_;
};

}  // namespace fireline

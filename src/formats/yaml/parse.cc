#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "core/regex.h"
#include "core/text.h"
#include "core/utf8.h"
#include "formats/yaml/document.h"
#include "formats/yaml/load_all.h"
#include "formats/yaml/slips.h"

namespace fireline {
namespace {

constexpr int kDeepestYaml = 32;
/// Roughly counted before parsing, which takes hundreds of bytes for each.
constexpr std::int64_t kMostYamlValues = 500'000;
/// Counted after aliases are expanded, since a few lines of them can stand for billions.
constexpr std::size_t kMostYamlWeight = 200'000'000;

// YAML would end a plain value at the braces of `{min: ${n}}`, so while it is parsed they are
// swapped for two characters that Unicode leaves for private use.
constexpr std::string_view kMaskedOpen = "\uE0F0";
constexpr std::string_view kMaskedClose = "\uE0F1";

std::string MaskParameters(std::string_view text) {
  std::string masked;
  for (std::size_t open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
    const std::string_view rest = text.substr(open + 2);
    const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, IsParameterNameByte));
    const bool closed = rest.substr(name.size()).starts_with('}');
    masked += text.substr(0, closed ? open : open + 2);
    if (closed) masked.append(kMaskedOpen).append(name).append(kMaskedClose);
    text = rest.substr(closed ? name.size() + 1 : 0);
  }
  return masked.append(text);
}

std::string UnmaskParameters(const std::string& text) {
  return ReplaceAll(ReplaceAll(text, kMaskedOpen, "${"), kMaskedClose, "}");
}

/// A tag but those that programs write, such as `!!str`, or an anchor that is no name. `! (a > 0)`
/// and `&nbsp;` would lose theirs.
bool HasStrayMark(std::string_view written) {
  static const Regex stray = *Regex::Compile(R"(^(?:&\S*[;&=|]|(?:&\S+\s+)?!(?!![a-z]+\s)))");
  if (!written.starts_with('!') && !written.starts_with('&')) return false;
  const std::string_view start = written.substr(0, ValidUtf8Prefix(written.substr(0, 200)));
  return stray.Find(start, 0).value_or(std::nullopt).has_value();
}

/// The parser forgets it, but a column or a word for null may be spelt `NULL`.
std::string SpellingOfNull(std::string_view written) {
  if (written.starts_with('~')) return "~";
  return EqualsIgnoreCase(written.substr(0, 4), "null") ? std::string(written.substr(0, 4)) : "";
}

class YamlConverter {
 public:
  YamlConverter(const YamlDocument& document, std::string_view source)
      : document_(document), source_(source) {}

  /// An empty value has the place of whatever follows it, so it takes its key's line.
  Result<YamlNode> Convert(const YAML::Node& from, int depth, const YamlNode& key = {}) {
    YamlNode node{.line = from.Mark().line + 1};
    if (depth > kDeepestYaml)
      return document_.ErrorAt(node, "nested more than {} deep", kDeepestYaml);
    weight_ += sizeof(YamlNode) + (from.IsScalar() ? from.Scalar().size() : 0);
    if (weight_ > kMostYamlWeight)
      return document_.ErrorAt(node, "too large once its aliases are expanded");
    const std::string_view written =
        source_.substr(std::min<std::size_t>(from.Mark().pos, source_.size()));
    if (HasStrayMark(written))
      return document_.ErrorAt(
          node, "YAML drops a word that starts with '!' or '&'; put the value in quotes");
    if (from.IsScalar()) {
      node.kind = YamlNode::Kind::kScalar;
      node.text = UnmaskParameters(from.Scalar());
      node.quoted = from.Tag() != "?";
      if (document_.IsJson() && !node.quoted &&
          (node.text.contains("//") || node.text.contains("/*")))
        return document_.ErrorAt(node, "JSON has no comments");
      if (const auto slip = SlipIn(node, key.text, written)) slips_.emplace(node.line, *slip);
    } else if (from.IsSequence()) {
      node.kind = YamlNode::Kind::kList;
      for (const YAML::Node& item : from)
        node.items.push_back(FIRELINE_TRY(Convert(item, depth + 1)));
    } else if (from.IsMap()) {
      node.kind = YamlNode::Kind::kMap;
      FIRELINE_TRY(ConvertEntries(from, depth, key, node));
    } else if (key.line == 0 || key.line == node.line) {
      node.text = SpellingOfNull(written);
    } else {
      node.line = key.line;
    }
    return node;
  }

  /// By line.
  [[nodiscard]] const std::map<int, std::string_view>& slips() const { return slips_; }

 private:
  Status ConvertEntries(const YAML::Node& from, int depth, const YamlNode& maps_key,
                        YamlNode& map) {
    std::set<std::string> keys;
    std::vector<YamlEntry> merged;
    for (const auto& pair : from) {
      YamlEntry entry{FIRELINE_TRY(Convert(pair.first, depth + 1))};
      FIRELINE_TRY(document_.RawText(entry.key, "a key"));
      entry.value = FIRELINE_TRY(Convert(pair.second, depth + 1, entry.key));
      if (const auto slip = SlipInBlank(entry, maps_key.text))
        slips_.emplace(entry.key.line, *slip);
      if (entry.key.text == "<<" && !entry.key.quoted) {
        for (const YamlNode& base : entry.value.OneOrMany()) {
          if (!base.IsMap()) return document_.ErrorAt(entry.key, "'<<' can only merge maps");
          merged.append_range(base.entries);
        }
      } else if (keys.insert(entry.key.text).second) {
        map.entries.push_back(std::move(entry));
      } else {
        return document_.ErrorAt(entry.key, "the key {} is given twice", Quoted(entry.key.text));
      }
    }
    std::erase_if(merged,
                  [&](const YamlEntry& entry) { return !keys.insert(entry.key.text).second; });
    map.entries.insert_range(map.entries.begin(), merged);
    return {};
  }

  const YamlDocument& document_;
  std::string_view source_;
  std::size_t weight_ = 0;
  std::map<int, std::string_view> slips_;
};

/// The first line that is spaced with something that only looks like spaces.
std::optional<int> LineWithFalseIndent(std::string_view text) {
  for (int line = 1; !text.empty(); ++line) {
    const std::string_view row = text.substr(0, text.find('\n'));
    const std::string_view content = row.substr(std::min(row.find_first_not_of(' '), row.size()));
    if (row.contains(":\u00A0") || row.contains("-\u00A0")) return line;
    if ((content.starts_with('\t') || content.starts_with("\u00A0")) &&
        !TrimBlanks(content).empty())
      return line;
    text.remove_prefix(std::min(row.size() + 1, text.size()));
  }
  return std::nullopt;
}

/// Without two things that the parser refuses and should not: a line of only tabs, and JSON's pairs
/// of surrogates, as in `\ud83d\ude00`.
std::string Mended(std::string_view text) {
  static const Regex fault = *Regex::Compile(
      R"((?md)^[ \t]+$|\\u([dD][89abAB]\p{XDigit}{2})\\u([dD][c-fC-F]\p{XDigit}{2})|\\\\)");
  std::string mended;
  std::size_t copied = 0;
  while (const auto match = fault.Find(text, copied).value_or(std::nullopt)) {
    mended += text.substr(copied, match->Begin() - copied);
    copied = match->End();
    const auto bits = [&](int half) {
      return std::stoul(std::string(match->Group(half)), nullptr, 16) & 0x3FF;
    };
    if (!match->Group(1).empty()) AppendUtf8(0x10000 + (bits(1) << 10) + bits(2), mended);
    if (match->Group(0).starts_with("\\\\")) mended += match->Group(0);
  }
  return mended.append(text.substr(copied));
}

/// The source is mended only if it must be, since both can be meant within a text.
std::vector<YAML::Node> LoadOrMend(std::string& source) {
  try {
    return LoadAllYaml(source);
  } catch (const YAML::ParserException&) {
    source = Mended(source);
    return LoadAllYaml(source);
  }
}

}  // namespace

Result<YamlDocument> YamlDocument::Parse(std::string path, std::string_view text,
                                         const Parameters& parameters,
                                         ExpectationSettings expectations) {
  YamlDocument document;
  document.expectations_ = std::move(expectations);
  document.path_ = std::move(path);
  document.parameters_ = &parameters;
  text = WithoutByteOrderMark(text);
  std::string source = MaskParameters(ReplaceAll(ReplaceAll(text, "\r\n", "\n"), "\r", "\n"));
  if (const std::size_t bad = std::min(ValidUtf8Prefix(source), source.find('\0'));
      bad < source.size()) {
    return document.ErrorAt({.line = LineAt(source, bad)},
                            "this is not UTF-8 text; save the suite as UTF-8");
  }
  const auto starts_value = [](char c) { return std::string_view(",\n[{").contains(c); };
  if (std::ranges::count_if(source, starts_value) > kMostYamlValues) {
    return UsageError(
        "{} has more than {} lines and list items; keep long lists in a file, for 'references'",
        document.path_, WithCommas(kMostYamlValues));
  }
  std::vector<YAML::Node> roots;
  try {
    roots = LoadOrMend(source);
  } catch (const YAML::DeepRecursion& error) {
    return document.ErrorAt({.line = error.mark.line + 1}, "nested more than {} deep",
                            kDeepestYaml);
  } catch (const YAML::Exception& error) {
    if (const std::optional<int> line = LineWithFalseIndent(source);
        line && *line <= error.mark.line + 1) {
      return document.ErrorAt(
          {.line = *line},
          "spaced or indented with a tab or a no-break space; YAML needs plain spaces");
    }
    const bool bad_escape = error.msg.contains("escape");
    return document.ErrorAt({.line = error.mark.line + 1}, "not valid {}: {}{}",
                            document.IsJson() ? "JSON" : "YAML", Printable(error.msg),
                            bad_escape ? "; put text with backslashes in single quotes" : "");
  }
  std::vector<YamlNode> documents;
  YamlConverter converter(document, source);
  for (const YAML::Node& root : roots) {
    if (!root.IsNull()) documents.push_back(FIRELINE_TRY(converter.Convert(root, 0)));
  }
  if (documents.size() > 1)
    return document.ErrorAt(documents[1], "a second YAML document starts here; a suite is one");
  for (const auto& [line, slip] : converter.slips())
    document.notes_.push_back(document.NoteAt({.line = line}, slip));
  document.root_ = documents.empty() ? YamlNode{.line = 1} : std::move(documents[0]);
  return document;
}

}  // namespace fireline

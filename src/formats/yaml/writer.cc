#include "formats/yaml/writer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.h"
#include "core/utf8.h"

namespace fireline {
namespace {

constexpr std::size_t kWrittenWidth = 100;

/// Controls, and whatever some parser takes for the end of a line or the start of a file.
bool NeedsYamlEscape(char32_t c) {
  return c < ' ' || (c >= 0x7F && c <= 0xA0) || c == 0x2028 || c == 0x2029 || c == 0xFEFF ||
         c == 0xFFFE || c == 0xFFFF;
}

std::string WithYamlEscapes(std::string_view text) {
  std::string escaped;
  for (const char32_t c : DecodeUtf8(text)) {
    if (const std::size_t i = std::u32string_view(U"\n\r\t").find(c); i != std::string::npos) {
      escaped += {'\\', "nrt"[i]};
    } else if (NeedsYamlEscape(c)) {
      escaped += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(c));
    } else {
      AppendUtf8(c, escaped);
    }
  }
  return escaped;
}

/// Whether every version of YAML reads it as text without quotes.
bool IsPlainWord(std::string_view text) {
  static constexpr std::array<std::string_view, 9> kReserved = {
      "null", "true", "false", "yes", "no", "on", "off", "y", "n"};
  return !text.empty() && !IsDigit(text.front()) && std::ranges::all_of(text, IsAsciiWordByte) &&
         !std::ranges::contains(kReserved, AsciiLower(text));
}

/// Breaks a flow list after its commas, but never within quotes.
std::string WrapFlow(std::string_view line, std::string_view margin) {
  std::string wrapped;
  std::size_t line_start = 0;
  std::size_t last_gap = 0;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    wrapped += c;
    if (quote == '"' && c == '\\') {
      wrapped += line[++i];
    } else if (c == '\'' || c == '"') {
      if (quote == 0 || quote == c) quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && c == ' ' && i > 0 && line[i - 1] == ',') {
      last_gap = wrapped.size() - 1;
    }
    if (wrapped.size() - line_start > kWrittenWidth && last_gap > line_start) {
      wrapped.replace(last_gap, 1, fmt::format("\n{}", margin));
      line_start = last_gap + 1;
    }
  }
  return wrapped;
}

std::string CommentLine(std::string_view margin, std::string_view text) {
  return fmt::format("{}#{}{}\n", margin, text.empty() ? "" : " ", WithYamlEscapes(text));
}

std::string CharacterText(char c) {
  if (c == '\0') return "none";
  return c == '\t' ? "tab" : YamlText({&c, 1});
}

}  // namespace

YamlPairs ReadPairs(const ReadOptions& read) {
  YamlPairs pairs;
  const auto add = [&](const char* key, const auto& setting, const auto& write) {
    if (setting) pairs.emplace_back(key, write(*setting));
  };
  const auto plain = [](auto value) { return fmt::to_string(value); };
  add("format", read.format, YamlText);
  add("delimiter", read.delimiter, CharacterText);
  add("quote", read.quote, CharacterText);
  add("header", read.header, plain);
  add("skip", read.skip, plain);
  add("encoding", read.encoding, YamlText);
  add("decimal", read.decimal, CharacterText);
  add("thousands", read.thousands, CharacterText);
  add("date_format", read.date_format, YamlText);
  add("nulls", read.nulls, [](std::vector<std::string> words) {
    for (std::string& word : words) word = YamlText(word);
    return YamlList(words);
  });
  YamlPairs types;
  for (const auto& [column, type] : read.types)
    types.emplace_back(YamlName(column), YamlText(type.ToString()));
  if (!types.empty()) pairs.emplace_back("types", YamlMap(types));
  if (!read.text.empty())
    pairs.emplace_back(
        "text", YamlList(std::vector(std::from_range, std::views::transform(read.text, YamlText))));
  return pairs;
}

std::string YamlName(std::string_view name) {
  if (IsPlainWord(name)) return std::string(name);
  if (WithYamlEscapes(name) == name) return '\'' + ReplaceAll(name, "'", "''") + '\'';
  return '"' + WithYamlEscapes(ReplaceAll(ReplaceAll(name, "\\", "\\\\"), "\"", "\\\"")) + '"';
}

std::string YamlText(std::string_view text) { return YamlName(ReplaceAll(text, "${", "$${")); }

std::string YamlValue(const Value& value) {
  const Type& type = value.type();
  if (value.is_null()) return "null";
  if (type.IsFloating() && std::isnan(value.floating())) return ".nan";
  if (type.IsFloating() && std::isinf(value.floating()))
    return value.floating() > 0 ? ".inf" : "-.inf";
  const bool is_bare = type.IsNumeric() || type.id() == TypeId::kBoolean;
  return is_bare ? value.ToString() : YamlText(value.ToString());
}

std::string YamlList(std::span<const std::string> items) {
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string YamlMap(const YamlPairs& pairs) {
  std::vector<std::string> entries;
  for (const auto& [key, value] : pairs) entries.push_back(fmt::format("{}: {}", key, value));
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

std::vector<std::string> YamlEntryLines(std::string_view key, std::string_view text) {
  const std::string_view body = text.substr(0, text.size() - (text.ends_with('\n') ? 1 : 0));
  const std::string flat = ReplaceAll(body, "\n", " ");
  if (!body.contains('\n') || TrimBlanks(body) != body || WithYamlEscapes(flat) != flat)
    return {fmt::format("{}: {}", key, YamlName(text))};
  std::vector<std::string> lines = {fmt::format("{}: {}", key, body == text ? "|-" : "|")};
  for (const auto line : std::views::split(body, '\n'))
    lines.push_back(line.empty() ? "" : fmt::format("  {}", std::string_view(line)));
  return lines;
}

std::string RuleLines(const WrittenRule& rule, const std::string& margin) {
  std::string head = fmt::format("{}- {}", margin, rule.key);
  if (!rule.value.empty()) {
    head += ": " + rule.value;
  } else if (!rule.block.empty() || !rule.options.empty()) {
    head += rule.block.empty() ? ": true" : ":";
  }
  std::string lines = rule.comment.empty() ? "" : CommentLine(margin, rule.comment);
  lines += WrapFlow(head, margin + std::string(rule.key.size() + 5, ' ')) + '\n';
  for (const std::string& line : rule.block)
    lines += line.empty() ? "\n" : fmt::format("{}    {}\n", margin, line);
  for (const auto& [key, value] : rule.options)
    lines += fmt::format("{}  {}: {}\n", margin, key, value);
  return lines;
}

std::string WriteSuite(const WrittenSuite& suite) {
  std::string out;
  for (const std::string& comment : suite.comments) out += CommentLine("", comment);
  if (!suite.name.empty()) out += fmt::format("name: {}\n", YamlText(suite.name));
  if (suite.allow_empty) out += "allow_empty: true\n";
  if (const YamlPairs read = ReadPairs(suite.read); !read.empty()) {
    out += "\nread:\n";
    for (const auto& [key, value] : read) out += fmt::format("  {}: {}\n", key, value);
  }
  if (!suite.table.empty()) out += "\ntable:\n";
  for (const WrittenRule& rule : suite.table) out += RuleLines(rule, "  ");
  if (!suite.each.empty()) out += "\neach:\n";
  for (const auto& [selectors, rules] : suite.each) {
    std::string_view margin = "  - ";
    for (const auto& [key, value] : selectors) {
      const std::string line = fmt::format("{}{}: {}", std::exchange(margin, "    "), key, value);
      out += WrapFlow(line, std::string(key.size() + 7, ' ')) + '\n';
    }
    out += fmt::format("{}rules:\n", margin);
    for (const WrittenRule& rule : rules) out += RuleLines(rule, "      ");
  }
  if (!suite.columns.empty()) out += "\ncolumns:";
  for (const auto& [name, rules] : suite.columns) {
    const std::string key = YamlText(name);
    out += key.size() > kLongestSimpleYamlKey ? fmt::format("\n  ? {}\n  :\n", key)
                                              : fmt::format("\n  {}:\n", key);
    for (const WrittenRule& rule : rules) out += RuleLines(rule, "    ");
  }
  return out;
}

}  // namespace fireline

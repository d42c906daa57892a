#include "formats/read_settings.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/datetime_pattern.h"
#include "core/decimal.h"
#include "core/error.h"
#include "core/text.h"
#include "expr/parser.h"

namespace fireline {
namespace {

Result<char> CharacterSetting(std::string_view name, const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (name == "quote" && (text.empty() || text == "none")) return '\0';
  if (text.size() == 1 && text != "\n" && text != "\r") return text[0];
  return UsageError("{} must be one ASCII character, 'tab' or 'space', not {}", name, Quoted(text));
}

}  // namespace

std::span<const std::string_view> ScalarReadSettings() {
  static constexpr std::array<std::string_view, 9> kNames = {"format",  "delimiter", "quote",
                                                             "header",  "skip",      "encoding",
                                                             "decimal", "thousands", "date_format"};
  return kNames;
}

Status SetReadSetting(ReadOptions& options, std::string_view name, const std::string& text) {
  if (name == "format") {
    static constexpr std::array<std::string_view, 5> kFormats = {"parquet", "csv", "tsv", "jsonl",
                                                                 "arrow"};
    if (!std::ranges::contains(kFormats, text)) {
      return UsageError("the format must be parquet, csv, tsv, jsonl or arrow, not {}",
                        Quoted(text));
    }
    options.format = text;
  } else if (name == "header") {
    options.header = ParseFlag(text);
    if (!options.header) return UsageError("header must be true or false, not {}", Quoted(text));
  } else if (name == "skip") {
    const std::optional<Value> lines = ParseNumber(text);
    if (!lines || lines->type() != TypeId::kInt || lines->integer() < 0) {
      return UsageError("skip must be a number of lines, not {}", Quoted(text));
    }
    options.skip = static_cast<int>(lines->integer());
  } else if (name == "encoding") {
    options.encoding = text;
  } else if (name == "date_format") {
    if (const auto pattern = DatetimePattern::Compile(text); !pattern) {
      return UsageError("{}", pattern.error().message);
    }
    options.date_format = text;
  } else {
    const char character = FIRELINE_TRY(CharacterSetting(name, text));
    if (name == "delimiter") options.delimiter = character;
    if (name == "quote") options.quote = character;
    if (name == "decimal") options.decimal = character;
    if (name == "thousands") options.thousands = character;
  }
  return {};
}

Status PinColumnType(ReadOptions& options, std::string column, std::string_view type) {
  const Result<Type> parsed = ParseType(type);
  if (!parsed)
    return UsageError("the type of column {}: {}", Quoted(column), parsed.error().message);
  std::erase_if(options.types, [&](const Field& pinned) { return pinned.name == column; });
  options.types.push_back({std::move(column), *parsed});
  return {};
}

ReadOptions Overlay(ReadOptions base, const ReadOptions& overrides) {
  const auto overlay = [&](auto... settings) {
    ((base.*settings = (overrides.*settings).has_value() ? overrides.*settings : base.*settings),
     ...);
  };
  overlay(&ReadOptions::format, &ReadOptions::delimiter, &ReadOptions::quote, &ReadOptions::header,
          &ReadOptions::skip, &ReadOptions::encoding, &ReadOptions::decimal,
          &ReadOptions::thousands, &ReadOptions::date_format, &ReadOptions::nulls);
  std::erase_if(base.types, [&](const Field& pinned) {
    return std::ranges::contains(overrides.types, pinned.name, &Field::name);
  });
  base.types.append_range(overrides.types);
  base.text.append_range(overrides.text);
  return base;
}

}  // namespace fireline

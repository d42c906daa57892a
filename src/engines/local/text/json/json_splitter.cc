#include "engines/local/text/json/json_splitter.h"

#include <optional>
#include <vector>

#include <simdjson.h>

#include "core/text.h"
#include "engines/local/text/input/block_reader.h"
#include "engines/local/text/json/json_records.h"

namespace fireline::text {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(simdjson::SIMDJSON_PADDING <= kBlockPadding);

bool IsJsonNumber(std::string_view text) {
  const auto take = [&](char c) {
    const bool is_there = text.starts_with(c);
    if (is_there) text.remove_prefix(1);
    return is_there;
  };
  const auto take_digits = [&] {
    const std::size_t size = text.size();
    while (!text.empty() && IsDigit(text.front())) text.remove_prefix(1);
    return text.size() < size;
  };
  take('-');
  if (!take('0') && !take_digits()) return text == "Infinity";
  if (take('.') && !take_digits()) return false;
  if (take('e') || take('E')) {
    if (!take('+')) take('-');
    if (!take_digits()) return false;
  }
  return text.empty();
}

}  // namespace

bool IsJsonLiteral(std::string_view text) {
  return IsJsonNumber(text) || text == "null" || text == "true" || text == "false" || text == "NaN";
}

/// simdjson checks only what it is asked to read, so this reads everything.
class JsonSplitter::Walker {
 public:
  explicit Walker(TextArena& arena) : arena_(arena) {}

  std::expected<std::span<const JsonMember>, JsonFault> Split(std::string_view text) {
    members_.clear();
    fault_ = JsonFault::kInvalid;
    const bool is_valid =
        !parser_.iterate(text.data(), text.size(), text.size() + kBlockPadding).get(document_) &&
        (text.front() == '{' ? WalkObject(document_.get_object(), 1)
                             : WalkArray(document_.get_array(), 1)) &&
        document_.at_end();
    if (!is_valid) return std::unexpected(fault_);
    return members_;
  }

 private:
  bool WalkObject(simdjson::simdjson_result<ondemand::object> opened, int depth) {
    ondemand::object object;
    if (std::move(opened).get(object)) return false;
    for (auto entry : object) {
      ondemand::field field;
      if (std::move(entry).get(field)) return false;
      std::string_view key = field.escaped_key();
      if (key.contains('\\')) {
        if (field.unescaped_key(/*allow_replacement=*/true).get(key)) return false;
        key = Keep(key, depth);
      }
      if (!WalkMember(key, field.value(), depth)) return false;
    }
    return true;
  }

  bool WalkArray(simdjson::simdjson_result<ondemand::array> opened, int depth) {
    ondemand::array array;
    if (std::move(opened).get(array)) return false;
    for (auto entry : array) {
      ondemand::value value;
      if (std::move(entry).get(value) || !WalkMember({}, value, depth)) return false;
    }
    return true;
  }

  bool WalkMember(std::string_view key, ondemand::value& value, int depth) {
    const std::optional<Cell> cell = WalkValue(value, depth);
    if (cell && depth == 1) members_.push_back({key, *cell});
    return cell.has_value();
  }

  std::optional<Cell> WalkValue(ondemand::value& value, int depth) {
    const std::string_view token = TrimJsonSpace(value.raw_json_token());
    if (token.starts_with('"')) return WalkString(value, token, depth);
    const bool is_object = token.starts_with('{');
    if (!is_object && !token.starts_with('[')) {
      if (!IsJsonLiteral(token)) return std::nullopt;
      return token == "null" ? Cell() : Cell(Cell::kBare, token);
    }

    if (depth == kMaxJsonDepth) {
      fault_ = JsonFault::kTooDeep;
      return std::nullopt;
    }
    const char* end = nullptr;
    const bool is_valid = is_object ? WalkObject(value.get_object(), depth + 1)
                                    : WalkArray(value.get_array(), depth + 1);
    if (!is_valid || document_.current_location().get(end)) return std::nullopt;
    return Cell(is_object ? Cell::kObject : Cell::kArray, TrimJsonSpace({token.data(), end}));
  }

  std::optional<Cell> WalkString(ondemand::value& value, std::string_view token, int depth) {
    if (!token.contains('\\')) {
      if (value.get_raw_json_string().error()) return std::nullopt;
      return Cell(Cell::kString, token.substr(1, token.size() - 2));
    }
    std::string_view text;
    if (value.get_string(/*allow_replacement=*/true).get(text)) return std::nullopt;
    return Cell(Cell::kString, Keep(text, depth));
  }

  /// The parser's own copy lasts for one document, which is enough for what is only checked.
  std::string_view Keep(std::string_view text, int depth) {
    return depth == 1 ? arena_.Copy(text) : text;
  }

  TextArena& arena_;
  ondemand::parser parser_;
  ondemand::document document_;
  std::vector<JsonMember> members_;
  JsonFault fault_ = JsonFault::kInvalid;
};

JsonSplitter::JsonSplitter(TextArena& arena) : walker_(std::make_unique<Walker>(arena)) {}
JsonSplitter::~JsonSplitter() = default;

std::expected<std::span<const JsonMember>, JsonFault> JsonSplitter::Split(std::string_view text) {
  return walker_->Split(text);
}

}  // namespace fireline::text

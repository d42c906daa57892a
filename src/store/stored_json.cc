#include "store/stored_json.h"

#include <charconv>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "core/decimal.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

using StoredJson = nlohmann::json;

std::string DumpStored(const StoredJson& json) {
  return json.dump(-1, ' ', false, StoredJson::error_handler_t::replace);
}

/// Runs a decoder, which throws on JSON of another shape.
template <class Decoder>
auto DecodeStored(std::string_view text, const Decoder& decode)
    -> Result<decltype(decode(StoredJson()))> {
  try {
    return decode(StoredJson::parse(text));
  } catch (const std::exception&) {
    return SourceError("the store is damaged: a cell does not hold the JSON that it should");
  }
}

StoredJson TypeToStored(const Type& type) {
  if (!type.IsNested()) return type.ToString();
  StoredJson children = StoredJson::array();
  for (const Field& child : type.children())
    children.push_back({{"name", child.name}, {"type", TypeToStored(child.type)}});
  if (type.id() == TypeId::kStruct) return {{"struct", children}};
  return {{type.id() == TypeId::kMap ? "map" : "array", children}};
}

Type ScalarTypeNamed(const std::string& name) {
  if (name.starts_with("decimal(")) {
    const int precision = std::stoi(name.substr(name.find('(') + 1));
    const int scale = std::stoi(name.substr(name.find(',') + 1));
    if (0 <= scale && scale <= precision && precision <= kMaxDecimalPrecision)
      return Type::Decimal(precision, scale);
  }
  for (int id = 0; id < static_cast<int>(TypeId::kArray); ++id) {
    if (Type type(static_cast<TypeId>(id)); type.ToString() == name) return type;
  }
  throw std::invalid_argument(name);
}

Type TypeFromStored(const StoredJson& json) {
  if (json.is_string()) return ScalarTypeNamed(json.get<std::string>());
  std::vector<Field> fields;
  const char* kind = json.contains("struct") ? "struct" : json.contains("map") ? "map" : "array";
  for (const StoredJson& child : json.at(kind))
    fields.push_back({child.at("name").get<std::string>(), TypeFromStored(child.at("type"))});
  if (json.contains("struct")) return Type::Struct(std::move(fields));
  if (json.contains("map")) return Type::Map(fields.at(0).type, fields.at(1).type);
  return Type::Array(fields.at(0).type);
}

StoredJson DataToStored(const Value& value) {
  const Type& type = value.type();
  if (value.is_null()) return nullptr;
  if (type.id() == TypeId::kBoolean) return value.boolean();
  if (type.id() == TypeId::kDecimal) return value.ToString();
  if (type.IsFloating()) return fmt::format("{}", value.floating());
  if (type.id() == TypeId::kString || type.id() == TypeId::kBinary) {
    const std::string& bytes = value.string();
    if (ValidUtf8Prefix(bytes) == bytes.size()) return bytes;
    return std::vector<unsigned char>(bytes.begin(), bytes.end());
  }
  if (!type.IsNested()) return value.integer();
  StoredJson items = StoredJson::array();
  for (const Value& item : value.items()) items.push_back(DataToStored(item));
  return items;
}

Value DataFromStored(const StoredJson& json, const Type& type) {
  if (json.is_null()) return Value::Null(type);
  if (type.id() == TypeId::kBoolean) return Value::Boolean(json.get<bool>());
  if (type.id() == TypeId::kDecimal)
    return Value::Decimal(ParseDecimal(json.get<std::string>(), type.scale()).value(), type);
  if (type.IsFloating()) {
    const auto text = json.get<std::string>();
    double number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
      throw std::invalid_argument(text);
    return Value::Double(number, type);
  }
  if (type.id() == TypeId::kString || type.id() == TypeId::kBinary) {
    if (json.is_string()) return Value::String(json.get<std::string>(), type);
    const auto bytes = json.get<std::vector<unsigned char>>();
    return Value::String({bytes.begin(), bytes.end()}, type);
  }
  if (!type.IsNested()) return Value::Integer(json.get<std::int64_t>(), type);
  const std::span<const Field> children = type.children();
  if (type.id() == TypeId::kStruct && json.size() != children.size())
    throw std::length_error("struct");
  if (type.id() == TypeId::kMap && json.size() % 2 != 0) throw std::length_error("map");
  std::vector<Value> items;
  for (const StoredJson& item : json)
    items.push_back(DataFromStored(item, children[items.size() % children.size()].type));
  return Value::Nested(std::move(items), type);
}

StoredJson ValueToStored(const Value& value) {
  return {{"type", TypeToStored(value.type())}, {"value", DataToStored(value)}};
}

Value ValueFromStored(const StoredJson& json) {
  return DataFromStored(json.at("value"), TypeFromStored(json.at("type")));
}

StoredJson OutcomeToStored(const Outcome& outcome) {
  StoredJson json = {{"message", outcome.message}};
  if (outcome.value) json["value"] = ValueToStored(*outcome.value);
  if (outcome.checked_rows) json["checked_rows"] = *outcome.checked_rows;
  if (outcome.failing_rows) json["failing_rows"] = *outcome.failing_rows;
  if (outcome.metric) json["metric"] = *outcome.metric;
  if (outcome.expected) {
    const auto end = [](std::optional<double> bound) {
      return bound ? DataToStored(Value::Double(*bound)) : StoredJson();
    };
    json["expected"] = {{"low", end(outcome.expected->low)}, {"high", end(outcome.expected->high)}};
  }
  for (const Value& example : outcome.examples) json["examples"].push_back(ValueToStored(example));
  return json;
}

Outcome OutcomeFromStored(const StoredJson& json) {
  Outcome outcome{.message = json.at("message").get<std::string>()};
  if (json.contains("value")) outcome.value = ValueFromStored(json["value"]);
  if (json.contains("checked_rows"))
    outcome.checked_rows = json["checked_rows"].get<std::int64_t>();
  if (json.contains("failing_rows"))
    outcome.failing_rows = json["failing_rows"].get<std::int64_t>();
  if (json.contains("metric")) outcome.metric = json["metric"].get<std::size_t>();
  if (json.contains("expected")) {
    const auto end = [&](const char* side) -> std::optional<double> {
      const Value bound = DataFromStored(json["expected"].at(side), TypeId::kDouble);
      return bound.is_null() ? std::nullopt : std::optional(bound.floating());
    };
    outcome.expected = {end("low"), end("high")};
  }
  for (const StoredJson& example : json.value("examples", StoredJson::array()))
    outcome.examples.push_back(ValueFromStored(example));
  return outcome;
}

StoredJson SliceToStored(const Slice& slice) {
  return {{"condition", slice.condition}, {"columns", slice.columns},
          {"rows", slice.rows},           {"failing_rows", slice.failing_rows},
          {"share", slice.share},         {"row_share", slice.row_share}};
}

Slice SliceFromStored(const StoredJson& json) {
  return {json.at("condition"),    json.at("columns"), json.at("rows"),
          json.at("failing_rows"), json.at("share"),   json.at("row_share")};
}

}  // namespace

std::string EncodeStoredValue(const Value& value) { return DumpStored(ValueToStored(value)); }

Result<Value> DecodeStoredValue(std::string_view json) {
  return DecodeStored(json, ValueFromStored);
}

std::string EncodeResultDetails(const RuleResult& result) {
  StoredJson json = OutcomeToStored(result);
  json["rule"] = result.rule;
  json["columns"] = result.columns;
  if (!result.where.empty()) json["where"] = result.where;
  if (!result.hint.empty()) json["hint"] = result.hint;
  if (result.slices) {
    json["slices"] = StoredJson::array();
    for (const Slice& slice : *result.slices) json["slices"].push_back(SliceToStored(slice));
  }
  if (result.groups) {
    json["groups"] = StoredJson::array();
    for (const GroupResult& group : *result.groups) {
      StoredJson& stored = json["groups"].emplace_back(OutcomeToStored(group));
      stored["status"] = ToString(group.status);
      stored["group"] = ValueToStored(group.group);
    }
  }
  return DumpStored(json);
}

Result<RuleResult> DecodeResultDetails(std::string_view json) {
  return DecodeStored(json, [](const StoredJson& details) {
    RuleResult result{OutcomeFromStored(details)};
    result.rule = details.at("rule").get<std::string>();
    result.columns = details.at("columns").get<std::vector<std::string>>();
    result.where = details.value("where", "");
    result.hint = details.value("hint", "");
    if (details.contains("slices")) {
      result.slices.emplace();
      for (const StoredJson& slice : details["slices"])
        result.slices->push_back(SliceFromStored(slice));
    }
    if (!details.contains("groups")) return result;
    result.groups.emplace();
    for (const StoredJson& stored : details["groups"]) {
      GroupResult group{OutcomeFromStored(stored), ValueFromStored(stored.at("group"))};
      group.status = DecodeName(stored.at("status").get<std::string>(), Verdict::kSkipped).value();
      result.groups->push_back(std::move(group));
    }
    return result;
  });
}

std::string EncodeTags(const std::map<std::string, std::string, std::less<>>& tags) {
  return DumpStored(tags);
}

Result<std::map<std::string, std::string, std::less<>>> DecodeTags(std::string_view json) {
  return DecodeStored(json, [](const StoredJson& tags) {
    return tags.get<std::map<std::string, std::string, std::less<>>>();
  });
}

std::string EncodeNotes(const std::vector<std::string>& notes) { return DumpStored(notes); }

Result<std::vector<std::string>> DecodeNotes(std::string_view json) {
  return DecodeStored(
      json, [](const StoredJson& notes) { return notes.get<std::vector<std::string>>(); });
}

}  // namespace fireline

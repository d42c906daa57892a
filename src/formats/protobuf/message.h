#pragma once

#include <cstddef>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"
#include "fireline/value.h"

namespace fireline {

inline constexpr std::size_t kMaxProtoFields = 1'000'000;
inline constexpr int kMaxProtoDepth = 400;

/// A field of a protobuf message, as plain data. A repeated field is one of these for each item.
struct ProtoField {
  std::string name;
  std::string place;  ///< `checks[0].constraints[2].sign`
  Value value;        ///< Null for a message. An enum is its value's name.
  /// A message's fields in the definition's order. Those that cannot be unset are always here.
  std::vector<ProtoField> fields;

  [[nodiscard]] auto All(std::string_view field) const {
    return fields | std::views::filter([field](const ProtoField& f) { return f.name == field; });
  }
  /// Null if it is not set.
  [[nodiscard]] const ProtoField* Find(std::string_view field) const;
  [[nodiscard]] std::optional<Value> Get(std::string_view field) const;
  /// Empty if it is not set.
  [[nodiscard]] std::string Text(std::string_view field) const;
};

/// The top message of each .proto file in this folder.
enum class ProtoType { kVerificationSuite, kReadOnlyPlan };

struct ProtoMessage {
  ProtoField root;
  /// The first field or enum value that the definition lacks: `field 9 of checks[0]`.
  std::optional<std::string> unknown;
  std::string bytes;  ///< Encoded anew, so that any reader finds what `root` holds.
};

// Their errors are of usage, and do not name the file.

Result<ProtoMessage> ParseProtoBinary(ProtoType type, std::string_view bytes);
Result<ProtoMessage> ParseProtoJson(ProtoType type, std::string_view text);

}  // namespace fireline

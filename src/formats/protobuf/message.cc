#include "formats/protobuf/message.h"

#include <algorithm>
#include <memory>
#include <utility>

#include <absl/log/globals.h>
#include <absl/strings/ascii.h>
#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/json/json.h>

#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

namespace pb = google::protobuf;

constexpr std::string_view kSuiteDefinition =
#include "verification_suite.proto.inc"
    ;
constexpr std::string_view kPlanDefinition =
#include "read_only_plan.proto.inc"
    ;

/// An empty message, with the definitions that it needs while it lives.
class DynamicMessage {
 public:
  explicit DynamicMessage(ProtoType type) {
    // Protobuf would also log what it reports.
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
    const std::string_view text =
        type == ProtoType::kVerificationSuite ? kSuiteDefinition : kPlanDefinition;
    pb::io::ArrayInputStream input(text.data(), static_cast<int>(text.size()));
    pb::io::Tokenizer tokens(&input, nullptr);
    pb::FileDescriptorProto file;
    pb::compiler::Parser().Parse(&tokens, &file);
    file.set_name("embedded.proto");
    message_.reset(factory_.GetPrototype(pool_.BuildFile(file)->message_type(0))->New());
  }

  [[nodiscard]] pb::Message& get() { return *message_; }

 private:
  pb::DescriptorPool pool_;
  pb::DynamicMessageFactory factory_;
  std::unique_ptr<pb::Message> message_;
};

class MessageCopier {
 public:
  Result<ProtoMessage> Copy(const pb::Message& message) {
    ProtoField root;
    FIRELINE_TRY(CopyFields(message, root));
    return ProtoMessage{std::move(root), unknown_, message.SerializeAsString()};
  }

 private:
  Status CopyFields(const pb::Message& message, ProtoField& parent) {
    const pb::Reflection& access = *message.GetReflection();
    if (const auto& unknown = access.GetUnknownFields(message); !unknown.empty() && !unknown_) {
      unknown_ = fmt::format("field {}{}{}", unknown.field(0).number(),
                             parent.place.empty() ? "" : " of ", parent.place);
    }
    for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
      const pb::FieldDescriptor* field = message.GetDescriptor()->field(i);
      if (field->has_presence() && !access.HasField(message, field)) continue;
      const int items = field->is_repeated() ? access.FieldSize(message, field) : 1;
      copied_ += items;
      if (copied_ > kMaxProtoFields)
        return UsageError("it has over {} fields", WithCommas(kMaxProtoFields));
      for (int item = 0; item < items; ++item) {
        ProtoField copy{std::string(field->name()), PlaceOf(parent, *field, item)};
        FIRELINE_TRY(CopyValue(message, field, item, copy));
        parent.fields.push_back(std::move(copy));
      }
    }
    return {};
  }

  static std::string PlaceOf(const ProtoField& parent, const pb::FieldDescriptor& field, int item) {
    constexpr std::size_t kLongestPlace = 200;
    if (parent.place.size() > kLongestPlace) return parent.place;
    return fmt::format("{}{}{}{}", parent.place, parent.place.empty() ? "" : ".", field.name(),
                       field.is_repeated() ? fmt::format("[{}]", item) : "");
  }

  Status CopyValue(const pb::Message& message, const pb::FieldDescriptor* field, int item,
                   ProtoField& copy) {
    using Access = pb::Reflection;
    const Access& access = *message.GetReflection();
    const auto get = [&](auto single, auto repeated) -> decltype(auto) {
      return field->is_repeated() ? (access.*repeated)(message, field, item)
                                  : (access.*single)(message, field);
    };
    switch (field->cpp_type()) {
      case pb::FieldDescriptor::CPPTYPE_MESSAGE:
        return CopyFields(field->is_repeated() ? access.GetRepeatedMessage(message, field, item)
                                               : access.GetMessage(message, field),
                          copy);
      case pb::FieldDescriptor::CPPTYPE_INT32:
        copy.value = Value::Integer(get(&Access::GetInt32, &Access::GetRepeatedInt32));
        break;
      case pb::FieldDescriptor::CPPTYPE_INT64:
        copy.value = Value::Integer(get(&Access::GetInt64, &Access::GetRepeatedInt64));
        break;
      case pb::FieldDescriptor::CPPTYPE_DOUBLE:
        copy.value = Value::Double(get(&Access::GetDouble, &Access::GetRepeatedDouble));
        break;
      case pb::FieldDescriptor::CPPTYPE_BOOL:
        copy.value = Value::Boolean(get(&Access::GetBool, &Access::GetRepeatedBool));
        break;
      case pb::FieldDescriptor::CPPTYPE_ENUM: {
        const int number = get(&Access::GetEnumValue, &Access::GetRepeatedEnumValue);
        const pb::EnumValueDescriptor* known = field->enum_type()->FindValueByNumber(number);
        if (known == nullptr && !unknown_)
          unknown_ = fmt::format("value {} of {}", number, copy.place);
        copy.value = Value::String(std::string(known != nullptr ? known->name() : ""));
        break;
      }
      default:  // Our definitions have no other type but strings and bytes.
        copy.value = Value::String(get(&Access::GetString, &Access::GetRepeatedString));
    }
    return {};
  }

  std::size_t copied_ = 0;
  std::optional<std::string> unknown_;
};

/// Some of the parser's errors give no place. Fed a byte at a time, it shows how far it got.
std::string PlaceOfJsonFault(std::string_view text, pb::Message& message) {
  pb::io::ArrayInputStream input(text.data(), static_cast<int>(text.size()), 1);
  pb::json::JsonStreamToMessage(&input, &message).IgnoreError();
  const std::string_view read = text.substr(0, input.ByteCount());
  return fmt::format("near {}:{}", LineAt(text, read.size()), read.size() - (read.rfind('\n') + 1));
}

}  // namespace

const ProtoField* ProtoField::Find(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &ProtoField::name);
  return found == fields.end() ? nullptr : &*found;
}

std::optional<Value> ProtoField::Get(std::string_view field) const {
  const ProtoField* found = Find(field);
  return found != nullptr ? std::optional(found->value) : std::nullopt;
}

std::string ProtoField::Text(std::string_view field) const {
  const ProtoField* found = Find(field);
  return found != nullptr ? found->value.string() : "";
}

Result<ProtoMessage> ParseProtoBinary(ProtoType type, std::string_view bytes) {
  DynamicMessage message(type);
  pb::io::ArrayInputStream array(bytes.data(), static_cast<int>(bytes.size()));
  pb::io::CodedInputStream input(&array);
  input.SetRecursionLimit(kMaxProtoDepth);
  if (!message.get().ParseFromCodedStream(&input) || !input.ConsumedEntireMessage()) {
    return UsageError(
        "its protobuf is cut short or damaged, holds text that is not UTF-8, or is nested over {} "
        "deep",
        kMaxProtoDepth);
  }
  return MessageCopier().Copy(message.get());
}

Result<ProtoMessage> ParseProtoJson(ProtoType type, std::string_view text) {
  DynamicMessage message(type);
  const absl::Status parsed = pb::json::JsonStringToMessage(text, &message.get());
  if (parsed.ok()) return MessageCopier().Copy(message.get());
  // Protobuf varies the spaces in its messages on purpose.
  std::string reason(parsed.message());
  absl::RemoveExtraAsciiWhitespace(&reason);
  if (!reason.starts_with("invalid JSON")) {
    message.get().Clear();
    reason = fmt::format("invalid JSON {}: {}", PlaceOfJsonFault(text, message.get()), reason);
  }
  return UsageError("{}", Printable(ReplaceAll(reason, "fireline.tsumugi.", ""), 400));
}

}  // namespace fireline

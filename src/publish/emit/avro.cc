#include "publish/emit/avro.h"

#include <algorithm>
#include <map>

#include "core/error.h"

namespace fireline::publish {
namespace {

using lineage::TextAt;

class AvroWriter {
 public:
  explicit AvroWriter(const Json& schema) { NoteNames(schema); }

  Status Write(const Json& declared, const Json& value) {
    const Json& schema = Resolved(declared);
    if (schema.is_array()) {
      const auto branch = std::ranges::find_if(
          schema, [&](const Json& each) { return (each == "null") == value.is_null(); });
      if (branch == schema.end()) return Misfit(schema);
      WriteCount(branch - schema.begin());
      return Write(*branch, value);
    }
    const std::string type =
        schema.is_string() ? schema.get<std::string>() : TextAt(schema, "type");
    if (type == "record" && value.is_object()) {
      for (const Json& field : MemberOf(schema, "fields"))
        FIRELINE_TRY(Write(MemberOf(field, "type"), MemberOf(value, TextAt(field, "name"))));
    } else if ((type == "string" || type == "bytes") && value.is_string()) {
      WriteCount(value.get_ref<const std::string&>().size());
      bytes_ += value.get_ref<const std::string&>();
    } else if (const Json& symbols = MemberOf(schema, "symbols");
               std::ranges::contains(symbols, value)) {
      WriteCount(std::distance(symbols.begin(), std::ranges::find(symbols, value)));
    } else if (type != "null") {
      return Misfit(schema);
    }
    return {};
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  static std::unexpected<Error> Misfit(const Json& schema) {
    return SourceError("a proposal does not fit the registry's schema at {}",
                       lineage::Dumped(schema).substr(0, 80));
  }

  void NoteNames(const Json& schema) {
    if (schema.contains("fields") || schema.contains("symbols"))
      named_[ShortName(TextAt(schema, "name"))] = &schema;
    if (!schema.is_structured()) return;
    for (const Json& part : schema) NoteNames(part);
  }

  static std::string ShortName(const std::string& name) { return name.substr(name.rfind('.') + 1); }

  [[nodiscard]] const Json& Resolved(const Json& schema) const {
    const auto found = schema.is_string() ? named_.find(ShortName(schema)) : named_.end();
    return found == named_.end() ? schema : *found->second;
  }

  /// A long that is not negative: doubled, then seven bits a byte.
  void WriteCount(std::size_t count) {
    for (count *= 2; count >= 0x80; count >>= 7) bytes_ += static_cast<char>(count | 0x80);
    bytes_ += static_cast<char>(count);
  }

  std::map<std::string, const Json*> named_;
  std::string bytes_;
};

}  // namespace

Result<std::string> EncodeAvro(const Json& schema, const Json& value) {
  AvroWriter writer(schema);
  FIRELINE_TRY(writer.Write(schema, value));
  return writer.bytes();
}

}  // namespace fireline::publish

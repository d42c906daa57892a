#include "formats/deequ/plan_guard.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/guard.h"
#include "formats/protobuf/message.h"

namespace fireline {
namespace {

/// No name is the server's default source.
constexpr auto kFormatsThatOnlyRead = std::to_array<std::string_view>(
    {"", "parquet", "orc", "avro", "csv", "json", "xml", "text", "binaryfile", "delta", "iceberg"});

/// With these, reading a table of a JDBC catalog runs a statement of the plan's choosing.
constexpr auto kOptionsThatAct = std::to_array<std::string_view>(
    {"sessioninitstatement", "preparequery", "query", "dbtable", "url", "driver"});

Status GuardPlanField(const ProtoField& field) {
  if (field.name == "query") {
    const std::string& sql = field.value.string();
    FIRELINE_TRY(CheckReadOnly(sql, Dialect::kSpark));
    if (KindOfStatement(sql, LexiconOf(Dialect::kSpark)) != StatementKind::kQuery)
      return Fail(ErrorKind::kRefused, "its SQL is not a query");
  }
  if (field.name == "expression")
    FIRELINE_TRY(CheckReadOnly("SELECT " + field.value.string(), Dialect::kSpark));
  if (field.name == "function_name")  // As SQL, since the name may be quoted or qualified.
    FIRELINE_TRY(CheckReadOnly("SELECT " + field.value.string() + "\n(0)", Dialect::kSpark));
  if (field.name == "format" &&
      !std::ranges::contains(kFormatsThatOnlyRead, AsciiLower(field.value.string()))) {
    return Fail(ErrorKind::kRefused, "the data source {} is not known to only read",
                Quoted(field.value.string()));
  }
  if (field.name == "options" &&
      std::ranges::contains(kOptionsThatAct, AsciiLower(field.Text("key")))) {
    return Fail(ErrorKind::kRefused, "the option {} could run a statement",
                Quoted(field.Text("key")));
  }
  for (const ProtoField& inner : field.fields) FIRELINE_TRY(GuardPlanField(inner));
  return {};
}

Result<std::string> GuardedPlanBytes(std::string_view plan) {
  ProtoMessage message = FIRELINE_TRY(ParseProtoBinary(ProtoType::kReadOnlyPlan, plan));
  if (message.unknown) {
    return Fail(ErrorKind::kRefused,
                "{} is not known to only read, and may be a command, a stream, a user's function "
                "or another session's data; give a SOURCE or --query instead",
                *message.unknown);
  }
  if (message.root.fields.empty()) return UsageError("it has no relation");
  FIRELINE_TRY(GuardPlanField(message.root));
  return std::move(message.bytes);
}

}  // namespace

Result<std::string> GuardPlan(std::string_view plan) {
  return GuardedPlanBytes(plan).transform_error([](Error error) {
    error.message = "the suite's data plan: " + error.message;
    return error;
  });
}

}  // namespace fireline

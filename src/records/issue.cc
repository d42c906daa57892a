#include "records/issue.h"

#include <ranges>

#include <fmt/format.h>

#include "core/text.h"

namespace fireline::records {
namespace {

template <class Item, class ToFields>
Value ListOfStructs(const std::vector<Item>& items, const Type& type, const ToFields& fields_of) {
  std::vector<Value> values;
  for (const Item& item : items)
    values.push_back(Value::Nested(fields_of(item), type.children().front().type));
  return Value::Nested(std::move(values), type);
}

std::vector<Value> FrameFields(const StackFrame& frame) {
  return {Value::String(frame.class_name), Value::String(frame.method_name),
          Value::String(frame.file_name), IntOrNull(frame.line_number)};
}

std::vector<Value> CauseFields(const Cause& cause) {
  return {Value::String(cause.message),
          ListOfStructs(cause.stack, Type::Array(FrameType()), FrameFields)};
}

std::vector<Value> IssueFields(const Issue& issue) {
  return {IntOrNull(std::to_underlying(issue.category)), Value::String(issue.message),
          issue.causes.empty() ? Value::Null(CausesType())
                               : ListOfStructs(issue.causes, CausesType(), CauseFields),
          IntOrNull(issue.id), TextOrNull(issue.details)};
}

/// `jobs::Parser::Read`, of `int jobs::Parser::Read(const std::string&) const`.
std::string_view QualifiedNameIn(std::string_view signature) {
  std::size_t start = 0;
  int depth = 0;
  for (const auto [i, c] : std::views::enumerate(signature)) {
    depth += static_cast<int>(c == '<') - static_cast<int>(c == '>');
    if (depth > 0) continue;
    if (c == ' ' || c == '*' || c == '&') start = i + 1;
    if (c == '(' && std::cmp_greater(i, start)) return signature.substr(start, i - start);
  }
  return signature;
}

}  // namespace

std::string_view LetterOf(Category category) {
  switch (category) {
    case Category::kError:
      return "E";
    case Category::kWarning:
      return "W";
    case Category::kInfo:
      return "I";
    case Category::kDebug:
      return "D";
  }
  return "";
}

StackFrame StackFrame::At(const std::source_location& place) {
  // Clang's spelling has brackets, which would pass for those of the parameters.
  const std::string signature =
      ReplaceAll(place.function_name(), "(anonymous namespace)", "{anonymous}");
  const std::string_view name = QualifiedNameIn(signature);
  const std::size_t scope = name.rfind("::");
  const bool is_scoped = scope != std::string_view::npos;
  const std::string_view path = place.file_name();
  return {std::string(is_scoped ? name.substr(0, scope) : ""),
          std::string(is_scoped ? name.substr(scope + 2) : name),
          std::string(path.substr(path.rfind('/') + 1)), static_cast<std::int32_t>(place.line())};
}

Issue SplitIssue(Category category, std::string_view text) {
  constexpr std::string_view kSeparator = " ::: ";
  const std::size_t split = text.contains('\n') ? std::string_view::npos : text.rfind(kSeparator);
  Issue issue{category, std::string(text.substr(0, split))};
  if (split != std::string_view::npos) issue.details = text.substr(split + kSeparator.size());
  return issue;
}

std::string PrefixOf(Category category, std::int32_t id) {
  return fmt::format("{}{:05}: ", LetterOf(category), id);
}

Issue MakeIssue(Category category, std::string_view text, const About& about) {
  Issue issue = about.detail.empty() ? SplitIssue(category, text)
                                     : Issue{category, std::string(text), {}, {}, about.detail};
  issue.message.insert(0, PrefixOf(category, about.id));
  if (about.id != 0) issue.id = about.id;
  return issue;
}

IdMessages::IdMessages() {
  using enum Category;
  for (const Category category : {kError, kWarning, kInfo, kDebug}) Add(category, 0, "unknown");
  Add(kError, error_id::kInternal, "internal error");
  Add(kError, error_id::kUnsupportedSchema, "unsupported schema");
  Add(kError, error_id::kMissingArgument, "missing required argument");
  Add(kError, error_id::kDataQuality, "data quality check failed");
}

void IdMessages::Add(Category category, std::int32_t id, std::string description) {
  descriptions_[{category, id}] = std::move(description);
}

std::optional<std::string> IdMessages::Find(Category category, std::int32_t id) const {
  const auto found = descriptions_.find({category, id});
  return found == descriptions_.end() ? std::nullopt : std::optional(found->second);
}

Value IntOrNull(std::optional<std::int32_t> number) {
  return number ? Value::Integer(*number, TypeId::kInt) : Value::Null(TypeId::kInt);
}

Value TextOrNull(const std::optional<std::string>& text) {
  return text ? Value::String(*text) : Value::Null(TypeId::kString);
}

const Type& FrameType() {
  static const Type type = Type::Struct({{"className", TypeId::kString},
                                         {"methodName", TypeId::kString},
                                         {"fileName", TypeId::kString},
                                         {"lineNumber", TypeId::kInt}});
  return type;
}

const Type& CausesType() {
  static const Type type = Type::Array(
      Type::Struct({{"message", TypeId::kString}, {"stack", Type::Array(FrameType())}}));
  return type;
}

const Type& IssuesType() {
  static const Type type = Type::Array(Type::Struct({{"category", TypeId::kInt},
                                                     {"message", TypeId::kString},
                                                     {"causes", CausesType()},
                                                     {"id", TypeId::kInt},
                                                     {"details", TypeId::kString}}));
  return type;
}

Value IssuesValue(const std::vector<Issue>& issues) {
  return issues.empty() ? Value::Null(IssuesType())
                        : ListOfStructs(issues, IssuesType(), IssueFields);
}

}  // namespace fireline::records

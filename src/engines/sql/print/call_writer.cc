#include "engines/sql/print/call_writer.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/print/server_regex.h"

namespace fireline::sql_print {
namespace {

/// Beyond this, an operand reads better with a name than repeated.
constexpr std::size_t kMaxRepeatedLength = 80;

Binding BindingOf(std::string_view form) {
  if (form.starts_with("CASE ") && form.ends_with(" END")) return Binding::kTight;
  std::string outermost;
  int depth = 0;
  bool quoted = false;
  for (const char c : form) {
    quoted ^= c == '\'';
    if (quoted) continue;
    depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
    if (depth == 0) outermost += c;
  }
  const bool connects = outermost.contains(" AND ") && !outermost.contains(" BETWEEN ");
  if (connects || outermost.contains(" OR ")) return Binding::kConnective;
  return outermost.find_first_of(" -~") == std::string::npos ? Binding::kTight : Binding::kOperator;
}

/// Whether punctuation or keywords on both sides keep an operand in one piece.
bool IsEnclosed(std::string_view before, std::string_view after) {
  using Words = std::initializer_list<std::string_view>;
  return std::ranges::any_of(Words{"(", "[", ", ", "WHEN ", "THEN ", "ELSE "},
                             [&](std::string_view word) { return before.ends_with(word); }) &&
         std::ranges::any_of(Words{")", "]", ",", " AS ", " WHEN", " THEN", " ELSE", " END"},
                             [&](std::string_view word) { return after.starts_with(word); });
}

/// Names for lambdas that hide no column, nor another lambda's name.
class FreshNames {
 public:
  FreshNames(std::span<const Sql> operands, std::size_t first) : next_(first) {
    for (const Sql& operand : operands) taken_ += AsciiLower(operand.text);
  }

  std::string Take() {
    while (taken_.contains(fmt::format("v{}", next_))) ++next_;
    return fmt::format("v{}", next_++);
  }

 private:
  std::string taken_;
  std::size_t next_;
};

bool NeedsName(const Sql& operand, std::string_view form, std::string_view placeholder) {
  const std::size_t first = form.find(placeholder);
  if (operand.binding == Binding::kAtom || first == std::string_view::npos) return false;
  const bool is_repeated = form.rfind(placeholder) != first;
  return form.contains("TRY(") || (is_repeated && operand.text.size() > kMaxRepeatedLength);
}

}  // namespace

std::string Sql::AsOperand() const { return binding <= Binding::kTight ? text : '(' + text + ')'; }

Sql Sql::ForComparison() const {
  return comparable.empty() ? *this : Sql{comparable, std::min(binding, Binding::kTight)};
}

Sql CommaList(std::span<const Sql> items) {
  Sql list;
  for (const Sql& item : items) list.text += (list.text.empty() ? "" : ", ") + item.text;
  return list;
}

Sql Connected(std::string_view connective, std::span<const Sql> items) {
  if (items.size() == 1) return items.front();
  Sql joined{.binding = Binding::kConnective};
  for (const Sql& item : items) {
    if (!joined.text.empty()) joined.text += fmt::format(" {} ", connective);
    joined.text += item.binding == Binding::kConnective ? item.AsOperand() : item.text;
  }
  return joined;
}

Sql CallWriter::Fill(std::string_view form, std::vector<Sql> operands) const {
  if (form == "#0") return operands[0];
  FreshNames names(operands, call.depth - 1);
  const std::string v = form.contains("#v") ? names.Take() : "";
  const std::string w = form.contains("#w") ? names.Take() : "";
  std::vector<std::pair<std::string, std::string>> named;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!NeedsName(operands[i], form, fmt::format("#{}", i))) continue;
    named.emplace_back(names.Take(), operands[i].text);
    operands[i] = {named.back().first};
  }

  Sql sql{.binding = named.empty() ? BindingOf(form) : Binding::kTight};
  for (std::size_t at = 0; at < form.size(); ++at) {
    if (form[at] != '#') {
      sql.text += form[at];
    } else if (const char key = form[++at]; IsDigit(key)) {
      const Sql& operand = operands.at(key - '0');
      const bool is_enclosed = IsEnclosed(form.substr(0, at - 1), form.substr(at + 1));
      sql.text += is_enclosed ? operand.text : operand.AsOperand();
    } else if (key == 'v' || key == 'w') {
      sql.text += key == 'v' ? v : w;
    } else {
      sql.text += TypeSql(key == 't' ? call.type : TypeId::kString, settings.dialect);
    }
  }
  for (const auto& [name, value] : named) {
    sql.text = OnSpark() ? fmt::format("transform(array({}), {} -> {})[0]", value, name, sql.text)
                         : fmt::format("transform(ARRAY[{}], {} -> {})[1]", value, name, sql.text);
  }
  return sql;
}

Sql CallWriter::Invoke(std::string_view function) const {
  return {fmt::format("{}({})", function, CommaList(args).text), Binding::kTight};
}

Sql CallWriter::InvokeOnSeveral(std::string_view function) const {
  return args.size() == 1 ? args[0] : Invoke(function);
}

Sql CallWriter::Retyped(const Sql& value) const {
  Sql cast = Fill("CAST(#0 AS #t)", {value});
  cast.comparable = call.type.IsIntegral() ? value.ForComparison().AsOperand() : value.AsOperand();
  return cast;
}

Sql CallWriter::FreshName() const { return {FreshNames(args, call.depth - 1).Take()}; }

Sql CallWriter::Text(std::string_view text) const { return {TextSql(text, settings.dialect)}; }

Result<Sql> CallWriter::Pattern(std::string_view java_pattern) const {
  return Text(FIRELINE_TRY(ServerRegex(java_pattern, settings.dialect)));
}

const Value* CallWriter::Constant(std::size_t arg) const {
  const Expr& expr = *call.args[arg];
  return expr.kind == Expr::Kind::kLiteral && !expr.literal.is_null() ? &expr.literal : nullptr;
}

std::optional<std::int64_t> CallWriter::ConstantInteger(std::size_t arg) const {
  if (Constant(arg) == nullptr || !TypeOf(arg).IsIntegral()) return std::nullopt;
  return Constant(arg)->integer();
}

Result<std::string> CallWriter::ConstantText(std::size_t arg, std::string_view role) const {
  if (Constant(arg) != nullptr && TypeOf(arg).id() == TypeId::kString) {
    return Constant(arg)->string();
  }
  return Refuse(fmt::format("unless its {} is a constant", role));
}

Sql CallWriter::Divisor() const {
  if (Constant(1) != nullptr && TypeOf(1).IsNumeric() && Constant(1)->ToDouble() != 0) {
    return args[1];
  }
  // Beside an integer, a decimal of many places may have no room for them.
  if (TypeOf(1).scale() <= 28) return Fill("nullif(#1, 0)");
  return Fill("nullif(#0, CAST(0 AS #1))", {args[1], {TypeSql(TypeOf(1), settings.dialect)}});
}

std::unexpected<Error> CallWriter::Refuse(std::string_view detail) const {
  return EvaluationError("{} cannot evaluate {}{}{}", OnSpark() ? "Spark" : "Trino",
                         Quoted(call.name), detail.empty() ? "" : " ", detail);
}

bool Holds(const Type& type, bool (*test)(const Type&)) {
  return test(type) || std::ranges::any_of(type.children(), [&](const Field& child) {
           return Holds(child.type, test);
         });
}

}  // namespace fireline::sql_print

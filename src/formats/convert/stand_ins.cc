#include "formats/convert/stand_ins.h"

#include <algorithm>
#include <ranges>

#include "core/calendar.h"
#include "core/error.h"
#include "core/text.h"
#include "expr/lexer.h"

namespace fireline::convert {
namespace {

constexpr std::size_t kStandInForms = 5;

/// Each form is one that the writer spells back unchanged.
std::string StandInText(int number, std::size_t form) {
  if (form == 1) return fmt::format("0.{}", number);
  if (form == 2) return fmt::format("-{}", number);
  if (form == 3) return fmt::format("{}d", number);
  return form == 4 ? FormatDate(number) : fmt::to_string(number);
}

}  // namespace

std::vector<std::string> StandIns::names() const {
  return std::ranges::to<std::vector>(std::views::transform(stand_ins_, &StandIn::name));
}

void StandIns::Notice(std::string_view bytes) {
  for (std::size_t open = bytes.find("${"); open != std::string_view::npos;
       open = bytes.find("${", open + 1)) {
    const std::string_view rest = bytes.substr(open, 200);
    const std::string_view written = rest.substr(0, rest.find('}') + 1);
    if (written.rfind("${") != 0 || FillParameters(written, values_)) continue;
    // With a last digit of 1 or 3 it is no whole number of a larger unit of time.
    do {
      next_ += 10;
    } while (bytes.contains(fmt::to_string(next_)));
    stand_ins_.push_back({std::string(written.substr(2, written.size() - 3)), next_});
    values_[stand_ins_.back().name] = StandInText(next_, 0);
  }
}

bool StandIns::Reshape(std::string_view error) {
  const auto place = [&](const StandIn& stand_in) { return error.find(values_.at(stand_in.name)); };
  const auto first = std::ranges::min_element(stand_ins_, {}, place);
  if (first == stand_ins_.end() || place(*first) == std::string_view::npos ||
      first->form + 1 == kStandInForms)
    return false;
  values_[first->name] = StandInText(first->number, ++first->form);
  return true;
}

std::string StandIns::Restored(std::string text) const {
  for (const StandIn& stand_in : stand_ins_)
    text = ReplaceAll(text, values_.at(stand_in.name), "${" + stand_in.name + '}');
  return text;
}

std::string WithValues(const std::string& sql, const Parameters& values) {
  const auto is_plain = [&](const std::string& name) {
    return values.contains(name) && values.at(name).find_first_of("'\"\\$") == std::string::npos;
  };
  std::string filled;
  std::size_t copied = 0;
  for (const Token& token : Tokenize(sql).value_or({})) {
    std::string text = sql.substr(token.offset, token.length);
    if (token.kind == Token::Kind::kParameter && is_plain(token.text)) {
      const Value value = ParameterValue(token.text, values).value();
      text = values.at(token.text);
      if (value.type().id() == TypeId::kString) text = '\'' + text + '\'';
      if (text.starts_with('-')) text = '(' + text + ')';
    } else if (token.kind == Token::Kind::kString && !text.contains("$${")) {
      for (const auto& [name, value] : values) {
        if (is_plain(name)) text = ReplaceAll(text, "${" + name + '}', value);
      }
    }
    filled.append(sql, copied, token.offset - copied).append(text);
    copied = token.offset + token.length;
  }
  return filled.append(sql, copied);
}

}  // namespace fireline::convert

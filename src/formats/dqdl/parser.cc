#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"
#include "formats/dqdl/lowering.h"
#include "formats/dqdl/token_reader.h"

namespace fireline::dqdl {
namespace {

/// `["team"="sales", …]`. Labels change no verdict.
Status SkipLabels(TokenReader& reader) {
  FIRELINE_TRY(reader.Expect("["));
  for (bool more = !reader.At("]"); more; more = reader.Take(",")) {
    FIRELINE_TRY(reader.TakeString("a label's name"));
    FIRELINE_TRY(reader.Expect("="));
    FIRELINE_TRY(reader.TakeString("a label's value"));
  }
  return reader.Expect("]");
}

Status SkipRuleLabels(TokenReader& reader) {
  FIRELINE_TRY(reader.Expect("labels"));
  FIRELINE_TRY(reader.Expect("="));
  return SkipLabels(reader);
}

/// The body of `Metadata` or `DataSources`, which no rule reads.
Status SkipDictionary(TokenReader& reader) {
  FIRELINE_TRY(reader.Expect("{"));
  for (bool more = true; more; more = reader.Take(",")) {
    FIRELINE_TRY(reader.TakeString("a key in double quotes"));
    FIRELINE_TRY(reader.Expect(":"));
    FIRELINE_TRY(ParseOperands(reader));
  }
  return reader.Expect("}");
}

/// A name may go without quotes, unless it is a keyword or the start of the next rule.
bool IsParameter(const TokenReader& reader, std::size_t ahead) {
  static constexpr std::array<std::string_view, 10> kKeywords = {
      "and", "or", "of", "not", "in", "between", "matches", "where", "with", "labels"};
  const Token& token = reader.Peek(ahead);
  if (token.kind == Token::Kind::kWord) {
    return !std::ranges::contains(kKeywords, AsciiLower(token.text)) &&
           FindRuleType(token.text) == nullptr;
  }
  return token.kind == Token::Kind::kString || token.kind == Token::Kind::kVariable ||
         token.kind == Token::Kind::kParameter;
}

Result<std::vector<Operand>> ParseParameters(TokenReader& reader) {
  std::vector<Operand> parameters;
  while (true) {
    // As in `ColumnCorrelation of "a" and "b"`.
    const bool joins = reader.At("and") && reader.Peek(1).kind != Token::Kind::kWord;
    if ((reader.At("of") || joins) && IsParameter(reader, 1)) reader.Next();
    if (!IsParameter(reader, 0)) return parameters;
    const Token& token = reader.Peek();
    if (token.kind == Token::Kind::kVariable) {
      parameters.append_range(FIRELINE_TRY(reader.TakeVariable()));
    } else if (token.kind == Token::Kind::kWord) {
      const std::string name(reader.Next().text);
      parameters.push_back({Operand::Kind::kText, token.offset, name, name});
    } else {
      parameters.push_back(FIRELINE_TRY(reader.TakeString("a name")));
    }
  }
}

Status ParseClauses(TokenReader& reader, Entry& entry) {
  while (true) {
    if (!entry.where && reader.Take("where")) {
      entry.where = FIRELINE_TRY(reader.TakeString("a filter in double quotes"));
    } else if (reader.At("labels")) {
      FIRELINE_TRY(SkipRuleLabels(reader));
    } else if (reader.Take("with")) {
      if (reader.Peek().kind != Token::Kind::kWord) return reader.Expected("'threshold'");
      const Token& name = reader.Next();
      if (std::ranges::contains(entry.tags, AsciiLower(name.text), &Tag::name))
        return reader.document().ErrorAt(name.offset, "{} is given twice", name.text);
      std::optional<Comparison> comparison = FIRELINE_TRY(ParseComparison(reader));
      if (!comparison) return reader.Expected("a condition such as '> 0.9'");
      entry.tags.push_back({AsciiLower(name.text), *std::move(comparison)});
    } else {
      return {};
    }
  }
}

Result<Entry> ParseSimpleEntry(TokenReader& reader) {
  const std::size_t start = reader.position();
  if (reader.Peek().kind != Token::Kind::kWord) return reader.Expected("a rule, such as RowCount");
  const Token& type = reader.Next();
  if (FindRuleType(type.text) == nullptr) {
    return reader.document().ErrorAt(type.offset, "unknown rule type {}{}", Quoted(type.text),
                                     DidYouMean(type.text, RuleTypeNames()));
  }
  Entry entry{.offset = type.offset, .type = std::string(type.text)};
  entry.parameters = FIRELINE_TRY(ParseParameters(reader));
  entry.comparison = FIRELINE_TRY(ParseComparison(reader));
  FIRELINE_TRY(ParseClauses(reader, entry));
  entry.text = reader.TextFrom(start);
  return entry;
}

Result<Entry> ParseJoined(TokenReader& reader, bool by_and);

Result<Entry> ParseBracketed(TokenReader& reader) {
  if (!reader.At("(")) return ParseSimpleEntry(reader);
  FIRELINE_TRY(reader.Open());
  Entry entry = FIRELINE_TRY(ParseJoined(reader, false));
  FIRELINE_TRY(reader.Close());
  if (reader.At("labels")) FIRELINE_TRY(SkipRuleLabels(reader));
  return entry;
}

/// `and` binds tighter than `or`.
Result<Entry> ParseJoined(TokenReader& reader, bool by_and) {
  const std::size_t start = reader.position();
  Entry joined{.offset = reader.Peek().offset, .needs_all = by_and};
  for (bool more = true; more; more = reader.Take(by_and ? "and" : "or"))
    joined.parts.push_back(
        FIRELINE_TRY(by_and ? ParseBracketed(reader) : ParseJoined(reader, true)));
  if (joined.parts.size() == 1) return std::move(joined.parts.front());
  joined.text = reader.TextFrom(start);
  return joined;
}

Status ParseEntries(TokenReader& reader, bool are_rules, std::vector<Entry>& entries) {
  FIRELINE_TRY(reader.Expect("["));
  for (bool more = !reader.At("]"); more; more = reader.Take(","))
    entries.push_back(
        FIRELINE_TRY(are_rules ? ParseJoined(reader, false) : ParseSimpleEntry(reader)));
  if (!reader.Take("]")) return reader.Expected("',' or ']'");
  return {};
}

Status ParseSection(TokenReader& reader, Ruleset& ruleset) {
  if (reader.Peek().kind != Token::Kind::kWord) return reader.Expected("'Rules' or 'Analyzers'");
  const Token& name = reader.Next();
  FIRELINE_TRY(reader.Expect("="));
  if (name.text == "Rules") return ParseEntries(reader, true, ruleset.rules);
  if (name.text == "Analyzers") return ParseEntries(reader, false, ruleset.analyzers);
  if (name.text == "Metadata" || name.text == "DataSources") return SkipDictionary(reader);
  if (name.text == "DefaultLabels") return SkipLabels(reader);
  if (reader.At("[") && (reader.At("(", 1) || FindRuleType(reader.Peek(1).text) != nullptr)) {
    return reader.document().ErrorAt(
        name.offset, "rules belong under 'Rules' or 'Analyzers', not {}", Quoted(name.text));
  }
  return reader.Define(name, FIRELINE_TRY(ParseOperands(reader)));
}

}  // namespace

Result<Ruleset> Parse(const Document& document) {
  const std::vector<Token> tokens = FIRELINE_TRY(Tokenise(document));
  TokenReader reader(document, tokens);
  Ruleset ruleset;
  while (reader.Peek().kind != Token::Kind::kEnd) FIRELINE_TRY(ParseSection(reader, ruleset));
  return ruleset;
}

}  // namespace fireline::dqdl

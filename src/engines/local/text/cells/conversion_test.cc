#include "engines/local/text/cells/conversion.h"

#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "testing/results.h"

namespace fireline::text {
namespace {

std::vector<std::string> RandomNumberLikeTexts() {
  const std::vector<std::string> pieces = {"0", "1", "25", "123", "987654321", ".",
                                           ",", "-", "e",  "/",   "2024",      "01"};
  std::mt19937 random(3);
  std::vector<std::string> texts = {"2024-01-31", "1/2/2024 10:00", "9007199254740993", "-0"};
  while (texts.size() < 20'000) {
    std::string& text = texts.emplace_back();
    for (auto count = 1 + (random() % 5); count > 0; --count)
      text += pieces[random() % pieces.size()];
  }
  return texts;
}

template <class T>
void ExpectQuickParserToAgree(const Reading& reading) {
  const CellRules rules = Unwrap(CellRules::Make({}));
  const CellParser parser(rules, std::nullopt);
  for (const std::string& text : RandomNumberLikeTexts()) {
    const Cell cell(Cell::kBare, text);
    Traits traits = 0;
    const Column column = ConvertCells({&cell, 1}, parser, reading, {&traits, 1});
    ASSERT_EQ(traits, parser.Classify(cell)) << text;
    const auto value = column.IsValid(0) ? std::optional(column.Values<T>()[0]) : std::nullopt;
    ASSERT_EQ(value, parser.Convert<T>(cell, traits, reading)) << text;
  }
}

TEST(CellConversion, QuickParsersAgreeWithTheGeneralOne) {
  ExpectQuickParserToAgree<std::int64_t>({.type = TypeId::kBigint});
  ExpectQuickParserToAgree<std::int64_t>({.type = TypeId::kTimestamp});
  ExpectQuickParserToAgree<double>({.type = TypeId::kDouble});
  ExpectQuickParserToAgree<double>({.type = TypeId::kDouble, .decimal_comma = true});
}

TEST(CellConversion, DoublesAreThoseOfStrtod) {
  const CellRules rules = Unwrap(CellRules::Make({}));
  const CellParser parser(rules, std::nullopt);
  std::mt19937_64 random(5);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = std::to_string(random() >> (random() % 60));
    text.insert(1 + (random() % text.size()), ".");
    const Cell cell(Cell::kBare, text);
    Traits traits = 0;
    const Column column = ConvertCells({&cell, 1}, parser, {.type = TypeId::kDouble}, {&traits, 1});
    ASSERT_EQ(column.Values<double>()[0], std::strtod(text.c_str(), nullptr)) << text;
  }
}

}  // namespace
}  // namespace fireline::text

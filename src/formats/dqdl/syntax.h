#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/dqdl/document.h"

namespace fireline::dqdl {

struct Operand {
  enum class Kind {
    kNumber,
    kText,
    kNull,
    kEmpty,
    kWhitespace,
    kNow,       ///< Shifted by `seconds`.
    kDuration,  ///< Of `seconds`.
    kSize,      ///< Of a file.
    kDynamic,   ///< Holds a call such as `avg(last(3))`.
  };

  Kind kind = Kind::kText;
  std::size_t offset = 0;
  std::string text;      ///< Without quotes and escapes, and with any `${K}` still in it.
  std::string spelling;  ///< For a string: with its escapes, as a regular expression wants it.
  std::int64_t seconds = 0;
  bool in_days = true;  ///< False if `seconds` was written in hours or minutes.
};

/// What DQDL calls an expression: `> 5`, `not in ["a", NULL]`.
struct Comparison {
  enum class Operator { kAbove, kAtLeast, kBelow, kAtMost, kBetween, kIn, kMatches };

  Operator op = Operator::kIn;  ///< `=` is `in` with one operand.
  bool negated = false;
  std::vector<Operand> operands;
  std::size_t offset = 0;
};

/// `with threshold > 0.9`
struct Tag {
  std::string name;
  Comparison comparison;
};

/// A rule or an analyzer. With `parts` it is an `and` or an `or`, and has no `type`.
struct Entry {
  std::string text;
  std::size_t offset = 0;
  std::string type;
  std::vector<Operand> parameters;
  std::optional<Comparison> comparison;
  std::optional<Operand> where;
  std::vector<Tag> tags;
  std::vector<Entry> parts;
  bool needs_all = true;
};

struct Ruleset {
  std::vector<Entry> rules;
  std::vector<Entry> analyzers;
};

Result<Ruleset> Parse(const Document& document);

}  // namespace fireline::dqdl

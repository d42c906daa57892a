#include "engines/local/text/cells/reading.h"

#include <utility>
#include <vector>

#include "core/decimal.h"

namespace fireline::text {
namespace {

/// A reading, and how many of the column's values it suits.
struct Candidate {
  Reading reading;
  std::int64_t cells = 0;
};

/// How many cells prove each side of a choice.
struct Votes {
  std::int64_t yes = 0;
  std::int64_t no = 0;

  [[nodiscard]] std::optional<bool> Majority() const {
    return yes + no == 0 ? std::nullopt : std::optional(yes > no);
  }
  [[nodiscard]] std::optional<bool> Unanimous() const {
    return yes > 0 && no > 0 ? std::nullopt : Majority();
  }
  void operator+=(const Votes& other) {
    yes += other.yes;
    no += other.no;
  }
};

Votes DecimalCommaVotes(const Survey& survey) {
  return {survey.Count(trait::kCommaNumber, trait::kPointNumber | trait::kDoubtfulNumber),
          survey.Count(trait::kPointNumber, trait::kCommaNumber | trait::kDoubtfulNumber)};
}

Votes DayFirstVotes(const Survey& survey) {
  return {survey.Count(trait::kDayFirst, trait::kMonthFirst),
          survey.Count(trait::kMonthFirst, trait::kDayFirst)};
}

/// No value if the column has numbers that nothing settles.
std::optional<bool> HasDecimalComma(const Survey& survey, const CellRules& rules,
                                    const Spelling& elsewhere) {
  if (const std::optional<char> pinned = rules.pinned_spelling().decimal) return pinned == ',';
  Votes votes = DecimalCommaVotes(survey);
  // Where commas part the cells, 1.234 means what it says.
  const std::int64_t three_places = survey.Count(trait::kDoubtfulNumber | trait::kPointFraction);
  if (rules.read().delimiter == ',') votes.no += three_places;
  if (votes.Majority()) return votes.Majority();

  const std::int64_t doubtful = survey.Count(trait::kDoubtfulNumber);
  if (doubtful == 0) return false;
  if (elsewhere.decimal) return elsewhere.decimal == ',';
  // Spreadsheets part cells with semicolons just where the decimal mark is a comma.
  if (doubtful == three_places && rules.read().delimiter != ';') return false;
  return std::nullopt;
}

/// No value if the column has dates that nothing settles.
std::optional<bool> HasDayFirst(const Survey& survey, const CellRules& rules,
                                const Spelling& elsewhere) {
  if (rules.pinned_spelling().day_first) return rules.pinned_spelling().day_first;
  if (const std::optional<bool> own = DayFirstVotes(survey).Majority()) return own;
  if (survey.Count(trait::kDoubtfulDate) == 0) return false;
  if (elsewhere.day_first) return elsewhere.day_first;
  // No country writes month.day.year.
  if (survey.Count(trait::kDoubtfulDate, trait::kDottedDate) == 0) return true;
  return std::nullopt;
}

class ReadingChooser {
 public:
  ReadingChooser(const Survey& survey, const CellRules& rules, const Spelling& elsewhere)
      : survey_(survey),
        rules_(rules),
        elsewhere_(elsewhere),
        values_(survey.Count(trait::kValue)) {}

  [[nodiscard]] Reading Pinned(const Type& type) const {
    if (type.id() == TypeId::kString || type.id() == TypeId::kBinary) return PlainText(type);
    Candidate candidate = Booleans();
    if (type.IsNumeric()) candidate = Numbers();
    if (type.IsTemporal()) candidate = Times(type.id() == TypeId::kDate ? trait::kTimeOfDay : 0);
    candidate.reading.type = type;
    candidate.reading.is_text = false;
    candidate.reading.has_misfits = candidate.cells < values_;
    return candidate.reading;
  }

  [[nodiscard]] Reading Inferred() const {
    if (values_ == 0) return survey_.Count(trait::kQuotedNull) == 0 ? Reading{} : PlainText();
    Candidate best;
    // Times come first, so that a pattern such as yyyyMMdd wins its tie with integers.
    for (const Candidate& candidate : {Times(0), Numbers(), Booleans(), Objects(), Arrays()}) {
      if (candidate.cells > best.cells) best = candidate;
    }
    if (best.cells == 0) return PlainText();

    Reading& reading = best.reading;
    reading.has_misfits = best.cells < values_;
    reading.is_text = reading.is_text || reading.has_misfits || reading.doubt;
    const bool is_mostly_text = 2 * best.cells < values_;
    reading.keeps_quoted_nulls = is_mostly_text && survey_.Count(trait::kQuotedNull) > 0;
    if (is_mostly_text) reading.doubt.reset();
    return reading;
  }

 private:
  static Reading PlainText(Type type = TypeId::kString) {
    return {.type = std::move(type), .keeps_quoted_nulls = true};
  }

  [[nodiscard]] Candidate Booleans() const {
    return {{.type = TypeId::kBoolean}, survey_.Count(trait::kBoolean)};
  }

  [[nodiscard]] Candidate Numbers() const {
    const std::optional<bool> comma = HasDecimalComma(survey_, rules_, elsewhere_);
    Reading reading{.type = TypeId::kBigint, .decimal_comma = comma.value_or(false)};
    const Traits number = reading.decimal_comma ? trait::kCommaNumber : trait::kPointNumber;
    const Traits fraction = reading.decimal_comma ? trait::kCommaFraction : trait::kPointFraction;
    const Traits unfit = reading.decimal_comma ? trait::kCommaUnfit : trait::kPointUnfit;
    if (survey_.Count(fraction) > 0) {
      reading.type = TypeId::kDouble;
    } else if (survey_.Count(number | trait::kBeyondBigint) > 0) {
      reading.type = Type::Decimal(kMaxDecimalPrecision, 0);
    }
    reading.is_text = survey_.Count(number | trait::kLeadingZero) > 0;

    std::int64_t cells = survey_.Count(number, unfit);
    if (!comma) {
      reading.doubt = *survey_.First(trait::kDoubtfulNumber);
      cells += survey_.Count(trait::kDoubtfulNumber, number);
    }
    return {reading, cells};
  }

  [[nodiscard]] Candidate Times(Traits unfit) const {
    const std::optional<bool> day_first = HasDayFirst(survey_, rules_, elsewhere_);
    const Traits date = day_first.value_or(false) ? trait::kDayFirst : trait::kMonthFirst;
    const bool has_times = survey_.Count(date | trait::kTimeOfDay) > 0;
    Reading reading{.type = has_times ? TypeId::kTimestamp : TypeId::kDate,
                    .is_text = survey_.Count(trait::kJsonString) > 0,
                    .day_first = day_first.value_or(false)};
    if (!day_first) reading.doubt = *survey_.First(trait::kDoubtfulDate);

    std::int64_t cells = survey_.Count(date, unfit);
    const std::int64_t short_years = survey_.Count(trait::kShortYear);
    if (!rules_.date_pattern() && short_years > cells && 2 * short_years >= values_) {
      reading.doubt = *survey_.First(trait::kShortYear);
      cells += short_years;
    }
    return {reading, cells};
  }

  [[nodiscard]] Candidate Objects() const {
    if (survey_.has_too_many_fields()) return {};
    std::vector<Field> fields;
    for (const std::string& name : survey_.fields().names()) {
      fields.push_back({name, InnerType(survey_.fields().at(fields.size()))});
    }
    return {{.type = Type::Struct(std::move(fields))}, survey_.Count(trait::kObject)};
  }

  [[nodiscard]] Candidate Arrays() const {
    return {{.type = Type::Array(InnerType(survey_.elements()))}, survey_.Count(trait::kArray)};
  }

  /// The inside of a column has one view, so values of mixed types are text.
  [[nodiscard]] Type InnerType(const Survey& inner) const {
    const Reading reading = ReadingChooser(inner, rules_, elsewhere_).Inferred();
    return reading.is_text ? TypeId::kString : reading.type;
  }

  const Survey& survey_;
  const CellRules& rules_;
  const Spelling& elsewhere_;
  std::int64_t values_;
};

}  // namespace

SchemaColumn Reading::ToColumn(std::string name) const {
  SchemaColumn column{.name = std::move(name), .type = is_text ? TypeId::kString : type};
  const TypeId id = type.id();
  if (id != TypeId::kString && id != TypeId::kBinary && id != TypeId::kNull) {
    const int variant = (decimal_comma ? ParsedCells::kDecimalComma : 0) | (day_first ? 2 : 0) |
                        (keeps_quoted_nulls ? 4 : 0);
    column.parsed = ParsedCells{.type = type, .has_misfits = has_misfits, .variant = variant};
  }
  return column;
}

Reading ChooseReading(const Survey& survey, const CellRules& rules,
                      const std::optional<Type>& pinned, const Spelling& elsewhere) {
  const ReadingChooser chooser(survey, rules, elsewhere);
  return pinned ? chooser.Pinned(*pinned) : chooser.Inferred();
}

Spelling SpellingShownBy(const NamedSurveys& columns) {
  constexpr Traits kNumberOrDate =
      trait::kPointNumber | trait::kCommaNumber | trait::kDayFirst | trait::kMonthFirst;
  Votes comma;
  Votes day_first;
  for (std::size_t i = 0; i < columns.names().size(); ++i) {
    const Survey& survey = columns.at(i);
    if (2 * survey.Count(trait::kValue, kNumberOrDate) > survey.Count(trait::kValue)) continue;
    comma += DecimalCommaVotes(survey);
    day_first += DayFirstVotes(survey);
  }
  return {.decimal = comma.Unanimous().transform([](bool yes) { return yes ? ',' : '.'; }),
          .day_first = day_first.Unanimous()};
}

}  // namespace fireline::text

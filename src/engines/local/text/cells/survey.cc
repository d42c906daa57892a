#include "engines/local/text/cells/survey.h"

#include <algorithm>

#include "core/text.h"

namespace fireline::text {
namespace {

constexpr std::size_t kExampleBytes = 64;

bool Matches(const Survey::Tally& tally, Traits with, Traits without) {
  return (tally.traits & (with | without)) == with;
}

}  // namespace

Survey& NamedSurveys::operator[](const std::string& name) {
  const auto [entry, is_new] = indices_.try_emplace(name, names_.size());
  if (is_new) {
    names_.push_back(name);
    surveys_.emplace_back();
  }
  return surveys_[entry->second];
}

const Survey& NamedSurveys::at(std::size_t index) const { return surveys_[index]; }

void NamedSurveys::Merge(const NamedSurveys& later) {
  for (std::size_t i = 0; i < later.names_.size(); ++i) (*this)[later.names_[i]].Merge(later.at(i));
}

Survey::Tally& Survey::TallyOf(Traits traits) {
  for (Tally& tally : tallies_) {
    if (tally.traits == traits) return tally;
  }
  return tallies_.emplace_back(traits);
}

void Survey::Add(std::span<const Traits> traits, std::span<const Cell> cells, std::size_t file,
                 std::span<const std::int64_t> lines) {
  for (std::size_t row = 0, run_end = 0; row < traits.size(); row = run_end) {
    while (run_end < traits.size() && traits[run_end] == traits[row]) ++run_end;
    if (traits[row] == 0) continue;
    Tally& tally = TallyOf(traits[row]);
    if (tally.cells == 0 && !lines.empty()) {
      tally.first = {file, lines[row]};
      tally.example = cells[row].text().substr(0, kExampleBytes);
    }
    tally.cells += static_cast<std::int64_t>(run_end - row);
  }
}

void Survey::Merge(const Survey& later) {
  for (const Tally& theirs : later.tallies_) {
    Tally& ours = TallyOf(theirs.traits);
    if (ours.cells == 0) {
      ours = theirs;
    } else {
      ours.cells += theirs.cells;
    }
  }
  if (!later.elements_.empty()) elements().Merge(later.elements());
  if (has_too_many_fields_) return;
  fields_.Merge(later.fields_);
  if (later.has_too_many_fields_ || fields_.names().size() > kMaxStructFields) GiveUpOnFields();
}

void Survey::PlaceIn(std::size_t file) {
  for (Tally& tally : tallies_) tally.first.file = file;
}

void Survey::BlankExamples() {
  for (Tally& tally : tallies_) {
    const std::string_view cell = TrimBlanks(tally.example);
    const bool is_date =
        (tally.traits & (trait::kDayFirst | trait::kMonthFirst)) != 0 && !cell.empty();
    const std::size_t mark = std::min(cell.find_first_not_of("0123456789"), cell.size() - 1);
    tally.example = is_date ? std::string(1, cell[mark]) : "";
  }
}

std::int64_t Survey::Count(Traits with, Traits without) const {
  std::int64_t count = 0;
  for (const Tally& tally : tallies_) count += Matches(tally, with, without) ? tally.cells : 0;
  return count;
}

const Survey::Tally* Survey::First(Traits with, Traits without) const {
  for (const Tally& tally : tallies_) {
    if (Matches(tally, with, without)) return &tally;
  }
  return nullptr;
}

void Survey::GiveUpOnFields() {
  has_too_many_fields_ = true;
  fields_ = {};
}

Survey& Survey::elements() {
  elements_.resize(1);
  return elements_.front();
}

const Survey& Survey::elements() const {
  static const Survey kNothing;
  return elements_.empty() ? kNothing : elements_.front();
}

}  // namespace fireline::text

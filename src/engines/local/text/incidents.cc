#include "engines/local/text/incidents.h"

#include <fmt/format.h>

#include "core/text.h"

namespace fireline::text {
namespace {

constexpr std::size_t kPlacesKept = 5;

/// A sentence is the count, the noun, what is said of one or of many, the places and the advice.
struct IncidentWording {
  std::string_view noun;
  std::string_view of_one;
  std::string_view of_many;
  std::string_view advice;
};

/// In the order of `Incident`.
constexpr std::array kIncidentWordings = std::to_array<IncidentWording>({
    {"header", "repeats a column name", "repeat a column name"},
    {"row", "has an unclosed quote", "have an unclosed quote"},
    {"row", "has too few cells", "have too few cells"},
    {"row", "has too many cells", "have too many cells"},
    {"line", "is not valid JSON", "are not valid JSON"},
    {"line", "is not a JSON object", "are not JSON objects"},
    {"line", "is nested too deeply", "are nested too deeply"},
    {"line", "repeats a key", "repeat a key"},
    {"file", "ends before its array does", "end before their arrays do"},
    {"line", "above the table was skipped", "above the table were skipped",
     "; set --skip to say how many there are"},
    {"file", "starts with values and no header", "start with values and no header",
     ", so the columns are named _c0, _c1 and so on; set --header if those are names"},
    {"empty row", "was skipped", "were skipped"},
    {"row", "repeats the header but was read as data", "repeat the header but were read as data"},
    {"file", "is one object of lists or objects, and was read as one row",
     "are each one object of lists or objects, and were read as one row each",
     "; a table has an object for each row, a line each or in one array"},
    {"row", "looks like a total but was read as data", "look like totals but were read as data"},
    {"row", "has lines within quotes that look like rows",
     "have lines within quotes that look like rows",
     "; if those quotes are ordinary characters, set --quote none"},
});

/// `line 3`, `lines 3 and 7`, `lines 3, 4, 5, 6, 7 and 12 more`
std::string ListPlaces(std::span<const Place> places, std::int64_t count,
                       std::span<const std::string> paths) {
  const bool lines_alone = paths.size() == 1 && count > 1;
  std::vector<std::string> items;
  for (const Place& place : places) {
    items.push_back(lines_alone ? std::to_string(place.line) : DescribePlace(place, paths));
  }
  if (const std::int64_t more = count - std::ssize(places); more > 0) {
    items.push_back(WithCommas(more) + " more");
  }
  std::string list = lines_alone ? "lines " : "";
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) list += i + 1 < items.size() ? ", " : " and ";
    list += items[i];
  }
  return list;
}

}  // namespace

std::string_view WordsFor(Incident incident) {
  return kIncidentWordings[static_cast<std::size_t>(incident)].of_one;
}

void IncidentLog::Add(Incident incident, Place place, std::string_view detail) {
  Entry& entry = entries_[static_cast<std::size_t>(incident)];
  if (entry.count++ == 0) entry.detail = detail;
  if (entry.places.size() < kPlacesKept) entry.places.push_back(place);
}

void IncidentLog::Merge(const IncidentLog& later) {
  for (std::size_t kind = 0; kind < kKinds; ++kind) {
    Entry& ours = entries_[kind];
    const Entry& theirs = later.entries_[kind];
    if (ours.count == 0) ours.detail = theirs.detail;
    ours.count += theirs.count;
    for (const Place& place : theirs.places) {
      if (ours.places.size() < kPlacesKept) ours.places.push_back(place);
    }
  }
}

void IncidentLog::PlaceIn(std::size_t file) {
  for (Entry& entry : entries_) {
    for (Place& place : entry.places) place.file = file;
  }
}

std::string IncidentLog::Describe(std::size_t kind, std::span<const std::string> paths) const {
  static_assert(kIncidentWordings.size() == kKinds);
  const IncidentWording& wording = kIncidentWordings[kind];
  const auto& [count, places, detail] = entries_[kind];
  return fmt::format("{} {} ({}{}{}){}", Counted(count, wording.noun),
                     count == 1 ? wording.of_one : wording.of_many,
                     ListPlaces(places, count, paths), detail.empty() ? "" : ": ", detail,
                     wording.advice);
}

std::optional<Malformation> IncidentLog::Faults(std::span<const std::string> paths) const {
  Malformation faults;
  for (std::size_t kind = 0; kind < kFirstRemark; ++kind) {
    if (entries_[kind].count == 0) continue;
    if (faults.rows > 0) faults.message += "; ";
    faults.message += Describe(kind, paths);
    faults.rows += entries_[kind].count;
  }
  if (faults.rows == 0) return std::nullopt;
  return faults;
}

std::vector<std::string> IncidentLog::Remarks(std::span<const std::string> paths) const {
  std::vector<std::string> remarks;
  for (std::size_t kind = kFirstRemark; kind < kKinds; ++kind) {
    if (entries_[kind].count > 0) remarks.push_back(Describe(kind, paths));
  }
  return remarks;
}

std::string DescribePlace(Place place, std::span<const std::string> paths) {
  if (paths.size() == 1) return fmt::format("line {}", place.line);
  return fmt::format("line {} of {}", place.line, paths[place.file]);
}

}  // namespace fireline::text

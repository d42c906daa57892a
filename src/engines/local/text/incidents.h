#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engines/findings.h"
#include "engines/local/text/cells/cell.h"

namespace fireline::text {

/// Something about a line that the user should be told.
enum class Incident {
  // Faults, of which a row is given one at most.
  kRepeatedName,
  kUnclosedQuote,
  kShortRow,
  kLongRow,
  kInvalidJson,
  kNotAnObject,
  kNestedTooDeeply,
  kRepeatedKey,
  kUnclosedArray,
  // Remarks.
  kTitleLine,
  kNoHeader,
  kEmptyRow,
  kRepeatedHeader,
  kWrappedRows,
  kTotalsRow,
  kSwallowedRows,
};

/// What is said of one line: `has too few cells`.
std::string_view WordsFor(Incident incident);

/// Counts incidents, and keeps the places of the first few of each kind.
class IncidentLog {
 public:
  /// `detail` is kept from the first incident of its kind.
  void Add(Incident incident, Place place, std::string_view detail = {});
  void Merge(const IncidentLog& later);
  /// For the log of one file, which is stored without the file's index.
  void PlaceIn(std::size_t file);
  static void Fields(auto& self, auto& visit) { visit(self.entries_); }

  [[nodiscard]] std::optional<Malformation> Faults(std::span<const std::string> paths) const;
  [[nodiscard]] std::vector<std::string> Remarks(std::span<const std::string> paths) const;

 private:
  static constexpr auto kFirstRemark = static_cast<std::size_t>(Incident::kTitleLine);
  static constexpr auto kKinds = static_cast<std::size_t>(Incident::kSwallowedRows) + 1;

  struct Entry {
    std::int64_t count = 0;
    std::vector<Place> places;
    std::string detail;

    static void Fields(auto& self, auto& visit) { visit(self.count, self.places, self.detail); }
  };

  [[nodiscard]] std::string Describe(std::size_t kind, std::span<const std::string> paths) const;

  std::array<Entry, kKinds> entries_;
};

/// `line 7`, or `line 7 of PATH` in a table of several files.
std::string DescribePlace(Place place, std::span<const std::string> paths);

}  // namespace fireline::text

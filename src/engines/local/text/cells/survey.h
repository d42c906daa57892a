#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "engines/local/text/cells/cell.h"

namespace fireline::text {

/// Objects with more distinct keys than this are maps in disguise, and are kept as text.
inline constexpr std::size_t kMaxStructFields = 1000;

class Survey;

/// The surveys of a table's columns or of an object's fields, in order of first appearance.
class NamedSurveys {
 public:
  /// Adds the name if it is new. The reference lasts until the next name is added.
  Survey& operator[](const std::string& name);
  [[nodiscard]] const Survey& at(std::size_t index) const;
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] bool contains(const std::string& name) const { return indices_.contains(name); }

  void Merge(const NamedSurveys& later);

  static void Fields(auto& self, auto& visit) {
    visit(self.names_, self.surveys_);
    if constexpr (std::remove_reference_t<decltype(visit)>::kReads) {
      for (const std::string& name : self.names_) self.indices_.emplace(name, self.indices_.size());
      visit.Require(self.indices_.size() == self.names_.size() &&
                    self.surveys_.size() == self.names_.size());
    }
  }

 private:
  std::vector<std::string> names_;
  std::vector<Survey> surveys_;
  std::unordered_map<std::string, std::size_t> indices_;
};

/// A column's cells, counted by their traits. Merged in file order, the surveys of any split of
/// the rows equal the survey of them all.
class Survey {
 public:
  /// The cells that have the same traits.
  struct Tally {
    Traits traits = 0;
    std::int64_t cells = 0;
    Place first;
    std::string example;  ///< The start of the first cell.

    static void Fields(auto& self, auto& visit) {
      visit(self.traits, self.cells, self.first, self.example);
    }
  };

  /// `traits`, `cells` and `lines` run in step, but `lines` is empty for the insides of a column.
  void Add(std::span<const Traits> traits, std::span<const Cell> cells, std::size_t file,
           std::span<const std::int64_t> lines);
  void Merge(const Survey& later);
  /// For the survey of one file, which is stored without the file's index.
  void PlaceIn(std::size_t file);
  /// Keeps nothing of any cell but the mark that parts a date.
  void BlankExamples();

  static void Fields(auto& self, auto& visit) {
    visit(self.tallies_, self.fields_, self.elements_, self.has_too_many_fields_);
  }

  /// How many cells have all the traits of `with` and none of `without`.
  [[nodiscard]] std::int64_t Count(Traits with, Traits without = 0) const;
  /// The tally of the first such cell, or null.
  [[nodiscard]] const Tally* First(Traits with, Traits without = 0) const;

  /// What the column's objects hold. Empty once it has too many fields.
  NamedSurveys& fields() { return fields_; }
  [[nodiscard]] const NamedSurveys& fields() const { return fields_; }
  [[nodiscard]] bool has_too_many_fields() const { return has_too_many_fields_; }
  void GiveUpOnFields();

  /// What the column's arrays hold.
  Survey& elements();
  [[nodiscard]] const Survey& elements() const;

 private:
  Tally& TallyOf(Traits traits);

  std::vector<Tally> tallies_;  ///< In order of first appearance; there are seldom ten.
  NamedSurveys fields_;
  std::vector<Survey> elements_;  ///< At most one.
  bool has_too_many_fields_ = false;
};

}  // namespace fireline::text

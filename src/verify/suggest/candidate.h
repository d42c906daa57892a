#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/schema.h"
#include "fireline/profile.h"
#include "formats/yaml/writer.h"

namespace fireline {

/// A rule that a profile suggests. It is kept only if the data passes it in a trial.
struct Candidate {
  WrittenRule rule;
  std::optional<Suggestion> deequ;
  /// Of a column's candidates, or the table's, that share a topic, the first to pass is kept.
  std::string topic;
  /// For a row rule whose tolerance depends on the trial: the final rule, from the share of the
  /// values that passed.
  std::function<Candidate(double share)> settle;
};

/// The rules of the table as a whole: its size, its schema, and keys of two columns.
std::vector<Candidate> TableCandidates(const Profile& profile, bool declares_types);

std::vector<Candidate> ColumnCandidates(const ColumnProfile& column, const SchemaColumn& declared,
                                        std::int64_t rows);

// The families of a column's rules.

void AddKeyCandidate(const ColumnProfile& column, std::int64_t rows, std::vector<Candidate>& to);
/// Whether it added a set that holds every value, which leaves nothing more to say.
bool AddSetCandidate(const ColumnProfile& column, const SchemaColumn& declared,
                     std::vector<Candidate>& to);
void AddNumberCandidates(const ColumnProfile& column, std::vector<Candidate>& to);
void AddTextCandidates(const ColumnProfile& column, std::vector<Candidate>& to);

/// What `mostly` may ask of a rule that this share of `rows` passes today.
double SafeShare(double share, std::int64_t rows);

/// The number of two significant digits just below or above this one.
double RoundedDown(double number);
double RoundedUp(double number);

/// A Scala string literal.
std::string ScalaString(std::string_view text);

}  // namespace fireline

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engines/dataset.h"
#include "engines/sql/key_sets.h"

namespace fireline {

/// The one query that fetches the examples of every measure that has any. A cluster's rows have no
/// order, so it takes the least values, which are the same in every run; but a list of rows, of
/// which very many fail, takes any. A measure that wants very many has a query of its own, or each
/// of its rows would carry the columns of all the others.
class ExamplesQuery {
 public:
  ExamplesQuery(Relation relation, ExprPtr where);

  /// For a sample, key counts, neighbours or a lookup. `known` is a lookup's query of the keys
  /// that it knows, and `sampled_rows` how many rows a sample has to choose from.
  Status Add(std::size_t index, const Measure& measure, const std::string& known,
             std::int64_t sampled_rows);

  /// Fills in the measures' states. A measure whose examples cannot be had keeps its verdict, and
  /// the reason is added to `notes`.
  Status Run(SqlSession& session, Answers& answers, std::vector<std::string>& notes);

 private:
  /// A measure that waits for examples.
  struct Taker {
    std::size_t index = 0;
    std::size_t limit = 0;
    bool keeps_repeats = false;
  };

  struct Part {
    std::vector<Taker> takers;  ///< Only first rows have more than one.
    std::size_t limit = 0;
    bool keeps_repeats = false;
    KeySet set;               ///< Its keys are all the cells of an example.
    std::vector<Type> types;  ///< Of those cells.
    ExprPtr test;             ///< For a sample: all of one sort share a scan.
    std::string filter;       ///< Its SQL.
    std::string rows;  ///< For the others, and first rows: a query of their groups and cells.
  };

  void TakeFirstRows();
  /// Empty if none of the parts is a sample of that sort.
  [[nodiscard]] std::string SamplesSql(std::span<const std::size_t> parts, bool keeps_repeats,
                                       const std::string& filter) const;
  [[nodiscard]] std::string Sql(std::span<const std::size_t> parts,
                                const std::string& filter) const;
  void Decode(std::span<const std::size_t> parts, const ResultRows& rows, Answers& answers) const;

  Relation relation_;
  std::string with_;  ///< The clause that gives `relation_` its name, if one does.
  ExprPtr where_;
  std::vector<Part> parts_;
  std::map<std::string, std::size_t> first_rows_;  ///< By a sample's filter, how many will do.
};

}  // namespace fireline

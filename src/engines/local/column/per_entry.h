#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "engines/local/column/column.h"

namespace fireline {

/// Something for each entry of a dictionary, kept for as long as batches share that dictionary.
template <class T>
class PerEntry {
 public:
  /// What `make(entries)` gave. Null for a flat column, and until the dictionary has served as many
  /// rows as it has entries, so that it never takes more time or memory than the rows would.
  template <class Make>
  std::vector<T>* Of(const Column& column, const Make& make) {
    if (!column.dictionary) return nullptr;
    if (column.dictionary != dictionary_) {
      dictionary_ = column.dictionary;
      rows_served_ = 0;
      kept_.clear();
    }
    rows_served_ += column.rows;
    if (rows_served_ < dictionary_->rows) return nullptr;
    if (kept_.empty()) kept_ = make(*dictionary_);
    return &kept_;
  }

 private:
  std::shared_ptr<const Column> dictionary_;  ///< Held, so that no other can take its address.
  std::size_t rows_served_ = 0;
  std::vector<T> kept_;
};

}  // namespace fireline

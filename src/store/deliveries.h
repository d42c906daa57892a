#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/file_store.h"

namespace fireline {

/// How a sender knows one run from another, however often it sends each.
struct Receipt {
  std::string key;
  std::string digest;  ///< Of what was sent.
};

struct Delivery {
  enum class Kind { kNew, kRepeat, kKeyInUse };

  Kind kind = Kind::kNew;  ///< `kKeyInUse` if the key came before with another digest.
  std::int64_t run = 0;
};

/// What became of an earlier delivery with the receipt's key. Receipts last as long as their runs.
Result<std::optional<Delivery>> FindDelivery(FileStore& store, const Receipt& receipt);

/// Adds a run, unless its receipt is known. It replaces none: if its key is taken, it gets the
/// next free microsecond.
Result<Delivery> Deliver(FileStore& store, RunKey key, const Report& report,
                         const std::optional<Receipt>& receipt);

}  // namespace fireline

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engines/saved/state_shelf.h"
#include "store/sqlite.h"

namespace fireline {

/// One dataset's states in a store. Records are rows, and attachments are files in the folder
/// `STORE.states`. Those are written and removed only under the store's write lock.
class StoredStates final : public StateShelf {
 public:
  enum class Kind {
    kFile,       ///< A cache, whose attachments need not survive a power cut.
    kPartition,  ///< The rows may be gone, so these must.
  };

  StoredStates(sqlite::Database& database, Kind kind, std::string dataset);

  Result<std::map<std::string, std::string>> Records() override;
  [[nodiscard]] Result<std::string> Attachment(const std::string& name) const override;
  Status Apply(const Changes& changes) override;

 private:
  sqlite::Database& database_;
  std::string_view kind_;
  bool is_durable_;
  std::string dataset_;
  std::filesystem::path folder_;
};

/// Removes the attachments that no record lists, those of killed runs included. Call it outside
/// any transaction, since a rollback could bring a record back.
Status SweepStateFiles(sqlite::Database& database);

}  // namespace fireline

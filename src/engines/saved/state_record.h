#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "engines/saved/state_shelf.h"
#include "metrics/bytes/bytes.h"

namespace fireline {

/// What is known of one file or partition: sealed answers, by the digest of their question.
struct StateRecord {
  struct Entry {
    std::string bytes;  ///< The answer, or the name of the attachment that holds it.
    bool is_attached = false;
    std::uint32_t last_used = 0;  ///< A revision of the record.

    static void Fields(auto& self, auto& visit) {
      visit(self.bytes, self.is_attached, self.last_used);
    }
  };

  Digest identity{};  ///< Of the file as it was when it was read.
  std::uint32_t revision = 0;
  std::map<Digest, Entry> entries;

  static void Fields(auto& self, auto& visit) { visit(self.identity, self.revision, self.entries); }

  /// A large answer becomes one of the attachments of `changes`, as does any with `attach`.
  void Put(const Digest& question, std::string sealed, bool attach, StateShelf::Changes& changes);
  [[nodiscard]] StateShelf::Record ToShelve(std::string name) const;
};

/// The entry's sealed answer.
Result<std::string> AnswerIn(const StateRecord::Entry& entry, const StateShelf& shelf);

}  // namespace fireline

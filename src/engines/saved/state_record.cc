#include "engines/saved/state_record.h"

#include <utility>

namespace fireline {
namespace {

/// Every run reads every record, so they are kept small.
constexpr std::size_t kMostInlineBytes = 8'192;

}  // namespace

void StateRecord::Put(const Digest& question, std::string sealed, bool attach,
                      StateShelf::Changes& changes) {
  if (!attach && sealed.size() <= kMostInlineBytes) {
    entries[question] = {std::move(sealed), false, revision};
    return;
  }
  const std::string name = ChecksumOf(sealed);
  entries[question] = {name, true, revision};
  changes.attachments[name] = std::move(sealed);
}

StateShelf::Record StateRecord::ToShelve(std::string name) const {
  StateShelf::Record record{std::move(name), Seal(*this)};
  for (const auto& [question, entry] : entries) {
    if (entry.is_attached) record.attachments.push_back(entry.bytes);
  }
  return record;
}

Result<std::string> AnswerIn(const StateRecord::Entry& entry, const StateShelf& shelf) {
  if (!entry.is_attached) return entry.bytes;
  std::string sealed = FIRELINE_TRY(shelf.Attachment(entry.bytes));
  if (ChecksumOf(sealed) != entry.bytes) return DamagedBytes();
  return sealed;
}

}  // namespace fireline

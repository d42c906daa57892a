// Reads stored states whose checksum is right, and reads again what it writes of them.

#include <string>
#include <tuple>

#include "engines/saved/state_record.h"
#include "metrics/bytes/state_bytes.h"
#include "target.h"

namespace fireline {
namespace {

/// No mutation could find the checksum, and all would end there.
std::string Sealed(std::string_view content) {
  ByteWriter writer;
  writer(kStateMagic, kStateFormatVersion);
  writer.bytes += content;
  writer(DigestOfBytes(writer.bytes));
  return writer.bytes;
}

}  // namespace

void Fuzz(std::string_view input) {
  std::ignore = UnsealStates(input);
  const std::string sealed = Sealed(input);
  std::ignore = Unseal<StateRecord>(sealed);
  if (const Result<GroupedStates> states = UnsealStates(sealed))
    Require(UnsealStates(SealStates(*states)).has_value(), "what was written cannot be read");
}

}  // namespace fireline

#include "formats/dqdl/document.h"

#include "core/text.h"

namespace fireline::dqdl {

std::string Document::PlaceOf(std::size_t offset) const {
  const std::string_view before = text.substr(0, offset);
  return fmt::format("{}, line {}, column {}", path, LineAt(text, offset),
                     CountCodePoints(before.substr(before.rfind('\n') + 1)) + 1);
}

}  // namespace fireline::dqdl

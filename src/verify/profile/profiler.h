#pragma once

#include "fireline/profile.h"
#include "verify/source.h"

namespace fireline {

/// Afterwards the source's schema is settled, and has the profile's columns.
Result<Profile> ProfileOf(const Source& source, const ProfileOptions& options);

}  // namespace fireline

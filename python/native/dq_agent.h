#pragma once

#include "caller.h"

namespace fireline::python {

/// The body of the service's reply.
nb::str FetchConfig(nb::handle settings);

/// Runs a config on the caller's rows and saves the results. Gives the statistics as JSON, the
/// notes, and why each suite failed that did.
nb::tuple RunAgent(nb::handle settings);

}  // namespace fireline::python

#pragma once

#include <memory>

#include "caller.h"
#include "engines/sql/session.h"
#include "fireline/arrow_data.h"

namespace fireline::python {

/// The stream in the capsule that `__arrow_c_stream__` gives, which must outlive its use.
ArrowArrayStream& StreamIn(nb::handle capsule);

/// Makes sessions over a `fireline._spark.Session`, which must outlive them.
std::function<std::unique_ptr<SqlSession>()> OwnSpark(Caller& caller, nb::handle session);

}  // namespace fireline::python

#pragma once

#include "core/model/collector_spec.h"

namespace npud {

const Registry& builtin_collectors();

}  // namespace npud

#pragma once

#include "core/model/collector_spec.h"

namespace npud::processes {

CollectorSpec registration();

}  // namespace npud::processes

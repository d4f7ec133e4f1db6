#pragma once

#include "core/model/collector_spec.h"

namespace npud::accel {

CollectorSpec registration();

}  // namespace npud::accel

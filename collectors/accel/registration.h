#pragma once

#include "core/model/collector_spec.h"

namespace npud::accel {

// It makes no device for what `others` claim.
CollectorSpec registration(const Claims& others = {});

}  // namespace npud::accel

#pragma once

#include "core/model/collector_spec.h"

namespace npud::ascend {

CollectorSpec registration();

}  // namespace npud::ascend

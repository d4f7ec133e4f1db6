#pragma once

#include "core/model/collector_spec.h"

namespace npud::gaudi {

CollectorSpec registration();

}  // namespace npud::gaudi

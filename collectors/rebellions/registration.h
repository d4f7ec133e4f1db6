#pragma once

#include "core/model/collector_spec.h"

namespace npud::rebellions {

CollectorSpec registration();

}  // namespace npud::rebellions

#pragma once

#include "core/model/collector_spec.h"

namespace npud::rockchip {

CollectorSpec registration();

}  // namespace npud::rockchip

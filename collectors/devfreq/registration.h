#pragma once

#include "core/model/collector_spec.h"

namespace npud::devfreq {

CollectorSpec registration();

}  // namespace npud::devfreq

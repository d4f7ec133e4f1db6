#pragma once

#include "core/model/collector_spec.h"

namespace npud::vivante {

CollectorSpec registration();

}  // namespace npud::vivante

#pragma once

#include "core/model/collector_spec.h"

namespace npud::vivante {

CollectorSpec registration();  // In vendor.cpp.
std::unique_ptr<Collector> make_collector();

}  // namespace npud::vivante

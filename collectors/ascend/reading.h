#pragma once

#include "collectors/ascend/info_table.h"
#include "core/model/collector.h"

namespace npud::ascend {

// Gives the report one device for each chip, in the table's order, and the processes. Every chip
// must have its card's and its own id.
void add_readings(const InfoTable& table, Report& report);

}  // namespace npud::ascend

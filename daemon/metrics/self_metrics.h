#pragma once

#include <sys/types.h>

#include "daemon/metrics/metric_writer.h"

namespace npud {

// The conventional process_* series, about npud itself and so never under --path.rootfs.
void add_self_metrics(MetricWriter& writer);

// From now on they cover this child too (0 for none), and the CPU time of one that has ended.
void count_in_self_metrics(pid_t child, double ended_cpu_seconds = 0);

}  // namespace npud

#pragma once

#include <sys/types.h>

namespace npud {

class MetricWriter;

// A child process that counts as a part of npud.
struct ChildUsage {
  pid_t pid = 0;                 // 0 for none.
  double ended_cpu_seconds = 0;  // Of those that it has replaced.
};

// The conventional process_* series, about npud itself and so never under --path.rootfs.
void add_self_metrics(MetricWriter& writer, const ChildUsage& counted);

}  // namespace npud

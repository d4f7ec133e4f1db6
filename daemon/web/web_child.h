#pragma once

#include <sys/types.h>

#include "core/base/file_descriptor.h"
#include "core/base/result.h"

namespace npud {

struct WebChild {
  pid_t pid = 0;
  FileDescriptor channel;
};

// Starts this program anew as the web process, so that it has nothing of npud's memory.
Result<WebChild> spawn_web_child();

struct WebChildEnd {
  std::string how;  // "was killed by signal 9"
  double cpu_seconds = 0;
};

// Kills it if it still runs.
WebChildEnd end_web_child(pid_t pid);

}  // namespace npud

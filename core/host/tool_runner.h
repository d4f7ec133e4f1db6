#pragma once

#include <sys/types.h>

#include "core/base/deadline.h"
#include "core/host/host.h"

namespace npud {

// Runs one child at a time, with no shell, a clean environment, and none of this program's
// descriptors or capabilities. The child's whole process group is killed when it ends or times out.
class ToolRunner {
 public:
  ToolRunner() = default;
  ToolRunner(const ToolRunner&) = delete;
  ToolRunner& operator=(const ToolRunner&) = delete;
  ~ToolRunner() { reap(); }

  Result<ToolOutput> run(const std::string& program, const ToolCommand& command, const Deadline& deadline);

 private:
  // Whether the last child is gone. One that is stuck in a driver outlives SIGKILL.
  bool reap();

  pid_t child_ = 0;
  pid_t group_ = 0;
};

}  // namespace npud

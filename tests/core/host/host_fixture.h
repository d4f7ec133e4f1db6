#pragma once

#include <gmock/gmock.h>

#include "core/host/linux_host.h"
#include "tests/sim/kernel.h"
#include "tests/support/files.h"

namespace npud {

class HostTest : public ::testing::Test {
 protected:
  LinuxHost& host() {
    writer_.write(tree);
    return host_;
  }

  testing::TempFolder root;
  sim::Tree tree;
  Deadline deadline;

 private:
  sim::TreeWriter writer_{root.path()};
  LinuxHost host_{root.path(), deadline};
};

}  // namespace npud

#include "collectors/registry.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/sim/kernel.h"
#include "tests/support/collector_rig.h"

namespace npud {
namespace {

const CollectorSpec& builtin(const std::string& name) {
  return *std::ranges::find(builtin_collectors(), name, &CollectorSpec::name);
}

TEST(Registry, AccelLeavesTheDriversAndIdsThatVendorsDeclare) {
  testing::CollectorRig rig{builtin("accel")};
  rig.tree.value("/sys/class/accel/accel0/device/uevent", "DRIVER=habanalabs");
  rig.tree.value("/sys/class/accel/accel1/device/vendor", "0x1da3");
  rig.tree.value("/sys/class/accel/accel2/device/uevent", "PCI_ID=1EFF:1020");
  rig.tree.value("/sys/class/accel/accel3/device/uevent", "PCI_ID=19E5:D802");
  rig.tree.value("/sys/class/accel/accel4/device/uevent", "PCI_ID=19E5:0001");
  EXPECT_EQ(rig.poll_device().name, "accel4");
}

TEST(Registry, AccelLeavesEntriesThatVendorsClaimWithoutDriverOrId) {
  testing::CollectorRig rig{builtin("accel")};
  rig.tree.value("/sys/class/accel/accel0/device/device_type", "GAUDI2");
  rig.tree.value("/sys/class/accel/accel1/device/device_type", "GOYA");
  rig.tree.value("/sys/class/accel/accel2/card_name", "RBLN-CA22");
  rig.tree.value("/sys/class/accel/accel2/dram_total", "1024");
  rig.tree.value("/sys/class/accel/accel3/pci_addr", "0000:61:00.0");
  rig.tree.value("/sys/class/rebellions/rbln0/pci_addr", "0000:61:00.0");
  rig.tree.value("/sys/class/accel/accel4/pci_addr", "0000:62:00.0");
  sim::add_pci_device(rig.tree, "0000:62:00.0", 0x1eff, 0x1220, "rebellions");
  rig.tree.value("/sys/class/accel/accel5/device/device_type", "OTHER");
  EXPECT_EQ(rig.poll_device().name, "accel5");
}

TEST(Registry, DevfreqLeavesTheNpusOfVendorsAndOfAccel) {
  testing::CollectorRig rig{builtin("devfreq")};
  for (const auto& [name, driver] : std::map<std::string, std::string>{
           {"1000.npu", "RKNPU"}, {"2000.npu", "ethosu"}, {"3000.npu", "other"}}) {
    sim::add_devfreq(rig.tree, {}, sim::add_platform_device(rig.tree, name, driver, {}),
                     {"performance", {300}, 300});
  }
  EXPECT_EQ(rig.poll_device().name, "3000.npu");
}

}  // namespace
}  // namespace npud

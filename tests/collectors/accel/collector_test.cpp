#include <gmock/gmock.h>

#include "collectors/accel/registration.h"
#include "tests/sim/kernel.h"
#include "tests/support/collector_rig.h"

namespace npud::accel {
namespace {

using ::testing::HasSubstr;

const std::string kIntelFolder = "/sys/devices/pci0000:00/0000:00:0b.0";
const std::string kFirstCard = "/sys/devices/pci0000:81/0000:81:00.0";

Gap gap_of(const DeviceReading& device, const std::string& figure) {
  const auto gap = std::ranges::find(device.gaps, figure, &Gap::figure);
  return gap == device.gaps.end() ? Gap{} : *gap;
}

auto count_reads(const testing::CollectorRig& rig, std::string_view ending) {
  return std::ranges::count_if(rig.host.reads, [&](const auto& path) { return path.ends_with(ending); });
}

class AccelIntel : public ::testing::Test {
 protected:
  Report poll_at(int64_t busy_microseconds) {
    rig.tree.value(kIntelFolder + "/npu_busy_time_us", busy_microseconds);
    return rig.poll();
  }
  Figure load_at(int64_t busy) { return poll_at(busy).devices.at(0).values.utilization_ratio; }

  testing::CollectorRig rig{registration(), sim::draw_machine("intel-npu")};
};

TEST_F(AccelIntel, LoadIsTheChangeOfBusyTime) {
  const Report first = poll_at(2'000'000);
  EXPECT_TRUE(first.needs_second_sample);
  EXPECT_FALSE(first.devices.at(0).values.utilization_ratio);
  EXPECT_EQ(first.devices.at(0).values.busy_seconds, 2);
  EXPECT_EQ(load_at(2'250'000), 0.25);
  EXPECT_EQ(load_at(9'000'000), 1);
  EXPECT_FALSE(load_at(100));
  EXPECT_FALSE(poll_at(100).needs_second_sample);
}

TEST_F(AccelIntel, BusyTimeIsReadOnceASecondAtMost) {
  poll_at(0);
  EXPECT_EQ(load_at(500'000), 0.5);
  rig.interval = std::chrono::milliseconds(249);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(load_at(1'496'000), 0.5);
  EXPECT_EQ(count_reads(rig, "npu_busy_time_us"), 2);
  EXPECT_NEAR(load_at(1'496'000).value_or(0), 1, 1e-9);
}

TEST_F(AccelIntel, AnIntegratedNpuHasNoLink) {
  const Measurements values = rig.poll_device().values;
  EXPECT_FALSE(values.pcie_link_width || values.pcie_link_max_width ||
               values.pcie_link_speed_transfers_per_second);
}

TEST_F(AccelIntel, AnOldKernelGivesGapsAndANewOneTheFreqFolder) {
  rig.tree = sim::draw_machine("intel-npu", {.faults = {"old-kernel"}});
  const Report report = rig.poll();
  EXPECT_FALSE(report.failure || report.needs_second_sample);
  for (const char* figure : {"load", "memory", "clock"}) {
    EXPECT_THAT(gap_of(report.devices.at(0), figure).fix, HasSubstr("newer kernel"));
  }
  rig.tree.value(kIntelFolder + "/freq/current_freq", 950);
  rig.tree.value(kIntelFolder + "/freq/set_max_freq", 1000);
  const Measurements values = rig.poll_device().values;
  EXPECT_EQ(values.frequency_hertz, 950e6);
  EXPECT_EQ(values.frequency_limit_hertz, 1e9);
}

TEST_F(AccelIntel, APendingResetDegradesHealth) {
  rig.tree = sim::draw_machine("intel-npu", {.faults = {"resetting"}});
  const DeviceReading device = rig.poll_device();
  EXPECT_EQ(device.health.state, HealthState::kDegraded);
  EXPECT_EQ(device.values.resets, 1);
}

TEST_F(AccelIntel, ClosedDebugfsIsAGap) {
  rig.host.errno_by_prefix["/sys/kernel/debug"] = EACCES;
  EXPECT_TRUE(gap_of(rig.poll_device(), "resets").needs_privilege);
}

class AccelXdna : public ::testing::Test {
 protected:
  AccelXdna() { rig.scan.nodes = {"/dev/accel/accel0"}; }

  void set_client(int pid, int id, int64_t busy_ms, const std::string& driver = "amdxdna_accel_driver") {
    rig.tree.file(
        fmt::format("/proc/{}/fdinfo/3", pid),
        fmt::format("drm-driver:\t{}\ndrm-client-id:\t{}\ndrm-engine-npu:\t{} ns\ndrm-total-memory:\t1 KiB\n",
                    driver, id, busy_ms * 1'000'000));
    if (std::ranges::count(rig.scan.processes, pid, &ProcessInfo::pid) == 0) hold(pid);
  }
  void hold(int pid) { rig.scan.processes.push_back({.pid = pid, .nodes = {{"/dev/accel/accel0", 3}}}); }
  Figure load() { return rig.poll_device().values.utilization_ratio; }

  testing::CollectorRig rig{registration(), sim::draw_machine("xdna")};
};

TEST_F(AccelXdna, NoHoldersMeansIdleOnlyAfterAFullScan) {
  EXPECT_EQ(load(), 0);
  rig.scan.unreadable = 3;
  EXPECT_TRUE(gap_of(rig.poll_device(), "load").needs_privilege);
  rig.scan = {};
  EXPECT_TRUE(rig.poll().needs_holders);
  EXPECT_FALSE(load());
}

TEST_F(AccelXdna, AnInheritedDescriptorCountsOnce) {
  for (const int pid : {1, 2}) set_client(pid, 7, 1000);
  EXPECT_TRUE(rig.poll().needs_second_sample);
  for (const int pid : {1, 2}) set_client(pid, 7, 1250);
  const DeviceReading device = rig.poll_device();
  EXPECT_EQ(device.values.utilization_ratio, 0.25);
  EXPECT_EQ(device.values.memory_used_bytes, 1024);
  EXPECT_EQ(device.processes.size(), 1U);
}

TEST_F(AccelXdna, ClientsComeGoDipAndOverlap) {
  set_client(1, 7, 1000);
  rig.poll();
  set_client(1, 7, 900);
  set_client(2, 8, 50'000);
  EXPECT_EQ(load(), 0);
  set_client(1, 7, 1250);
  set_client(2, 8, 50'250);
  EXPECT_EQ(load(), 0.5);
  set_client(1, 7, 2250);
  set_client(2, 8, 51'250);
  EXPECT_EQ(load(), 1);
  rig.tree.remove("/proc/2");
  set_client(1, 7, 2750);
  EXPECT_EQ(load(), 0.5);
}

TEST_F(AccelXdna, AReusedDescriptorIsNotAClient) {
  set_client(1, 7, 1000, "amdgpu");
  EXPECT_FALSE(rig.poll_device().values.memory_used_bytes);
}

TEST_F(AccelXdna, ABuildWithoutStatisticsGivesNoZeroes) {
  rig.tree = sim::draw_machine("xdna", {.faults = {"old-kernel"}});
  hold(6110);
  const DeviceReading device = rig.poll_device();
  EXPECT_FALSE(device.values.utilization_ratio || device.values.memory_used_bytes);
  EXPECT_THAT(gap_of(device, "load").reason, HasSubstr("fdinfo"));
}

TEST_F(AccelXdna, AFailingSensorCostsOnlyItself) {
  EXPECT_TRUE(rig.poll_device().values.temperature_celsius.contains("npu"));
  rig.host.errno_by_prefix["/sys/class/accel/accel0/device/hwmon/hwmon6/temp1_input"] = EOPNOTSUPP;
  const DeviceReading device = rig.poll_device();
  EXPECT_TRUE(device.values.temperature_celsius.empty() && device.values.power_watts);
  EXPECT_THAT(gap_of(device, "temperature").reason, HasSubstr("temp1_input"));
}

TEST(AccelCollector, NamesEachMachineAndReadsNothingHarmful) {
  for (const auto& [machine, name, vendor, model, bus_id] : std::vector<std::array<std::string, 5>>{
           {"intel-npu", "accel8", "intel", "Meteor Lake NPU", "0000:00:0b.0"},
           {"xdna", "accel0", "amd", "NPU Strix", "0000:81:00.1"},
           {"qaic", "accel1", "qualcomm", "Cloud AI 100", "0000:82:00.0"},
           {"rocket", "accel0", "rockchip", "RK3588", "fdab0000.npu"},
           {"ethosu", "accel0", "arm", "Ethos-U65", "4a900000.npu"},
           {"etnaviv", "vivante0", "vivante", "i.MX8M Plus", "38500000.npu"},
           {"accel-16", "accel15", "unknown", "1234:0a16", "0000:90:00.0"}}) {
    testing::CollectorRig rig{registration(), sim::draw_machine(machine)};
    const Report report = rig.poll();
    ASSERT_FALSE(report.devices.empty()) << machine;
    const DeviceReading& device = report.devices.back();
    EXPECT_EQ(std::tie(device.name, device.identity.vendor, device.identity.model, device.identity.bus_id),
              std::tie(name, vendor, model, bus_id));
    EXPECT_EQ(device.health.state, HealthState::kOk);
    for (const std::string& path : rig.tree.harmful_files()) {
      EXPECT_FALSE(rig.host.has_read(path.substr(path.rfind('/')))) << path;
    }
  }
}

TEST(AccelCollector, LeavesOtherCollectorsDevicesAndControlNodes) {
  testing::CollectorRig rig{
      registration({.drivers = {"habanalabs"}, .pci_ids = {{0x1da3}, {0x1eff, {0x1020}}}})};
  EXPECT_TRUE(rig.poll().devices.empty() && rig.host.reads.empty());
  rig.tree.value("/sys/class/accel/accel0/device/uevent", "DRIVER=habanalabs");
  rig.tree.value("/sys/class/accel/accel1/device/vendor", "0x1da3");
  rig.tree.value("/sys/class/accel/accel2/device/uevent", "PCI_ID=1EFF:1020");
  rig.tree.folder("/sys/class/accel/accel_controlD0/device");
  rig.tree.link("/sys/class/accel/accel3", "/sys/devices/gone");
  rig.tree.folder("/sys/class/accel/accel4");
  EXPECT_EQ(rig.poll_device().name, "accel4");
  rig.host.errno_by_prefix["/sys/class/accel"] = EIO;
  EXPECT_TRUE(rig.poll().failure);
}

TEST(AccelCollector, RocketTakesPowerFromItsCoresAndCallsItNoLoad) {
  testing::CollectorRig rig{registration(), sim::draw_machine("rocket")};
  const DeviceReading device = rig.poll_device();
  EXPECT_NEAR(device.values.active_seconds.value_or(0), 262.5, 0.01);
  EXPECT_TRUE(device.values.temperature_celsius.contains("npu"));
  EXPECT_FALSE(rig.poll_device().values.utilization_ratio);
  rig.tree.value("/sys/devices/platform/fdad0000.npu/power/runtime_status", "error");
  EXPECT_EQ(rig.poll_device().health.state, HealthState::kFailed);
}

TEST(AccelCollector, EtnavivGivesItsClientsMemoryAndNeverAGpu) {
  testing::CollectorRig rig{registration(), sim::draw_machine("etnaviv")};
  rig.scan = {{"/dev/dri/card0", "/dev/dri/renderD128"},
              {{.pid = 6510, .nodes = {{"/dev/dri/renderD128", 3}}}}};
  const DeviceReading device = rig.poll_device();
  EXPECT_GT(device.processes.at(0).memory_bytes, 2e7);
  EXPECT_THAT(device.notes.at(0), HasSubstr("graphics"));
  rig.tree.remove("/sys/bus/platform/drivers/etnaviv-gpu/38500000.npu");
  EXPECT_TRUE(rig.poll().devices.empty());
}

TEST(AccelCollector, QaicCountsBothKindsOfUncorrectableError) {
  testing::CollectorRig rig{registration(), sim::draw_machine("qaic", {.faults = {"errors"}})};
  const Measurements values = rig.poll().devices.at(1).values;
  EXPECT_EQ(values.ecc_errors, (Figures{{"correctable", 2}, {"uncorrectable", 3}}));
  EXPECT_EQ(values.pcie_errors.at("correctable"), 11);
  EXPECT_FALSE(values.active_seconds);
}

TEST(AccelCollector, APollReadsOnlyWhatChanges) {
  testing::CollectorRig rig{registration(), sim::draw_machine("accel-16")};
  rig.poll();
  rig.host.reads.clear();
  const Measurements values = rig.poll().devices.at(0).values;
  EXPECT_EQ(rig.host.reads.size(), 16U * 12);
  EXPECT_EQ(values.temperature_celsius.size(), 4U);
  EXPECT_EQ(values.pcie_link_width, 16);
  for (int i = 0; i < 4; ++i) rig.poll();
  EXPECT_EQ(count_reads(rig, "current_link_width"), 16);
  EXPECT_EQ(count_reads(rig, "_label"), 0);
}

TEST(AccelCollector, FindsLateSensorsAndLeavesASleepingLinkAlone) {
  testing::CollectorRig rig{registration(), sim::draw_machine("qaic")};
  rig.poll();
  rig.tree.value(kFirstCard + "/hwmon/hwmon9/temp1_input", 41'000);
  rig.tree.value(kFirstCard + "/power/runtime_status", "suspended");
  rig.interval = std::chrono::seconds(5);
  const Measurements values = rig.poll().devices.at(0).values;
  EXPECT_EQ(values.temperature_celsius.at("temp1"), 41);
  EXPECT_EQ(values.pcie_link_max_width, 16);
  EXPECT_FALSE(values.pcie_link_width);
  EXPECT_EQ(count_reads(rig, "accel0/device/current_link_width"), 1);
}

TEST(AccelCollector, ANumberThatPassesToAnotherDeviceStartsAfresh) {
  testing::CollectorRig rig{registration(), sim::draw_machine("xdna")};
  rig.poll();
  rig.tree = sim::draw_machine("ethosu");
  EXPECT_EQ(rig.poll_device().identity.driver, "ethosu");
}

}  // namespace
}  // namespace npud::accel

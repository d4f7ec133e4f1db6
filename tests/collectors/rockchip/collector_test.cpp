#include <gmock/gmock.h>

#include "collectors/rockchip/registration.h"
#include "tests/sim/kernel.h"
#include "tests/support/collector_rig.h"

namespace npud::rockchip {
namespace {

using ::testing::HasSubstr;

constexpr const char* kLoadFile = "/sys/kernel/debug/rknpu/load";

class RockchipCollector : public ::testing::Test {
 protected:
  testing::CollectorRig rig{registration(), sim::draw_machine("rk3588")};
};

TEST_F(RockchipCollector, UtilizationIsTheMeanOverCores) {
  rig.tree.value(kLoadFile, "NPU load:  Core0: 90%, Core1: 30%, Core2:  0%,");
  const Measurements values = rig.poll_device().values;
  EXPECT_EQ(values.utilization_ratio, 0.4);
  EXPECT_EQ(values.core_utilization_ratio, (Figures{{"0", 0.9}, {"1", 0.3}, {"2", 0}}));
}

TEST_F(RockchipCollector, FindsEveryChipAtItsOwnAddress) {
  for (const auto& [bus_id, compatible, model] :
       std::vector<std::array<std::string, 3>>{{"ff300000.npu", "rockchip,rk3562-rknpu", "RK3562"},
                                               {"22000000.npu", "rockchip,rv1126b-rknpu", "RV1126B"},
                                               {"fde40000.npu", "rockchip,rknpu", "RKNPU"}}) {
    rig.tree = {};
    sim::add_platform_device(rig.tree, bus_id, "RKNPU", {compatible});
    const Identity identity = rig.poll_device().identity;
    EXPECT_EQ(identity.bus_id, bus_id);
    EXPECT_EQ(identity.model, model);
  }
}

TEST_F(RockchipCollector, WithoutACoolingDeviceACapIsThrottlingWhileTheSocIsHot) {
  const auto throttled_at = [&](int millidegrees) {
    sim::add_thermal_zone(rig.tree, 0, "soc-thermal", millidegrees);
    return rig.poll_device().values.throttled.at("thermal");
  };
  rig.tree = sim::draw_machine("rk3588", {.faults = {"hot-soc"}});
  sim::add_cooling_device(rig.tree, 5, "thermal-devfreq-0", 3);  // It does not say whose it is.
  EXPECT_EQ(throttled_at(86'000), 1);
  EXPECT_EQ(throttled_at(80'000), 1);
  EXPECT_EQ(throttled_at(79'000), 0);

  // 75 C, with the default hysteresis.
  rig.tree.file("/sys/firmware/devicetree/base/npu-opp-table/rockchip,high-temp",
                {'\0', '\x01', '\x24', '\xf8'});
  rig.host.time += std::chrono::minutes(1);
  EXPECT_EQ(throttled_at(70'000), 1);
  EXPECT_EQ(throttled_at(69'000), 0);
  rig.tree.value("/sys/devices/platform/fdab0000.npu/devfreq/fdab0000.npu/max_freq", 1'000'000'000);
  EXPECT_EQ(throttled_at(86'000), 0);
}

TEST_F(RockchipCollector, LearnsItsIommuFromSysfs) {
  rig.tree.link("/sys/devices/platform/fdab0000.npu/iommu",
                "/sys/devices/platform/ab00.iommu/iommu/ab00.iommu");
  EXPECT_THAT(rig.poll_device().aliases, ::testing::ElementsAre("ab00.iommu"));
}

TEST_F(RockchipCollector, LearnsItsIommuFromASharedInterrupt) {
  rig.tree.file("/proc/interrupts",
                " 40:  7  0  GICv3 142 Level  ab00.iommu, fdab0000.npu\n"
                " 41:  0  0  GICv3 143 Level  ab00.iommu, fdab0000.npu\n"
                " 42:  9  0  GICv3 146 Level  cd00.iommu, cd10.rga\n");
  EXPECT_THAT(rig.poll_device().aliases, ::testing::ElementsAre("ab00.iommu"));
}

TEST_F(RockchipCollector, ALoadOver100IsDroppedAndCounted) {
  rig.tree.value(kLoadFile, "NPU load:  Core0: 50%, Core1: 101%, Core2: 10%,");
  const Report report = rig.poll();
  EXPECT_EQ(report.devices.at(0).values.core_utilization_ratio, (Figures{{"0", 0.5}, {"2", 0.1}}));
  EXPECT_FALSE(report.devices.at(0).values.utilization_ratio);
  EXPECT_EQ(report.dropped.at("out_of_range"), 1U);
}

TEST_F(RockchipCollector, WithoutDebugfsTheRestWorksAndTheGapIsExplained) {
  rig.host.errno_by_prefix["/sys/kernel/debug"] = EACCES;
  const Report report = rig.poll();
  const DeviceReading& device = report.devices.at(0);
  EXPECT_FALSE(report.failure);
  EXPECT_FALSE(device.values.utilization_ratio);
  EXPECT_EQ(device.values.frequency_hertz, 1e9);
  EXPECT_EQ(device.identity.driver_version, "0.9.8");
  EXPECT_TRUE(device.gaps.at(0).needs_privilege);

  rig.tree.value("/proc/rknpu/load", "NPU load: 35%");
  EXPECT_EQ(rig.poll_device().values.utilization_ratio, 0.35);
}

TEST_F(RockchipCollector, TellsAnUnmountedDebugfsFromAnOldDriver) {
  rig.tree.remove(kLoadFile);
  EXPECT_THAT(rig.poll_device().gaps.at(0).fix, HasSubstr("0.7.2"));
  rig.tree.remove("/sys/kernel/debug");
  EXPECT_THAT(rig.poll_device().gaps.at(0).fix, HasSubstr("mount -t debugfs"));
}

TEST_F(RockchipCollector, GarbageInTheLoadFileIsAnErrorThatKeepsTheDevice) {
  rig.tree.value(kLoadFile, "???");
  const Report report = rig.poll();
  EXPECT_EQ(report.failure->kind, ErrorKind::kParse);
  EXPECT_TRUE(report.devices.at(0).values.temperature_celsius.contains("npu"));
}

TEST_F(RockchipCollector, NeverReadsWhatWakesTheNpuOrMisleads) {
  rig.tree.remove("/sys/firmware/devicetree/base/fdab0000.npu/rknpu-supply");
  rig.poll();
  EXPECT_TRUE(rig.host.has_read("rknpu/load"));
  for (const char* file : {"rknpu/freq", "rknpu/volt", "rknpu/reset", "fdab0000.npu/load", "gpu/load"}) {
    EXPECT_FALSE(rig.host.has_read(file)) << file;
  }
}

TEST_F(RockchipCollector, ReportsHeatAndItsCapOnTheClock) {
  rig.tree = sim::draw_machine("rk3588", {.faults = {"throttled"}});
  const Measurements values = rig.poll_device().values;
  EXPECT_EQ(values.throttled.at("thermal"), 1);
  EXPECT_EQ(values.frequency_limit_hertz, 500e6);
  EXPECT_EQ(values.frequency_max_hertz, 1000e6);
}

TEST_F(RockchipCollector, PicksUpADevfreqNodeThatRegistersLate) {
  const sim::Tree whole = rig.tree;
  rig.tree.remove("/sys/class/devfreq");
  EXPECT_FALSE(rig.poll_device().values.frequency_hertz);
  rig.tree = whole;
  rig.host.time += std::chrono::seconds(5);
  EXPECT_EQ(rig.poll_device().values.frequency_hertz, 1e9);
}

TEST_F(RockchipCollector, AHangDuringDiscoveryIsNotRemembered) {
  const sim::Tree whole = rig.tree;
  rig.tree.fifo("/sys/devices/virtual/thermal/thermal_zone6/type");
  rig.timeout = std::chrono::milliseconds(200);
  rig.poll();
  rig.tree = whole;
  rig.timeout = std::chrono::seconds(30);
  EXPECT_TRUE(rig.poll_device().values.temperature_celsius.contains("npu"));
}

TEST_F(RockchipCollector, WorksWithOnlyTheStatusFolderMounted) {
  rig.tree = {};
  rig.tree.value(kLoadFile, "NPU load: 35%");
  EXPECT_EQ(rig.poll_device().values.utilization_ratio, 0.35);
}

TEST_F(RockchipCollector, IgnoresOtherMakersNpus) {
  rig.tree = sim::draw_machine("a733");
  EXPECT_TRUE(rig.poll().devices.empty());
}

}  // namespace
}  // namespace npud::rockchip

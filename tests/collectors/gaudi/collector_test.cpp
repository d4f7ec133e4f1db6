#include <gmock/gmock.h>

#include "collectors/gaudi/registration.h"
#include "core/base/text.h"
#include "tests/sim/kernel.h"
#include "tests/sim/programs.h"
#include "tests/support/collector_rig.h"

namespace npud::gaudi {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kTool = "/usr/bin/hl-smi";

Gap gap_of(const DeviceReading& device, const std::string& figure) {
  const auto gap = std::ranges::find(device.gaps, figure, &Gap::figure);
  return gap == device.gaps.end() ? Gap() : *gap;
}

Census census_of(const Report& report) {
  return report.census.value_or(Census());
}

class GaudiCollector : public ::testing::Test {
 protected:
  Report poll(const std::set<std::string>& faults, const std::string& machine = "gaudi2") {
    rig.tree = sim::draw_machine(machine, {.faults = faults});
    return rig.poll();
  }

  testing::CollectorRig rig{registration(), sim::draw_machine("gaudi2")};
};

TEST_F(GaudiCollector, JoinsBothSources) {
  const Report report = rig.poll();
  ASSERT_EQ(report.devices.size(), 2U);
  const DeviceReading& device = report.devices[0];
  EXPECT_EQ(device.name, "gaudi0");
  EXPECT_EQ(device.identity.bus_id, "0000:42:00.0");
  EXPECT_EQ(device.identity.model, "HL-225");
  EXPECT_EQ(device.quality, Quality::kPowerDerived);
  EXPECT_EQ(device.health.state, HealthState::kOk);
  EXPECT_EQ(device.values.power_limit_watts, 600);
  EXPECT_EQ(device.values.frequency_hertz, 1.6e9);
  EXPECT_EQ(device.values.pcie_link_width, 16);
  EXPECT_EQ(device.processes.at(0).pid, 3100);
  EXPECT_THAT(device.nodes, ElementsAre("/dev/accel/accel0"));
  EXPECT_THAT(device.aliases, ElementsAre("hl0", "accel0", "module3"));
  EXPECT_TRUE(device.gaps.empty());
  EXPECT_TRUE(device.notes.empty());
  EXPECT_FALSE(rig.host.has_read("eeprom"));
}

TEST_F(GaudiCollector, ReadsTheOldTreeAndAFailedOptionalQueryIsNoFailure) {
  const Report report = poll({"gaudi-ecc"}, "gaudi1");
  ASSERT_EQ(report.devices.size(), 4U);
  const DeviceReading& device = report.devices[1];
  EXPECT_FALSE(report.failure);
  EXPECT_EQ(device.health.state, HealthState::kOk);
  EXPECT_THAT(device.nodes, ElementsAre("/dev/hl1"));
  EXPECT_EQ(device.values.resets, 1);
  EXPECT_EQ(device.values.voltage_volts.at("in0"), 54.1);
  EXPECT_EQ(device.values.ecc_errors, (Figures{{"uncorrectable", 2}}));
}

TEST_F(GaudiCollector, LeavesOtherMakersAlone) {
  rig.tree = {};
  sim::add_class_device(rig.tree, "accel", "accel0",
                        sim::add_pci_device(rig.tree, "0000:00:0b.0", 0x8086, 1, "intel_vpu"));
  sim::add_tool(rig.tree, {}, kTool, {});
  const Report report = rig.poll();
  EXPECT_TRUE(report.devices.empty() && !report.census && !report.failure);
  EXPECT_TRUE(rig.host.runs.empty());
}

TEST_F(GaudiCollector, AsksNoFirmwareDuringAReset) {
  for (const auto& [fault, state] :
       std::map<std::string, HealthState>{{"gaudi-reset", HealthState::kDegraded},
                                          {"gaudi-release-reset", HealthState::kOk},
                                          {"gaudi-needs-reset", HealthState::kFailed}}) {
    const DeviceReading device = poll({fault}).devices.at(1);
    EXPECT_EQ(device.health.state, state);
    EXPECT_THAT(gap_of(device, "clock").reason, HasSubstr("not asked"));
  }
  for (const std::string& path : rig.host.reads) {
    EXPECT_FALSE(contains(path, "accel1") && (contains(path, "clk_") || contains(path, "hwmon"))) << path;
  }
}

TEST_F(GaudiCollector, SysfsAloneIsNoFailure) {
  const Report report = poll({"hl-smi-missing"});
  const DeviceReading& device = report.devices.at(0);
  EXPECT_FALSE(report.failure);
  EXPECT_EQ(device.health.state, HealthState::kOk);
  EXPECT_EQ(device.values.power_limit_watts, 550);
  EXPECT_FALSE(device.values.power_watts);
  EXPECT_EQ(device.values.temperature_celsius.at("npu"), device.values.temperature_celsius.at("temp4"));
  EXPECT_THAT(gap_of(device, "load").fix, HasSubstr("install"));
}

TEST_F(GaudiCollector, TheToolAloneGivesDevices) {
  rig.tree.remove("/sys");
  rig.options.values["tool"] = rig.root.path() + kTool;
  const DeviceReading device = rig.poll().devices.at(1);
  EXPECT_EQ(device.health.state, HealthState::kOk);
  EXPECT_EQ(device.values.frequency_hertz, 1.6e9);
  EXPECT_EQ(device.values.power_limit_watts, 600);
}

TEST_F(GaudiCollector, TheToolAloneTiesNodesByIndexUnlessTheyAreAnotherDevices) {
  rig.tree.remove("/sys");
  rig.tree.value("/sys/class/accel/accel0/device/vendor", "0x8086");
  rig.options.values["tool"] = rig.root.path() + kTool;
  const Report report = rig.poll();
  EXPECT_THAT(report.devices.at(0).nodes, ElementsAre("/dev/hl0"));
  EXPECT_THAT(report.devices.at(1).nodes, ElementsAre("/dev/accel/accel1", "/dev/hl1"));
}

TEST_F(GaudiCollector, ABoundCardThatIsNotInAClassNeedsTheTool) {
  rig.tree = {};
  sim::add_pci_device(rig.tree, "0000:19:00.0", 0x1da3, 0x1020, "habanalabs");
  const Report report = rig.poll();
  EXPECT_THAT(report.failure.value_or(Error()).message, HasSubstr("hl-smi is not installed"));
  EXPECT_TRUE(census_of(report).missing.empty());
}

TEST_F(GaudiCollector, ClaimsAGoyaByItsTypeAlone) {
  rig.tree = {};
  rig.tree.value("/sys/class/accel/accel0/device/device_type", "GOYA");
  EXPECT_EQ(rig.poll_device().identity.model, "GOYA");
}

TEST_F(GaudiCollector, JoinsByAddressAndCapsTheLoad) {
  sim::add_tool(
      rig.tree, {}, kTool,
      {{"*", "index, bus_id, utilization.aip [%]\n1, 0000:42:00.0, 104 %\n0, 0000:41:00.0, 65535 %\n"}});
  const Report report = rig.poll();
  EXPECT_THAT(report.devices.at(1).nodes, ElementsAre("/dev/accel/accel0"));
  EXPECT_EQ(report.devices.at(1).values.utilization_ratio, 1);
  EXPECT_FALSE(report.devices.at(0).values.utilization_ratio);
  EXPECT_EQ(report.dropped.at("out_of_range"), 1U);
}

TEST_F(GaudiCollector, FallsBackToTheTable) {
  sim::add_tool(
      rig.tree, {}, kTool,
      {{"",
        "| 0 HL-225 N/A | 0000:42:00.0 N/A | 0 |\n| N/A 40C P0 99W / 600W | 1MiB / 2MiB | 7% 50% |\n"
        "| Compute Processes: |\n+===+\n"},
       {"*", "unknown option\n", 1}});
  const Report report = rig.poll();
  EXPECT_FALSE(report.failure);
  EXPECT_EQ(report.devices.at(0).values.utilization_ratio, 0.07);
  EXPECT_THAT(report.devices.at(1).health.reason, HasSubstr("does not list it"));
}

TEST_F(GaudiCollector, AFailedToolMakesCardsUnknownAndKeepsTheirModel) {
  rig.poll();
  const Report report = poll({"hl-smi-error"});
  EXPECT_THAT(report.failure.value_or(Error()).message, HasSubstr("does not answer"));
  EXPECT_EQ(report.devices.at(0).health.state, HealthState::kUnknown);
  EXPECT_EQ(report.devices.at(0).identity.model, "HL-225");
}

TEST_F(GaudiCollector, AHungToolLeavesTimeForTheFirmware) {
  rig.timeout = std::chrono::seconds(2);
  const Report report = poll({"hl-smi-hang"});
  EXPECT_TRUE(report.failure);
  EXPECT_EQ(rig.host.runs.size(), 1U);
  EXPECT_EQ(report.devices.at(1).values.frequency_hertz, 1.6e9);
}

TEST_F(GaudiCollector, AHungFirmwareCostsOnlyItsCardAndIsRested) {
  rig.timeout = std::chrono::seconds(2);
  const Report first = poll({"block:/sys/devices/pci0000:42/0000:42:00.0/clk_cur_freq_mhz"});
  EXPECT_TRUE(first.devices.at(0).values.utilization_ratio);
  const Report second = poll({});
  EXPECT_THAT(gap_of(second.devices.at(0), "clock").reason, HasSubstr("slow"));
  EXPECT_TRUE(second.devices.at(1).values.frequency_hertz);
  rig.host.time += std::chrono::minutes(1);
  EXPECT_TRUE(rig.poll().devices.at(0).values.frequency_hertz);
}

TEST_F(GaudiCollector, MissingRightsAreExplained) {
  const DeviceReading device = poll({"gaudi-no-rights"}).devices.at(0);
  EXPECT_FALSE(device.values.utilization_ratio);
  EXPECT_TRUE(gap_of(device, "load").needs_privilege);
}

TEST_F(GaudiCollector, CountsCardsOnTheBus) {
  EXPECT_TRUE(census_of(poll({"gaudi-dead-card"})).missing.contains("0000:41:00.0"));
  EXPECT_EQ(census_of(poll({"gaudi-vfio"})).on_bus, 1U);
  EXPECT_EQ(census_of(poll({"gaudi-driver-unloaded"})).missing.size(), 2U);
}

using GaudiSysfsSample = testing::ReferenceTest;

TEST_F(GaudiSysfsSample, GivesTwoCards) {
  testing::CollectorRig rig(registration());
  const std::string listing = sample("gaudi", "rebuilt_sysfs_gaudi2.tsv");
  for (const std::string_view line : split_lines(listing)) {
    const auto cells = split(line, '\t');
    const std::string path = "/sys/" + std::string(cells.at(0));
    if (cells.at(1).starts_with('(')) {
      rig.tree.folder(path);
    } else {
      rig.tree.value(path, cells[1].substr(0, cells[1].find("\\n")));
    }
  }
  const auto devices = rig.poll().devices;
  ASSERT_EQ(devices.size(), 2U);
  EXPECT_EQ(devices[0].values.frequency_hertz, 1650e6);
  EXPECT_EQ(devices[0].values.power_limit_watts, 550);
  EXPECT_EQ(devices[0].values.resets, 2);
  EXPECT_EQ(devices[0].values.temperature_celsius.at("npu"), 29.5);
  EXPECT_EQ(devices[1].health.state, HealthState::kOk);
  EXPECT_FALSE(devices[1].values.frequency_hertz);
}

}  // namespace
}  // namespace npud::gaudi

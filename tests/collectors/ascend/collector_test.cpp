#include <gmock/gmock.h>

#include "collectors/ascend/registration.h"
#include "tests/collectors/ascend/tables.h"
#include "tests/sim/kernel.h"
#include "tests/sim/programs.h"
#include "tests/support/collector_rig.h"

namespace npud::ascend {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class AscendCollector : public ::testing::Test {
 protected:
  Report poll(const std::string& machine, std::set<std::string> faults = {}) {
    rig.tree = sim::draw_machine("ascend-" + machine, {.faults = std::move(faults)});
    return rig.poll();
  }
  // A tool that prints this whatever it is asked.
  Report poll_text(const std::string& text) {
    sim::add_tool(rig.tree, {}, "/opt/npu-smi", {{"*", text}});
    rig.options.values["tool"] = rig.root / "opt/npu-smi";
    return rig.poll();
  }
  static std::string gap(const DeviceReading& device, const std::string& figure) {
    const auto found = std::ranges::find(device.gaps, figure, &Gap::figure);
    return found == device.gaps.end() ? "" : found->reason;
  }

  testing::CollectorRig rig{registration()};
  const std::string first_row = "| 0 910B1 | OK | 90.5 44 0 / 0 |\n";
  const std::string second_row = "| 0 | 0000:C1:00.0 | 25 3 / 9 100 / 500 |\n+===+\n";
};

TEST_F(AscendCollector, EveryMachineGivesItsChipsInTheFirstPoll) {
  for (const auto& [machine, chips] : std::map<std::string, size_t>{
           {"310", 4}, {"310b", 1}, {"310p", 4}, {"910b", 2}, {"a3", 16}, {"950", 2}}) {
    SCOPED_TRACE(machine);
    testing::CollectorRig own{registration(), sim::draw_machine("ascend-" + machine)};
    own.timeout = std::chrono::minutes(5);
    const Report report = own.poll();
    EXPECT_FALSE(report.failure);
    EXPECT_EQ(report.devices.size(), chips);
    EXPECT_TRUE(report.census->missing.empty() && report.unattributed.empty());
    for (const DeviceReading& device : report.devices) {
      EXPECT_EQ(device.health.state, HealthState::kOk);
      if (machine != "950") {
        EXPECT_THAT(device.aliases, Contains(HasSubstr("device-")));
      }
      EXPECT_TRUE(device.values.utilization_ratio && device.values.memory_used_bytes &&
                  device.values.frequency_hertz);
      EXPECT_THAT(device.identity.serial, HasSubstr("SIMASC"));
    }
    EXPECT_FALSE(std::filesystem::exists(own.root / "usr/local/bin/npu-smi.refused"));
    for (const std::string& file : own.tree.harmful_files()) EXPECT_FALSE(own.host.has_read(file));
  }
}

TEST_F(AscendCollector, OtherHuaweiDevicesAndGuestsCardsDoNotStartTheTool) {
  sim::add_tool(rig.tree, {}, "/usr/local/sbin/npu-smi", {});
  sim::add_pci_device(rig.tree, "0000:05:00.0", 0x19e5, 0x1822, "hinic");
  EXPECT_FALSE(rig.poll().census);
  sim::add_pci_device(rig.tree, "0000:06:00.0", 0x19e5, 0xd802, "vfio-pci");
  EXPECT_EQ(rig.poll().census->passed_to_guests.size(), 1U);
  EXPECT_TRUE(rig.host.runs.empty());
}

TEST_F(AscendCollector, EveryIdThatTheDriverBindsIsACardButAVirtualFunctionIsNot) {
  const auto cards_of = [](int vendor, int device) {
    testing::CollectorRig own{registration()};
    sim::add_pci_device(own.tree, "0000:05:00.0", vendor, device, "");
    return own.poll().census.value_or(Census()).on_bus;
  };
  for (const int device : {0xd501, 0xd804, 0xd807, 0xd808}) EXPECT_EQ(cards_of(0x19e5, device), 1U) << device;
  for (const int vendor : {0x20c6, 0x203f, 0x20e9}) {
    EXPECT_EQ(cards_of(vendor, 0xd500) + cards_of(vendor, 0xd802), 2U) << vendor;
    EXPECT_EQ(cards_of(vendor, 0xd801), 0U) << vendor;
  }
  EXPECT_EQ(cards_of(0x19e5, 0xd805), 0U);
}

TEST_F(AscendCollector, A950IsAskedWithoutAChipId) {
  EXPECT_THAT(poll("950", {"ascend-critical"}).devices.at(1).health.reason, HasSubstr("80AB1203"));
  EXPECT_THAT(rig.host.runs, Contains("npu-smi info -t health -i 1"));
}

TEST_F(AscendCollector, TheTableAloneIsEnough) {
  const Report report = poll_text(kHbmHeader + first_row + second_row + kProcessHeader +
                                  "| 0 0 | 70 | | 2 |\n| 4 0 | 71 | job | 3 |\n+===+\n");
  EXPECT_FALSE(report.failure);
  const DeviceReading& device = report.devices.at(0);
  EXPECT_EQ(device.name, "ascend0.0");
  EXPECT_EQ(device.health.state, HealthState::kOk);
  EXPECT_EQ(device.values.utilization_ratio, 0.25);
  EXPECT_EQ(device.values.memory_used_bytes, 100 << 20);
  EXPECT_EQ(device.processes.at(0).memory_bytes, 2 << 20);
  EXPECT_EQ(report.unattributed.at(0).pid, 71);
  EXPECT_THAT(gap(device, "clock"), HasSubstr("no usable output"));
}

TEST_F(AscendCollector, PowerIsADrawAndCountsOnce) {
  EXPECT_THAT(gap(poll("310").devices.at(0), "power"), HasSubstr("rated"));
  EXPECT_FALSE(poll("310b").devices.at(0).values.power_watts);
  EXPECT_THAT(gap(poll("a3").devices.at(1), "power"), HasSubstr("first chip"));
  const Report duo = poll_text(kDdrHeader + "| 1 310P3 | OK | 60.1 50 |\n| 0 0 | 0000:01:00.0 | 0 1 / 9 |\n" +
                               "| 1 310P3 | OK | 60.1 50 |\n| 1 1 | 0000:01:00.0 | 0 1 / 9 |\n+===+\n");
  EXPECT_EQ(duo.devices.at(0).values.power_watts, 60.1);
  EXPECT_FALSE(duo.devices.at(1).values.power_watts);
}

TEST_F(AscendCollector, ZeroesAreNoReading) {
  const DeviceReading device = poll("910b", {"ascend-silent-chip"}).devices.at(1);
  EXPECT_EQ(device.health.state, HealthState::kUnknown);
  EXPECT_FALSE(device.values.utilization_ratio || device.values.power_watts ||
               device.values.memory_used_bytes);
  EXPECT_TRUE(device.values.temperature_celsius.empty());
}

TEST_F(AscendCollector, OnlyAnUnhealthyChipIsAskedForItsCodes) {
  EXPECT_EQ(poll("310p", {"ascend-warning"}).devices.at(3).health.state, HealthState::kDegraded);
  EXPECT_THAT(rig.host.runs, Contains(HasSubstr("health")).Times(1));
  const Health health = poll("310p", {"ascend-critical"}).devices.at(3).health;
  EXPECT_EQ(health.state, HealthState::kFailed);
  EXPECT_THAT(health.reason, HasSubstr("80AB1203"));
  EXPECT_EQ(poll("310p").devices.at(3).health, Health{HealthState::kOk});
}

TEST_F(AscendCollector, ACardThatTheToolOmitsIsMissingUnlessTheToolFailed) {
  EXPECT_TRUE(poll("910b", {"ascend-card-lost"}).census->missing.contains("0000:c2:00.0"));
  const Report report = poll("910b", {"ascend-no-access"});
  EXPECT_THAT(report.failure->message, HasSubstr("-8005"));
  EXPECT_TRUE(report.census->missing.empty());
  EXPECT_EQ(poll("910b", {"npu-smi-missing"}).failure->kind, ErrorKind::kNotFound);
}

TEST_F(AscendCollector, AChipThatLosesARowKeepsItsIdentity) {
  EXPECT_TRUE(poll_text(kHbmHeader + second_row).failure);
  poll_text(kHbmHeader + first_row + second_row);
  EXPECT_EQ(poll_text(kHbmHeader + first_row + "+===+\n").devices.at(0).identity.bus_id, "0000:c1:00.0");
  const DeviceReading device = poll_text(kHbmHeader + second_row).devices.at(0);
  EXPECT_EQ(device.name, "ascend0.0");
  EXPECT_EQ(device.health.state, HealthState::kUnknown);
}

TEST_F(AscendCollector, NodesAreNeverGuessed) {
  EXPECT_THAT(poll("a3").devices.at(3).nodes, ElementsAre("/dev/davinci3"));
  EXPECT_THAT(poll("310b").devices.at(0).nodes, ElementsAre("/dev/davinci0"));
  const Report report = poll("910b");
  EXPECT_TRUE(report.devices.at(0).nodes.empty());
  EXPECT_THAT(report.shared_nodes, ElementsAre("/dev/davinci0", "/dev/davinci1", "/dev/devmm_svm"));
}

TEST_F(AscendCollector, SlowFiguresAreKeptAndThenExpire) {
  poll("910b");
  rig.host.runs.clear();
  EXPECT_EQ(poll("910b").devices.at(0).values.ecc_errors.at("correctable"), 2);
  EXPECT_THAT(rig.host.runs, ElementsAre("npu-smi info"));
  rig.host.time += std::chrono::seconds(170);
  EXPECT_TRUE(poll_text(kHbmHeader + first_row + second_row).devices.at(0).values.frequency_hertz);
  rig.host.time += std::chrono::seconds(20);
  EXPECT_FALSE(rig.poll_device().values.frequency_hertz);
}

// Each run takes a second of a pretended ten.
class SlowToolHost : public testing::TestHost {
 public:
  using TestHost::TestHost;
  Duration time_left() override { return std::chrono::seconds(10 - static_cast<int>(runs.size())); }
};

TEST_F(AscendCollector, SlowQueriesAreSpreadOverPolls) {
  poll("a3");
  SlowToolHost host{rig.root.path(), rig.deadline};
  const auto collector = registration().make();
  Report report;
  for (int i = 0; i < 7; ++i) {
    host.runs.clear();
    host.time += rig.interval;
    rig.deadline.start(std::chrono::minutes(5));
    report = collector->poll({host, rig.options, rig.scan, rig.query});
    rig.deadline.finish();
    EXPECT_LE(host.runs.size(), 5U);
    EXPECT_TRUE(report.devices.at(0).values.frequency_hertz);
  }
  for (const DeviceReading& device : report.devices) EXPECT_FALSE(device.identity.serial.empty());
}

// The query for the first card's clock never answers.
class HungQueryHost : public testing::TestHost {
 public:
  using TestHost::TestHost;
  Duration time_left() override { return std::chrono::seconds(9); }
  Result<ToolOutput> run(const ToolCommand& command) override {
    if (!command.text().ends_with("common -i 0")) return TestHost::run(command);
    waited += command.timeout;
    return Error{ErrorKind::kTimeout, "it timed out"};
  }

  Duration waited{};
};

TEST_F(AscendCollector, AHungSlowQueryIsCutShortAndRestsThemAll) {
  poll("910b");
  HungQueryHost host{rig.root.path(), rig.deadline};
  const auto collector = registration().make();
  const auto poll_after = [&](int seconds) {
    host.runs.clear();
    host.time += std::chrono::seconds(seconds);
    rig.deadline.start(std::chrono::minutes(5));
    Report report = collector->poll({host, rig.options, rig.scan, rig.query});
    rig.deadline.finish();
    return report;
  };
  EXPECT_FALSE(poll_after(0).failure);
  EXPECT_EQ(host.waited, std::chrono::seconds(3));
  EXPECT_THAT(gap(poll_after(59).devices.at(1), "clock"), HasSubstr("since it timed out"));
  EXPECT_THAT(host.runs, ElementsAre("npu-smi info"));
  EXPECT_TRUE(poll_after(1).devices.at(1).values.frequency_hertz);
}

}  // namespace
}  // namespace npud::ascend

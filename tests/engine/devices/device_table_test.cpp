#include "engine/devices/device_table.h"

#include <gtest/gtest.h>

namespace npud {
namespace {

using namespace std::chrono_literals;

DeviceReading chip(const std::string& name, const std::string& bus_id, Figure load = 0.5) {
  return {.name = name,
          .identity = {.model = "X1", .bus_id = bus_id},
          .health = {HealthState::kOk},
          .values = {.utilization_ratio = load}};
}

class Devices : public ::testing::Test {
 protected:
  void poll(std::vector<DeviceReading> readings, size_t source = 0, std::optional<std::string> trouble = {}) {
    now += 1s;
    table.update({source, now, 5s, std::move(trouble)}, std::move(readings));
  }
  DeviceReading shown(size_t index = 0) const { return table.view(now).at(index); }

  DeviceTable table;
  TimePoint now;
};

TEST_F(Devices, ReadingsExpireButTheDeviceStays) {
  poll({chip("a0", "bus0")});
  now += 5s;
  EXPECT_EQ(shown().values.utilization_ratio, 0.5);
  now += 1ms;
  EXPECT_FALSE(shown().values.utilization_ratio);
  EXPECT_TRUE(shown().present);
  EXPECT_EQ(shown().health.state, HealthState::kUnknown);
}

TEST_F(Devices, ALostDeviceKeepsItsIdentityAndItsCounter) {
  poll({chip("a0", "bus0")});
  poll({chip("a0", "bus0")});
  poll({});
  EXPECT_FALSE(shown().present);
  EXPECT_EQ(shown().identity.model, "X1");
  EXPECT_FALSE(shown().values.busy_seconds);
  now += 1h;
  poll({chip("a0", "bus0")});
  EXPECT_TRUE(shown().present);
  EXPECT_EQ(shown().values.busy_seconds, 0.5);
}

TEST_F(Devices, AFailedPollMakesADeviceUnknownNotLost) {
  poll({chip("a0", "bus0")});
  poll({}, 0, "the tool crashed");
  EXPECT_TRUE(shown().present);
  EXPECT_EQ(shown().health, (Health{HealthState::kUnknown, "the tool crashed"}));
}

TEST_F(Devices, AFaultStandsUntilAReadingSaysOtherwise) {
  for (const HealthState state : {HealthState::kFailed, HealthState::kDegraded}) {
    DeviceReading reading = chip("a0", "bus0");
    reading.health = {state, "too hot"};
    poll({reading});
    EXPECT_FALSE(shown().health_is_remembered);
    now += 1h;
    EXPECT_EQ(shown().health.state, state);
    poll({}, 0, "the tool hangs");
    EXPECT_EQ(shown().health, (Health{state, "too hot; no reading since: the tool hangs"}));
    reading.health = {HealthState::kUnknown, "it is silent"};
    poll({reading});
    EXPECT_EQ(shown().health.state, state);
    EXPECT_TRUE(shown().health_is_remembered);

    reading.rules_out_faults = true;
    poll({state == HealthState::kFailed ? chip("a0", "bus0") : reading});
    poll({}, 0, "the tool hangs");
    EXPECT_EQ(shown().health.state, HealthState::kUnknown);
  }
}

TEST_F(Devices, ThoseOfAnEarlierRunKeepTheirNamesAndFaults) {
  DeviceReading failed = chip("a1", "bus1");
  failed.health = {HealthState::kFailed, "broken"};
  poll({chip("a0", "bus0"), failed, chip("a2", "bus2")});
  poll({failed, chip("a2", "bus2")});
  const auto known = table.known();
  table = {};
  table.restore(known);
  EXPECT_FALSE(shown(0).present);
  EXPECT_EQ(shown(1).health.state, HealthState::kFailed);
  EXPECT_EQ(shown(2).health.state, HealthState::kUnknown);
  EXPECT_FALSE(shown(2).values.utilization_ratio);
  poll({chip("a0", "bus2")});
  EXPECT_EQ(shown(0).identity.bus_id, "bus0");
  EXPECT_FALSE(shown(1).present);
  EXPECT_EQ(shown(2).health.state, HealthState::kOk);
}

TEST_F(Devices, BusyTimeIsIntegratedOnlyFromMeasuredLoad) {
  DeviceReading estimated = chip("a1", "bus1");
  estimated.quality = Quality::kPowerDerived;
  DeviceReading counted = chip("a2", "bus2");
  counted.values.busy_seconds = 77;
  for (const double load : {1.0, 0.25, 0.5}) poll({chip("a0", "bus0", load), estimated, counted});
  EXPECT_EQ(shown(0).values.busy_seconds, 0.75);
  EXPECT_FALSE(shown(1).values.busy_seconds);
  EXPECT_EQ(shown(2).values.busy_seconds, 77);
}

TEST_F(Devices, TwoSourcesOfOneChipMerge) {
  DeviceReading generic = chip("1000.npu", "1000.npu", {});
  generic.name_is_fallback = true;
  generic.values.frequency_hertz = 1e9;
  poll({generic}, 1);
  poll({chip("accel0", "1000.npu")}, 0);
  poll({generic}, 1);
  ASSERT_EQ(table.view(now).size(), 1U);
  EXPECT_EQ(shown().name, "accel0");
  EXPECT_EQ(shown().values.frequency_hertz, 1e9);
  EXPECT_EQ(shown().values.utilization_ratio, 0.5);
}

TEST_F(Devices, ChipsOnOneBusDeviceStayApart) {
  DeviceReading second = chip("a0.1", "bus0");
  second.chip = 1;
  poll({chip("a0.0", "bus0"), second});
  EXPECT_EQ(table.view(now).size(), 2U);
}

TEST_F(Devices, ANameNeverMovesToAnotherChip) {
  poll({chip("a0", "bus0"), chip("a1", "bus1")});
  poll({chip("a0", "bus1"), chip("a1", "bus2")});
  EXPECT_FALSE(shown(0).present);
  EXPECT_EQ(shown(1).name, "a1");
  EXPECT_EQ(shown(1).identity.bus_id, "bus1");
  EXPECT_EQ(shown(2).name, "a1@bus2");
}

TEST_F(Devices, ThoseOfADisabledCollectorAreHidden) {
  poll({chip("a0", "bus0")});
  table.forget(0);
  EXPECT_TRUE(table.view(now).empty());
}

}  // namespace
}  // namespace npud

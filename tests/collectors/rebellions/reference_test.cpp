#include <gmock/gmock.h>

#include <algorithm>

#include "collectors/rebellions/listing.h"
#include "collectors/rebellions/registration.h"
#include "tests/sim/programs.h"
#include "tests/support/collector_rig.h"

namespace npud::rebellions {
namespace {

// Each sample goes through the whole collector, on a host with a tool and no sysfs.
class RebellionsReference : public testing::ReferenceTest {
 protected:
  void load(const std::string& name) {
    const std::string text = sample("rebellions", name);
    listing = (name.ends_with(".json") ? parse_json(text) : parse_table(text)).value();
    testing::CollectorRig rig{registration()};
    sim::add_tool(rig.tree, {}, "/opt/rbln-smi", {{"*", text}});
    rig.options.values["tool"] = rig.root / "opt/rbln-smi";
    report = rig.poll();
    EXPECT_EQ(report.failure.has_value(), name.ends_with("_excerpt.txt")) << name;  // Those are cut off.
  }
  const DeviceReading& die(size_t index) const {
    EXPECT_EQ(report.devices.at(index).name, "rbln" + std::to_string(index));
    return report.devices.at(index);
  }
  double celsius(size_t index) const { return die(index).values.temperature_celsius.at("npu"); }
  double watts(size_t index) const { return die(index).values.power_watts.value(); }
  double percent(size_t index) const { return 100 * die(index).values.utilization_ratio.value(); }
  double total_watts() const {
    double sum = 0;
    for (const DeviceReading& device : report.devices) sum += device.values.power_watts.value_or(0);
    return sum;
  }

  Listing listing;
  Report report;
};

TEST_F(RebellionsReference, AtomPlusJson) {
  load("json_atomplus_kmd3.0.0_idle.json");
  EXPECT_EQ(celsius(0), 31);
  EXPECT_DOUBLE_EQ(watts(0), 17.5218);
  EXPECT_EQ(die(0).values.memory_total_bytes, 16877879296);
  EXPECT_TRUE(listing.contexts.empty());
  load("json_atomplus_kmd3.0.0_grouped.json");
  EXPECT_EQ(listing.devices.at(0).group, "1");
  EXPECT_EQ(listing.devices.at(0).npu, 0);
  EXPECT_EQ(die(0).identity.bus_id, "0000:03:00.0");
  load("json_atomplus_kmd3.0.0_loaded.json");
  EXPECT_EQ(report.devices.size(), 8U);
  EXPECT_EQ(celsius(5), 45);
  EXPECT_DOUBLE_EQ(watts(5), 37.257088);
  EXPECT_DOUBLE_EQ(percent(5), 4.4);
  EXPECT_EQ(die(2).values.memory_used_bytes, 3816816640);
  EXPECT_EQ(std::ranges::count(listing.contexts, 2733390, &Context::pid), 5);
  EXPECT_EQ(report.unattributed.size(), 6U);
}

TEST_F(RebellionsReference, RebelJson) {
  load("json_rebel_kmd3.5.1_loaded.json");
  EXPECT_EQ(die(0).values.memory_total_bytes, 150323855360);
  EXPECT_DOUBLE_EQ(watts(0), 100.548);
  EXPECT_EQ(die(2).processes.at(0).pid, 3847554);
  EXPECT_EQ(die(2).processes.at(0).memory_bytes, 70883737600);
  load("json_rebel_kmd3.5.1_idle.json");
  EXPECT_EQ(report.devices.size(), 4U);
  for (const DeviceReading& device : report.devices) {
    EXPECT_EQ(device.health.state, HealthState::kOk);
    EXPECT_TRUE(device.values.throttled.empty());
  }
  EXPECT_DOUBLE_EQ(watts(1), 102.729);
  EXPECT_EQ(die(0).processes.at(0).pid, 3781789);
  EXPECT_EQ(die(0).processes.at(0).memory_bytes, 0);
}

TEST_F(RebellionsReference, AtomMax) {
  load("json_atommax_rebuilt.json");
  EXPECT_EQ(report.devices.size(), 8U);
  EXPECT_DOUBLE_EQ(total_watts(), 84);
  EXPECT_DOUBLE_EQ(percent(6), 37.8);
  load("table_atommax_kmd3.2.2_excerpt.txt");
  EXPECT_EQ(report.devices.size(), 5U);
  EXPECT_EQ(die(1).identity.model, "RBLN-CA25");
  EXPECT_EQ(celsius(1), 42);
  EXPECT_FALSE(die(1).values.power_watts);
  EXPECT_DOUBLE_EQ(total_watts(), 90.8);
}

TEST_F(RebellionsReference, RealTables) {
  load("table_kmd1.2.79_no_perf.txt");
  EXPECT_EQ(die(0).identity.driver_version, "1.2.79-6d00b56-release");
  EXPECT_EQ(celsius(0), 37);
  EXPECT_EQ(watts(0), 21.4);
  EXPECT_TRUE(listing.contexts.empty());
  load("table_kmd3.0.0_idle.txt");
  EXPECT_EQ(die(0).identity.driver_version, "3.0.0");
  EXPECT_EQ(celsius(0), 38);
  EXPECT_EQ(watts(0), 25.2);
  EXPECT_TRUE(listing.contexts.empty());
  load("table_kmd3.0.0_contexts.txt");
  EXPECT_EQ(report.devices.size(), 1U);
  EXPECT_EQ(celsius(0), 41);
  EXPECT_EQ(std::ranges::count(listing.contexts, 14576, &Context::pid), 3);
  EXPECT_EQ(listing.contexts.at(2).id, 30001);
  EXPECT_EQ(listing.contexts.at(2).memory_bytes, 192937984);
}

TEST_F(RebellionsReference, DocumentationTables) {
  load("table_docs_old_misspelt.txt");
  EXPECT_EQ(die(0).identity.driver_version, "");
  EXPECT_DOUBLE_EQ(percent(0), 98.7);
  EXPECT_EQ(watts(0), 43.9);
  EXPECT_EQ(celsius(1), 25);
  load("table_docs_perf_gb.txt");
  EXPECT_EQ(listing.devices.at(0).pstate, 2);
  EXPECT_EQ(listing.devices.at(1).pstate, 14);
  EXPECT_EQ(celsius(0), 38);
  EXPECT_DOUBLE_EQ(percent(0), 98.7);
  load("table_docs_rebel_kmd3.7.0_excerpt.txt");
  EXPECT_EQ(die(0).identity.driver_version, "3.7.0");
  EXPECT_EQ(celsius(4), 34);
  for (const DeviceReading& device : report.devices)
    EXPECT_EQ(device.values.memory_total_bytes, 150323855360);
}

}  // namespace
}  // namespace npud::rebellions

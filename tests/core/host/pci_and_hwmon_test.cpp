#include "core/host/hwmon.h"
#include "core/host/pci.h"
#include "tests/core/host/host_fixture.h"

namespace npud {
namespace {

TEST(Pci, AddressesAreNormalized) {
  for (const char* text : {"0000:C1:00.0", "c1:00.0", "00000000:C1:00.0"}) {
    EXPECT_EQ(normalize_pci_address(text), "0000:c1:00.0");
  }
  for (const char* text : {"NA", "", "fdab0000.npu"}) EXPECT_EQ(normalize_pci_address(text), "");
}

TEST_F(HostTest, TheCensusNamesMissingCardsAndLeavesOutGuests) {
  sim::add_pci_device(tree, "0000:01:00.0", 0x1234, 1, "npu");
  sim::add_pci_device(tree, "0000:02:00.0", 0x1234, 1, "");
  sim::add_pci_device(tree, "0000:03:00.0", 0x1234, 1, "vfio-pci");
  sim::add_pci_device(tree, "0000:04:00.0", 0x9999, 1, "other");
  sim::add_pci_device(tree, "0000:05:00.0", 0x1234, 2, "network");
  const Census census = take_census("maker", PciScan({PciClaim{0x1234, {1}}}).find(host()),
                                    {{.identity = {.bus_id = "0000:01:00.0"}}}, "smi");
  EXPECT_EQ(census.on_bus, 2U);
  EXPECT_EQ(census.missing,
            (std::map<std::string, std::string>{{"0000:02:00.0", "no driver is bound to it"}}));
}

TEST_F(HostTest, TheLinkOfASleepingDeviceIsNotRead) {
  const std::string card = sim::add_pci_device(tree, "0000:01:00.0", 0x1234, 1, "npu");
  sim::add_runtime_power(tree, card, "suspended", 0);
  Measurements values;
  read_pcie(host(), card, values);
  EXPECT_FALSE(values.pcie_link_width);
  EXPECT_EQ(values.pcie_errors.at("fatal"), 0);
  sim::add_runtime_power(tree, card, "active", 0);
  read_pcie(host(), card, values);
  EXPECT_EQ(values.pcie_link_speed_transfers_per_second, 16e9);
}

TEST_F(HostTest, HwmonSensorsKeepDistinctNamesAndBaseUnits) {
  for (const auto& [file, value] : std::map<std::string, std::string>{{"temp1_input", "41500"},
                                                                      {"temp1_label", "Board Inlet"},
                                                                      {"temp2_input", "-3000"},
                                                                      {"temp2_label", "Board Inlet"},
                                                                      {"temp3_input", "broken"},
                                                                      {"temp1_crit", "95000"},
                                                                      {"in0_input", "850"},
                                                                      {"power1_average", "75000000"},
                                                                      {"power2_input", "5000000"},
                                                                      {"power2_average", "1"}}) {
    tree.value("/card/hwmon/hwmon4/" + file, value);
  }
  Measurements values;
  read_sensors(host(), find_hwmon_sensors(host(), "/card"), values);
  EXPECT_EQ(values.temperature_celsius, (Figures{{"board_inlet", 41.5}, {"board_inlet_2", -3}}));
  EXPECT_EQ(values.voltage_volts, (Figures{{"in0", 0.85}}));
  EXPECT_EQ(values.power_watts, 75);
  EXPECT_EQ(values.sensor_power_watts, (Figures{{"power1", 75}, {"power2", 5}}));
}

}  // namespace
}  // namespace npud

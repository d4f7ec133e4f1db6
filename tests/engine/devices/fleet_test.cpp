#include <gtest/gtest.h>

#include "engine/devices/expected_devices.h"
#include "engine/devices/process_list.h"

namespace npud {
namespace {

TEST(DeviceUsers, HoldersAndReportedProcessesMerge) {
  const DeviceReading device{.name = "x0",
                             .nodes = {"/dev/x0"},
                             .processes = {{1, "cut-short", 100}, {1, "", 50}, {2, "hidden", 7}},
                             .bystanders = {4}};
  const ProcessScan scan{
      .processes = {{.pid = 1, .command = "trainer", .user = "demo", .nodes = {{"/dev/x0"}, {"/dev/all"}}},
                    {.pid = 3, .command = "starting", .nodes = {{"/dev/all"}}},
                    {.pid = 4, .command = "compositor", .nodes = {{"/dev/x0"}}}}};
  const auto users = list_device_users({device}, {.nodes = {"/dev/all"}}, scan);
  ASSERT_EQ(users.size(), 3U);
  EXPECT_EQ(users[0].command, "trainer");
  EXPECT_EQ(users[0].memory_bytes, 150);
  EXPECT_EQ(users[1].command, "hidden");
  EXPECT_EQ(users[2].pid, 3);
  EXPECT_EQ(users[2].device, "");
  EXPECT_FALSE(users[2].memory_bytes);
}

TEST(ExpectedDevices, ComeFromTheConfigurationElseTheMostSeenOrTheBus) {
  std::vector<DeviceReading> devices{{.identity = {.vendor = "v", .bus_id = "a"}},
                                     {.identity = {.vendor = "v", .bus_id = "b"}}};
  ExpectedDevices expected;
  expected.observe(devices);
  devices[1].present = false;
  EXPECT_EQ(expected.count(devices, {}, {}).at(0).expected, 2U);
  EXPECT_EQ(expected.count(devices, {{"v", 3}}, {}).at(0).expected, 3U);
  EXPECT_EQ(expected.count(devices, {{"v", 3}}, {{"v", 8}}).at(0).expected, 8U);
  EXPECT_EQ(expected.count(devices, {}, {{"never-seen", 8}}).size(), 1U);

  EXPECT_EQ(expected.count(devices, {{"v", 1, {}, {"b"}}}, {}).at(0).expected, 1U);
  EXPECT_EQ(devices.size(), 1U);
}

}  // namespace
}  // namespace npud

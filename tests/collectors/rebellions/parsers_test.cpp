#include <gtest/gtest.h>

#include "collectors/rebellions/contexts.h"
#include "collectors/rebellions/fields.h"

namespace npud::rebellions {
namespace {

TEST(RebellionsFields, LoadAndLanes) {
  EXPECT_EQ(parse_percent("4.5"), 0.045);
  EXPECT_FALSE(parse_percent("101"));
  EXPECT_EQ(parse_lanes("x8"), 8);
}

TEST(RebellionsFields, GarbageIsAbsent) {
  for (const char* text : {"", "N/A", "nan", "-500", "1e300", "3 apples", "1e308TiB"}) {
    EXPECT_FALSE(parse_percent(text) || parse_lanes(text) || parse_pstate(text) || parse_pid(text) != 0)
        << text;
  }
}

TEST(RebellionsJson, AScalarOfAnyTypeCostsAtMostItself) {
  const auto listing = parse_json(R"({"devices": [7, {"npu": "3", "device": "rbln9", "temperature": 44,
      "util": 50.0, "card_power": null, "sid": "N/A", "pci": [], "memory": {"used": {}, "total": 150000000000}}],
      "contexts": [null, {"pid": "x"}, {"pid": 4294967297}, {"pid": 12, "memalloc": "N/A"}]})");
  ASSERT_TRUE(listing);
  ASSERT_EQ(listing->devices.size(), 1U);
  const ListedDevice& device = listing->devices[0];
  EXPECT_EQ(device.npu, 3);
  EXPECT_EQ(device.card, "");
  EXPECT_EQ(device.values.temperature_celsius.at("npu"), 44);
  EXPECT_EQ(device.values.utilization_ratio, 0.5);
  EXPECT_EQ(device.values.memory_total_bytes, 150e9);
  EXPECT_FALSE(device.values.power_watts || device.values.memory_used_bytes);
  ASSERT_EQ(listing->contexts.size(), 1U);
  EXPECT_FALSE(listing->contexts[0].memory_bytes);
}

TEST(RebellionsJson, RefusesWhatIsNoListing) {
  for (const char* text :
       {"", "oops", "[]", "{}", R"({"devices": null})", R"({"devices": [1]})", R"({"devices": [)"}) {
    EXPECT_FALSE(parse_json(text)) << text;
  }
  EXPECT_FALSE(parse_json(R"({"devices": [], "x": )" + std::string(99, '[') + std::string(99, ']') + "}"));
  EXPECT_TRUE(parse_json(R"({"devices": []})"));
}

TEST(RebellionsJson, SurvivesANameCutInsideACharacter) {
  const auto listing =
      parse_json("{\"devices\": [],\n\"contexts\": [{\"pid\": 5, \"process\": \"a\xed\x95\"}]}");
  ASSERT_TRUE(listing);
  EXPECT_EQ(listing->contexts.size(), 1U);
}

TEST(RebellionsTable, MapsCellsByTheirHeader) {
  const auto listing = parse_table(
      "| NPU | Util | Device | Memory(used/total) |\r\n| 0 | N/A | rbln2 | N/A / 1.0GiB |\r\n| 1 | 3 |\r\n"
      "| NPU | Process | PID | Memalloc |\n| 0 | a|b | 31 | 1.0KiB |\n");
  ASSERT_TRUE(listing);
  ASSERT_EQ(listing->devices.size(), 1U);
  EXPECT_FALSE(listing->devices[0].values.utilization_ratio || listing->devices[0].values.memory_used_bytes);
  EXPECT_EQ(listing->devices[0].values.memory_total_bytes, 1 << 30);
  EXPECT_EQ(listing->contexts.at(0).command, "a|b");
  EXPECT_EQ(listing->contexts.at(0).pid, 31);
  EXPECT_FALSE(parse_table("no device\n||\n|\n"));
}

TEST(RebellionsCtxInfo, SkipsKilledProcessesAndTrustsOnlyAZero) {
  const auto contexts = parse_ctx_info("0,1,1,0,9,0,0\n8,2,1,0,9,0,0\nbad\n9, 3, 1, 0, 0, 0, 0\n");
  ASSERT_EQ(contexts.size(), 2U);
  EXPECT_FALSE(contexts[0].memory_bytes);
  EXPECT_EQ(contexts[1].memory_bytes, 0);
}

}  // namespace
}  // namespace npud::rebellions

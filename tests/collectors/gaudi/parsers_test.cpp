#include <gmock/gmock.h>

#include "collectors/gaudi/smi_csv.h"
#include "collectors/gaudi/smi_table.h"
#include "collectors/gaudi/status.h"
#include "tests/support/files.h"

namespace npud::gaudi {
namespace {

constexpr double kMiB = 1024 * 1024;

TEST(GaudiCsv, MapsByHeaderAndABadFieldCostsOnlyItself) {
  const auto cards = parse_csv(
      "a warning, with, four, parts\r\npower.draw [mW], bus_id, memory.used [MiB], index\r\n"
      "91500, 0000:4A:00.0, N/A, 5\r\n12 C, N/A, 3 MiB, 2\r\n1, 2\r\n",
      "index,bus_id,memory.used,power.draw");
  ASSERT_EQ(cards.size(), 2U);
  EXPECT_EQ(cards[0].index, 5);
  EXPECT_EQ(cards[0].identity.bus_id, "0000:4a:00.0");
  EXPECT_EQ(cards[0].values.power_watts, 91.5);
  EXPECT_FALSE(cards[0].values.memory_used_bytes);
  EXPECT_FALSE(cards[1].values.power_watts);
  EXPECT_EQ(cards[1].values.memory_used_bytes, 3 * kMiB);
}

TEST(GaudiCsv, WithoutAHeaderOnlyTheAskedColumnsWillDo) {
  EXPECT_EQ(parse_csv("4, 77 W\n", "index,power.draw").at(0).values.power_watts, 77);
  EXPECT_TRUE(parse_csv("4, 77 W, 1\n", "index,power.draw").empty());
  EXPECT_TRUE(parse_csv("no cards, giving up\n", "index,power.draw").empty());
}

TEST(GaudiCsv, AQuoteHoldsACommaAndEndsWithItsLine) {
  const auto cards = parse_csv("\"warning: no end\n4, \"HL-9, rev 2\", 77 W\n", "index,name,power.draw");
  EXPECT_EQ(cards.at(0).identity.model, "HL-9, rev 2");
  EXPECT_EQ(cards.at(0).values.power_watts, 77);
}

TEST(GaudiCsv, AnUnknownHeadingTakesTheAskedNameOnlyIfTheRestAgree) {
  EXPECT_EQ(parse_csv("index, Cap [W]\n1, 300\n", "index,power.max").at(0).values.power_limit_watts, 300);
  EXPECT_FALSE(parse_csv("Cap [W], index\n300, 1\n", "index,power.max").at(0).values.power_limit_watts);
}

TEST(GaudiTable, KeepsWhatItCanOfDamagedRows) {
  const SmiTable table = parse_table(
      "| 2  HL-9  N/A | 0000:05:00.0 N/A | N/A |\n| N/A N/A P0 N/A / 500W | 9 MiB/10 MiB | N/A 90% |\n"
      "| 3  HL-9  N/A | 0000:06:00.0 N/A | 0 |\n| Compute Processes: |\n| 2  41  C  my job  8MiB\n| 9  42  C "
      " x  N/A |\n");
  ASSERT_EQ(table.cards.size(), 2U);
  const Measurements& values = table.cards[0].values;
  EXPECT_FALSE(values.utilization_ratio);
  EXPECT_FALSE(values.power_watts);
  EXPECT_TRUE(values.temperature_celsius.empty());
  EXPECT_EQ(values.power_limit_watts, 500);
  EXPECT_EQ(values.memory_total_bytes, 10 * kMiB);
  EXPECT_EQ(table.cards[0].processes.at(0).command, "my job");
  EXPECT_EQ(table.unattributed.at(0).pid, 42);
}

TEST(GaudiStatus, MapsEveryState) {
  using enum HealthState;
  for (const auto& [status, state] :
       std::map<std::string, HealthState>{{"operational\n", kOk},
                                          {"In reset after device release", kOk},
                                          {"In reset", kDegraded},
                                          {"In device creation", kUnknown},
                                          {"Needs reset", kFailed},
                                          {"Disabled", kFailed},
                                          {"Malfunction", kFailed},
                                          {"Dozing", kUnknown},
                                          {"", kUnknown}}) {
    EXPECT_EQ(health_of_status(status).state, state) << status;
  }
}

class GaudiSamples : public testing::ReferenceTest {
 protected:
  static std::vector<SmiCard> table(const std::string& name, size_t count = 8) {
    auto cards = parse_table(sample("gaudi", "hl-smi_table_" + name + ".txt")).cards;
    EXPECT_EQ(cards.size(), count) << name;
    return cards;
  }
  static std::vector<SmiCard> csv(const std::string& name, size_t count, std::string_view asked = {}) {
    auto cards = parse_csv(sample("gaudi", "hl-smi_csv_" + name + ".csv"), asked);
    EXPECT_EQ(cards.size(), count) << name;
    return cards;
  }
  static size_t process_count(const std::vector<SmiCard>& cards) {
    size_t count = 0;
    for (const SmiCard& card : cards) count += card.processes.size();
    return count;
  }
  static void expect_power(const SmiCard& card, double watts, double limit) {
    EXPECT_EQ(card.values.power_watts, watts);
    EXPECT_EQ(card.values.power_limit_watts, limit);
  }
  static void expect_memory(const SmiCard& card, double used, double total) {
    EXPECT_EQ(card.values.memory_used_bytes, used * kMiB);
    EXPECT_EQ(card.values.memory_total_bytes, total * kMiB);
  }
};

TEST_F(GaudiSamples, OldTables) {
  auto cards = table("1.4.1_gaudi1");
  EXPECT_EQ(cards.at(2).identity.bus_id, "0000:a0:1e.0");
  expect_power(cards.at(2), 105, 350);
  EXPECT_EQ(cards.at(6).values.utilization_ratio, 0.04);
  expect_memory(cards.at(6), 512, 32768);
  EXPECT_EQ(cards.at(6).values.ecc_errors, (Figures{{"uncorrectable", 0}}));

  cards = table("1.12.1_gaudi2");
  EXPECT_EQ(cards.at(3).identity.bus_id, "0000:19:00.0");
  expect_power(cards.at(6), 98, 600);
  EXPECT_EQ(cards.at(6).values.utilization_ratio, 0.02);
  EXPECT_EQ(process_count(cards), 0U);

  cards = table("1.18.0_gaudi3_cut", 1);
  EXPECT_EQ(cards.at(0).identity.model, "HL-325");
  EXPECT_EQ(cards.at(0).values.temperature_celsius.at("npu"), 43);
  expect_power(cards.at(0), 264, 900);
  expect_memory(cards.at(0), 672, 131072);
}

TEST_F(GaudiSamples, BusyTables) {
  auto cards = table("1.20.0_process");
  EXPECT_EQ(cards.at(3).identity.driver_version, "1.19.1-6f47ddd");
  EXPECT_EQ(cards.at(3).values.utilization_ratio, 0);
  expect_memory(cards.at(3), 96565, 98304);
  expect_power(cards.at(7), 100, 600);
  EXPECT_EQ(process_count(cards), 1U);
  EXPECT_THAT(cards.at(7).processes.at(0),
              ::testing::FieldsAre(107684, "ray::_RayTrainW", Figure(16770 * kMiB)));

  cards = table("1.21.1_busy_events");
  EXPECT_EQ(cards.at(0).identity.driver_version, "1.21.1-bfcec49");
  EXPECT_EQ(cards.at(0).values.utilization_ratio, 0.88);
  expect_power(cards.at(0), 525, 600);
  expect_memory(cards.at(0), 94963, 98304);
  EXPECT_EQ(cards.at(0).uncorrectable_events, 21);
  EXPECT_TRUE(cards.at(0).values.ecc_errors.empty());
  EXPECT_EQ(cards.at(6).uncorrectable_events, 176);
  EXPECT_EQ(cards.at(6).values.utilization_ratio, 0);
  EXPECT_EQ(process_count(cards), 0U);
}

TEST_F(GaudiSamples, NewestTables) {
  auto cards = table("1.21.0_gaudi3");
  for (const SmiCard& card : cards) EXPECT_EQ(card.identity.model, "HL-325L");
  EXPECT_EQ(cards.at(0).identity.bus_id, "0000:e9:00.0");
  expect_power(cards.at(6), 231, 900);
  expect_memory(cards.at(6), 672, 131072);

  cards = table("1.23.0_gaudi2e");
  for (const SmiCard& card : cards) EXPECT_EQ(card.identity.model, "HL-288E");
  EXPECT_EQ(cards.at(2).values.temperature_celsius.at("npu"), 30);
  expect_power(cards.at(2), 96, 450);
  EXPECT_EQ(cards.at(7).identity.bus_id, "0000:bc:00.0");
}

TEST_F(GaudiSamples, CsvFigures) {
  auto cards = csv("header_nounits_1.18_gaudi1", 8);
  EXPECT_EQ(cards.at(0).values.power_watts, 102);
  EXPECT_EQ(cards.at(0).values.temperature_celsius.at("npu"), 29);
  EXPECT_EQ(cards.at(0).values.utilization_ratio, 0.14);
  EXPECT_EQ(cards.at(4).values.power_watts, 96);
  EXPECT_EQ(cards.at(4).values.utilization_ratio, 0.12);
  expect_memory(cards.at(4), 512, 32768);

  cards = csv("noheader_units_1.22_gaudi3", 2,
              "index,uuid,name,driver_version,memory.total,memory.used,memory.free,power.draw,power.max,"
              "temperature.aip,utilization.aip");
  expect_power(cards.at(1), 230, 850);
  EXPECT_EQ(cards.at(1).values.temperature_celsius.at("npu"), 39);
  expect_memory(cards.at(1), 672, 672 + 130400);
}

TEST_F(GaudiSamples, CsvIndexes) {
  auto cards = csv("header_units_subset", 4);
  EXPECT_EQ(cards.at(1).index, 2);
  EXPECT_EQ(cards.at(3).index, 6);
  EXPECT_EQ(cards.at(3).module_id, 1);
  EXPECT_EQ(cards.at(3).values.memory_used_bytes, 768 * kMiB);

  cards = csv("index_module_cut", 6);
  EXPECT_EQ(cards.at(0).index, 3);
  EXPECT_EQ(cards.at(0).module_id, 6);
  EXPECT_EQ(cards.at(3).index, 0);
  EXPECT_EQ(cards.at(3).module_id, 5);
}

TEST_F(GaudiSamples, OtherOutputIsNeverACard) {
  for (const char* name :
       {"hl-smi_error_no_driver.txt", "hl-smi_long_1.12.1_gaudi2.txt", "hl-smi_link_1.23.0_cut.txt"}) {
    EXPECT_TRUE(parse_csv(sample("gaudi", name), "index,name").empty()) << name;
    EXPECT_TRUE(parse_table(sample("gaudi", name)).cards.empty()) << name;
  }
}

}  // namespace
}  // namespace npud::gaudi

#include <gmock/gmock.h>

#include <filesystem>

#include "daemon/metrics/catalogue.h"
#include "daemon/metrics/exposition.h"
#include "tests/support/daemon_rig.h"

namespace npud {
namespace {

TEST(Catalogue, EqualsTheManualsPage) {
  const std::string page = testing::read_file(testing::source_path("docs/metrics.md"));
  testing::expect_golden("docs/metrics.md",
                         page.substr(0, page.find("| Metric | Type |")) + catalogue_markdown());
}

TEST(Exposition, HasASeriesForEveryMeasurement) {
  DeviceReading device{.name = "x"};
  for (const auto& field : kPlainFields) device.values.*field.member = 4242;
  for (const auto& field : kLabelledFields) (device.values.*field.member)["label"] = 4242;
  const std::string text = exposition({.devices = {device}}, true);
  EXPECT_EQ(testing::occurrences(text, "} 4242\n"), kPlainFields.size() + kLabelledFields.size());
  testing::expect_valid_exposition(text);
}

TEST(Exposition, StaysValidWhateverTheLabelsHold) {
  DeviceReading device{.name = "x", .identity = {.model = "a\"b\\c\nd\xff"}};
  device.values.temperature_celsius = {{"\xfe", 1}, {"\xff", 2}, {"nan", std::nan("")}};
  const std::string text = exposition({.devices = {device}}, true);
  EXPECT_THAT(text, ::testing::HasSubstr("model=\"a\\\"b\\\\c d\uFFFD\""));
  EXPECT_EQ(testing::occurrences(text, "npu_temperature_celsius{"), 1U);
  testing::expect_valid_exposition(text);
}

std::string without_own_figures(const std::string& text) {
  return text.substr(0, text.find("# HELP process_"));
}

TEST(Exposition, KeptFamiliesFollowEveryChange) {
  Snapshot snapshot{.devices = {{.name = "a"}, {.name = "b"}}};
  Figures& first = snapshot.devices[0].values.temperature_celsius;
  Figures& second = snapshot.devices[1].values.temperature_celsius;
  const std::vector<std::function<void()>> changes{
      [&] { first["npu"] = 40; },
      [&] { first["npu"] = 0; },
      [&] { first["npu"] = -0.0; },
      [&] { first.swap(second); },
      [&] { second = {{"npu", 1}, {"soc", 2}}; },
      [&] { second = {{"npus", 1}, {"oc", 2}}; },
      [&] { second = {{"\xfe", 1}, {"\xff", 2}}; },
      [&] { second["\xfe"] = 3; },
      [&] { second = {{std::string(300, 'x'), 1}}; },
      [&] { second.begin()->second = 2; },
      [&] { second.begin()->second = std::nan(""); },
      [&] { snapshot.logs.profiles[{"v", "job"}].runs_by_bucket.front() = 1; },
      [&] { std::ranges::reverse(snapshot.logs.profiles[{"v", "job"}].runs_by_bucket); },
      [&] { snapshot.devices[0].identity.model = "other"; },
      [&] { snapshot = {}; }};
  MetricWriter kept;
  std::string before = without_own_figures(exposition(snapshot, true, kept));
  for (const auto& change : changes) {
    change();
    const std::string fresh = without_own_figures(exposition(snapshot, true));
    EXPECT_NE(std::exchange(before, fresh), fresh);
    for (int scrape = 0; scrape < 2; ++scrape)
      EXPECT_EQ(without_own_figures(exposition(snapshot, true, kept)), fresh);
  }
}

TEST(Exposition, CutsALongLabel) {
  const std::string text = exposition({.devices = {{.name = std::string(1000, 'x')}}}, true);
  EXPECT_THAT(text, ::testing::HasSubstr("npu_present{device=\"" + std::string(200, 'x') + "...\"} 1\n"));
}

TEST(Exposition, CountsItsOwnDescriptors) {
  const auto listed = std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}) - 1;
  EXPECT_THAT(exposition({}, true),
              ::testing::HasSubstr("\nprocess_open_fds " + std::to_string(listed) + "\n"));
}

}  // namespace
}  // namespace npud

#include "npudctl/terminal/status_view.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

json status_with(const json& members) {
  json device{{"name", "x0"}, {"health", "ok"}, {"gaps", json::array()}, {"notes", json::array()}};
  device.update(members);
  return {{"host", "h"}, {"devices", json::array({device})}, {"collectors", json::array()}};
}

TEST(StatusView, UnknownIsADash) {
  EXPECT_THAT(render_status(status_with(json::object()), {}, false), ContainsRegex("x0 +- +ok( +-){6}\n"));
}

TEST(StatusView, ACoreWithoutAFigureKeepsItsPlace) {
  const json status = status_with({{"cores", 3}, {"core_utilization_ratio", {{"0", 0.1}, {"1", 0.2}}}});
  EXPECT_THAT(render_status(status, {}, false), HasSubstr("10/20/-"));
}

TEST(StatusView, LoadShowsItsQuality) {
  for (const auto& [quality, text] : std::map<std::string, std::string>{
           {"measured", " 14%"}, {"power_derived", "~14%"}, {"lower_bound", "≥14%"}}) {
    EXPECT_THAT(render_status(status_with({{"utilization_ratio", 0.14}, {"quality", quality}}), {}, false),
                HasSubstr(text));
  }
}

TEST(StatusView, TheWidestRowFits80Columns) {
  const json status = status_with({{"name", "51c00000.eswin-npu"},
                                   {"model", "A model with a very long name"},
                                   {"health", "degraded"},
                                   {"health_reason", std::string(30, 'a') + " " + std::string(60, 'b')},
                                   {"utilization_ratio", 1},
                                   {"quality", "power_derived"},
                                   {"core_utilization_ratio", {{"0", 1}, {"1", 1}, {"2", 1}}},
                                   {"memory_used_bytes", 130e9},
                                   {"memory_total_bytes", 137e9},
                                   {"temperature_celsius", {{"npu", 105}}},
                                   {"power_watts", 1200},
                                   {"frequency_hertz", 1.8e9}});
  const std::string text = render_status(status, {}, false);
  for (const std::string_view line : split_lines(text)) EXPECT_LE(display_width(line), 80U) << line;
  EXPECT_THAT(text, HasSubstr("100/100/100 121/128G 105C 1200W 1800MHz"));
}

TEST(StatusView, ForeignTextCannotControlTheTerminal) {
  const json status = status_with({{"model", "\x1b[2J"}, {"driver", "\x1b]0;x"}, {"notes", {"\x1b[H"}}});
  EXPECT_THAT(render_status(status, {}, false), Not(HasSubstr("\x1b")));
}

TEST(StatusView, SuggestsSudoOnlyWhereItWouldHelp) {
  json status =
      status_with({{"gaps", {{{"figure", "load"}, {"reason", "denied"}, {"needs_privilege", true}}}}});
  EXPECT_THAT(render_status(status, {}, false), Not(HasSubstr("sudo")));
  status["source"] = "local";
  EXPECT_THAT(render_status(status, {}, false), HasSubstr("sudo npudctl status"));
  EXPECT_THAT(render_status(status, {}, true), Not(HasSubstr("sudo")));
}

TEST(Units, Memory) {
  EXPECT_EQ(format_memory(3.25e9, 68719476736), "3.0/64G");
  EXPECT_EQ(format_memory(68714496, {}), "66M");
  EXPECT_EQ(format_memory({}, 1073741824), "-/1.0G");
}

TEST(StatusView, AStartingCollectorIsWaitedFor) {
  json status = json::parse(R"({"devices": [], "collectors": [
      {"name": "ascend", "state": "starting", "looks_in": ["/dev"]},
      {"name": "processes", "state": "starting", "looks_in": []}]})");
  EXPECT_THAT(render_status(status, {}, false), HasSubstr("still waiting for collector ascend."));
  EXPECT_THAT(render_status(status, {}, false), Not(HasSubstr("No NPU was found")));
  status["collectors"][0]["state"] = "idle";
  EXPECT_THAT(render_status(status, {}, false), HasSubstr("No NPU was found"));
}

}  // namespace
}  // namespace npud

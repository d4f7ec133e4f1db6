#include "tests/support/cut_answers.h"

#include "collectors/ascend/registration.h"
#include "core/base/text.h"
#include "tests/sim/programs.h"

namespace npud::ascend {
namespace {

TEST(AscendCuts, ATableCutAnywhereLosesNoChip) {
  for (const char* machine : {"ascend-310", "ascend-310p", "ascend-950"}) {
    SCOPED_TRACE(machine);
    testing::CollectorRig rig{registration(), sim::draw_machine(machine)};
    testing::expect_no_harm_from_cuts(registration(), rig,
                                      [](const std::string& run) { return run == "npu-smi info"; });
  }
}

TEST(AscendCuts, ASlowAnswerCutAnywhereChangesNoFigure) {
  for (const char* machine : {"ascend-310p", "ascend-950"}) {
    SCOPED_TRACE(machine);
    testing::CollectorRig rig{registration(), sim::draw_machine(machine, {.uptime_seconds = 1e6})};
    testing::expect_no_harm_from_cuts(registration(), rig,
                                      [](const std::string& run) { return contains(run, " -t "); });
  }
}

TEST(AscendCuts, HalfATableFromTheStartIsAFailedPollAndNoMissingCard) {
  testing::CollectorRig rig{registration(), sim::draw_machine("ascend-a3", {.faults = {"npu-smi-cut"}})};
  const Report report = rig.poll();
  EXPECT_EQ(report.failure.value().message, "the answer of npu-smi info is cut off");
  EXPECT_LT(report.devices.size(), 16U);
  EXPECT_TRUE(report.census.value().missing.empty());
}

using AscendSampleCuts = testing::ReferenceTest;

TEST_F(AscendSampleCuts, LoseNoChip) {
  for (const char* name :
       {"20.2.0_310_4chips", "21.0.4_910A", "23.0.0_310B4_orangepi", "23.0.2.1_910B2C", "24.1.0.1_310P3_duo",
        "25.2.0_A3_two_chips", "25.5.1_310P3_preamble", "26.0.rc1_910B4_wide", "950_manual"}) {
    SCOPED_TRACE(name);
    testing::CollectorRig rig{registration()};
    sim::add_tool(rig.tree, {}, "/opt/npu-smi",
                  {{"info", sample("ascend", fmt::format("info_{}.txt", name))}});
    rig.options.values["tool"] = rig.root / "opt/npu-smi";
    testing::expect_no_harm_from_cuts(registration(), rig,
                                      [](const std::string& run) { return run == "npu-smi info"; });
  }
}

}  // namespace
}  // namespace npud::ascend

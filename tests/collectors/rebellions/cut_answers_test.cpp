#include "tests/support/cut_answers.h"

#include "collectors/rebellions/registration.h"
#include "tests/sim/programs.h"

namespace npud::rebellions {
namespace {

bool every_run(const std::string& /*run*/) {
  return true;
}

TEST(RebellionsCuts, ATableCutAnywhereLosesNoDie) {
  testing::CollectorRig rig{registration(), sim::draw_machine("atom-max", {.faults = {"rbln-json-broken"}})};
  rig.tree.remove("/sys/class");
  testing::expect_no_harm_from_cuts(registration(), rig, every_run);
}

TEST(RebellionsCuts, HalfAnAnswerIsAFailedPollThatNamesTheCut) {
  testing::CollectorRig rig{registration(), sim::draw_machine("atom-max")};
  sim::add_tool(rig.tree, {}, "/usr/bin/rbln-smi",
                {{"--json", R"({"devices": [{"device": "rbln0"},)"},
                 {"", "| NPU | Device |\n+---+\n| 0 | rbln0 |\n+---+\n"}});
  const Report report = rig.poll();
  EXPECT_EQ(report.failure.value().message, "the answer of rbln-smi is cut off");
  EXPECT_EQ(report.devices.at(7).health, (Health{HealthState::kUnknown, report.failure.value().message}));
}

using RebellionsSampleCuts = testing::ReferenceTest;

TEST_F(RebellionsSampleCuts, LoseNoDie) {
  for (const char* name : {"json_atomplus_kmd3.0.0_idle.json", "table_kmd3.0.0_contexts.txt",
                           "table_kmd1.2.79_no_perf.txt", "table_docs_perf_gb.txt"}) {
    SCOPED_TRACE(name);
    testing::CollectorRig rig{registration()};
    sim::add_tool(rig.tree, {}, "/opt/rbln-smi", {{"*", sample("rebellions", name)}});
    rig.options.values["tool"] = rig.root / "opt/rbln-smi";
    testing::expect_no_harm_from_cuts(registration(), rig, every_run);
  }
}

}  // namespace
}  // namespace npud::rebellions

#include "tests/support/cut_answers.h"

#include "collectors/gaudi/registration.h"
#include "core/base/text.h"
#include "tests/sim/programs.h"

namespace npud::gaudi {
namespace {

TEST(GaudiCuts, AnswersCutAnywhereLoseNoCard) {
  for (const bool with_sysfs : {true, false}) {
    for (const std::string cut : {"hl-smi", "-Q"}) {
      SCOPED_TRACE(cut);
      testing::CollectorRig rig{registration(), sim::draw_machine("gaudi2")};
      if (!with_sysfs) rig.tree.remove("/sys");
      rig.options.values["tool"] = rig.root / "usr/bin/hl-smi";
      // The on-chip temperature has two sources, which round differently.
      for (const char* card :
           {"/sys/devices/pci0000:41/0000:41:00.0", "/sys/devices/pci0000:42/0000:42:00.0"})
        rig.tree.remove(std::string(card) + "/hwmon");
      testing::expect_no_harm_from_cuts(registration(), rig,
                                        [&](const std::string& run) { return contains(run, cut); });
    }
  }
}

using GaudiSampleCuts = testing::ReferenceTest;

TEST_F(GaudiSampleCuts, LoseNoCard) {
  for (const char* name : {"1.4.1_gaudi1", "1.20.0_process", "1.21.0_gaudi3", "1.23.0_gaudi2e"}) {
    SCOPED_TRACE(name);
    testing::CollectorRig rig{registration()};
    sim::add_tool(rig.tree, {}, "/opt/hl-smi",
                  {{"", sample("gaudi", fmt::format("hl-smi_table_{}.txt", name))}});
    rig.options.values["tool"] = rig.root / "opt/hl-smi";
    testing::expect_no_harm_from_cuts(registration(), rig,
                                      [](const std::string& run) { return run == "hl-smi"; });
  }
}

}  // namespace
}  // namespace npud::gaudi

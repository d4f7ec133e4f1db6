#include <filesystem>

#include "collectors/rebellions/registration.h"
#include "core/base/text.h"
#include "tests/support/log_rig.h"

namespace npud::rebellions {
namespace {

class RebellionsLogReference : public testing::ReferenceTest {
 protected:
  static std::vector<Event> read_sample(const std::string& name, uint64_t lines) {
    testing::LogRig rig(registration());
    rig.feed(sample("rebellions", name));
    EXPECT_EQ(rig.lines("rebel-compiler", "info"), lines) << name;
    return rig.events();
  }
};

TEST_F(RebellionsLogReference, HealthyRuns) {
  EXPECT_TRUE(read_sample("log_search_num_threads.txt", 14).empty());
  EXPECT_TRUE(read_sample("log_compile_ok_0.10.1.txt", 10).empty());
  EXPECT_TRUE(read_sample("log_compile_llm_0.10.1.txt", 22).empty());
}

TEST_F(RebellionsLogReference, Failures) {
  auto events = read_sample("log_compile_failed_0.10.3.txt", 3);
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].kind, EventKind::kCompileFailure);

  events = read_sample("log_debug_level_refused.txt", 0);
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].details["variable"], "RBLN_DEBUG_LEVEL");
  EXPECT_EQ(events[0].details["value"], "1");

  events = read_sample("log_runtime_out_of_memory.txt", 0);
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].kind, EventKind::kOutOfMemory);
  EXPECT_EQ(events[0].code, "-16");
  EXPECT_EQ(events[0].code_name, "SYS_EBUSY");
}

TEST_F(RebellionsLogReference, Dump) {
  const std::string listing = sample("rebellions", "ddb_listing.txt");
  std::map<std::string, std::string> files;
  for (const std::string_view name : split_words(listing)) files.emplace(name, "");
  EXPECT_EQ(files.size(), 4);
  testing::FakeDump dump("/dump", files);
  Artifact artifact;
  registration().artifacts.describe(dump, artifact);
  EXPECT_EQ(artifact.summary, "2 graphs, error log, progress file");
}

TEST_F(RebellionsLogReference, OtherVendorsGiveNothing) {
  for (const char* vendor : {"ascend", "gaudi", "rockchip", "vivante"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(sample_path(vendor, ""))) {
      if (!file.is_regular_file()) continue;
      testing::LogRig rig(registration());
      rig.feed(testing::read_file(file.path()));
      EXPECT_TRUE(rig.events().empty()) << file.path();
      EXPECT_EQ(rig.lines(), 0) << file.path();
    }
  }
}

}  // namespace
}  // namespace npud::rebellions

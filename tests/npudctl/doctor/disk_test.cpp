#include "npudctl/doctor/checks.h"
#include "tests/npudctl/doctor/doctor_rig.h"

namespace npud::testing {
namespace {

constexpr double kGib = 1024.0 * 1024 * 1024;

ShownArtifact artifact_of(const std::string& kind, const std::string& path, double gib) {
  return {{.vendor = "ascend", .kind = kind, .bytes = static_cast<uint64_t>(gib * kGib), .path = path}};
}

std::vector<doctor::Finding> judge_disk(double free_gib, const std::vector<ShownArtifact>& artifacts) {
  doctor::Findings findings;
  doctor::check_disks({.disks = {{free_gib * kGib, 100 * kGib, artifacts}}}, findings);
  return findings.sorted();
}

TEST(DoctorDisk, JudgesDumpsByTheSpaceThatIsLeft) {
  const ShownArtifact dump = artifact_of("kernel_meta", "/m/kernel_meta", 2);
  EXPECT_TRUE(judge_disk(9, {dump}).empty());
  EXPECT_EQ(judge_disk(8, {dump}).at(0).severity, doctor::Severity::kWarning);
  EXPECT_EQ(judge_disk(4, {dump}).at(0).severity, doctor::Severity::kError);
  EXPECT_TRUE(judge_disk(0, {artifact_of("logs", "/l", 0.01)}).empty());
}

TEST(DoctorDisk, CountsADumpInsideALogFolderOnce) {
  const ShownArtifact logs = artifact_of("logs", "/l", 6);
  EXPECT_TRUE(judge_disk(90, {logs, artifact_of("kernel_meta", "/l/kernel_meta", 5)}).empty());
  EXPECT_EQ(judge_disk(90, {logs, artifact_of("kernel_meta", "/l2/kernel_meta", 5)}).size(), 1U);
}

TEST(DoctorDisk, OffersToRemoveOnlyAWholeDumpAndQuotesItsPath) {
  EXPECT_EQ(judge_disk(90, {artifact_of("kernel_meta", "/it's $(x)/kernel_meta", 11)}).at(0).fix,
            R"(rm -rI -- '/it'\''s $(x)/kernel_meta')");
  EXPECT_THAT(judge_disk(90, {artifact_of("logs", "/home/demo", 11)}).at(0).fix,
              ::testing::StartsWith("du "));
}

}  // namespace
}  // namespace npud::testing

#include "tests/npudctl/bundle/bundle_rig.h"

namespace npud::testing {
namespace {

// Changes the members of a good bundle, and packs them again with tar.
class RepackedBundle : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(run({{"tar", "-xzf", good, "-C", folder.path()}}).status, 0); }

  Outcome replay_repacked(const std::vector<std::string>& flags = {}) const {
    Launch tar{{"tar", "-cPf", file, "-I", "gzip -1", "-C", folder.path()}};
    tar.arguments.insert(tar.arguments.end(), flags.begin(), flags.end());
    tar.arguments.emplace_back("npud-bundle");
    EXPECT_EQ(run(tar).status, 0);
    return replay_once(file);
  }

  void expect_refusal(const Outcome& outcome, const std::string& cause) const {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr(file), HasSubstr(cause)));
  }

  const std::string good = source_path("tests/npudctl/bundle/format-1.tar.gz");
  TempFolder folder;
  std::string file = folder / "repacked.tar.gz";
  std::string top = folder / "npud-bundle/";
};

TEST_F(RepackedBundle, OpensInEachOfTarsFormats) {
  write_file(top + "说明.txt", "");
  for (const char* format : {"--format=gnu", "--format=pax", "--format=ustar"})
    EXPECT_EQ(Scrape{replay_repacked({format}).out}[kRknpuPresent], 1) << format;
}

TEST_F(RepackedBundle, GivesALoadByTheRecordedClock) {
  json recording = json::parse(read_file(top + "recording.json"));
  for (const int64_t poll : {0, 1}) {
    for (json& call : recording["polls"][poll]["accel"]) {
      call["at_ns"] = poll * 2'000'000'000;
      if (call.value("subject", "").ends_with("/npu_busy_time_us"))
        call["text"] = std::to_string(1000 + (poll * 500'000));
    }
  }
  write_file(top + "recording.json", recording.dump());
  EXPECT_EQ(Scrape{replay_repacked().out}[R"(npu_utilization_ratio{device="accel8",quality="measured"})"],
            0.25);
}

TEST_F(RepackedBundle, IsRefusedWhenCutOrOfAnotherKind) {
  expect_refusal(replay_once(file), "No such file");
  const std::string whole = read_file(good);
  for (const size_t size : {size_t{40}, whole.size() / 2, whole.size() - 1}) {
    write_file(file, whole.substr(0, size));
    expect_refusal(replay_once(file), "cut short");
  }
  write_file(file, "plain text");
  expect_refusal(replay_once(file), "not a .tar.gz");
  std::filesystem::remove(top + "recording.json");
  expect_refusal(replay_repacked(), "it has no recording.json");
}

TEST_F(RepackedBundle, IsRefusedWhenItsChecksumIsWrongOrItIsNoTar) {
  std::string bytes = read_file(good);
  bytes[bytes.size() - 6] ^= 1;
  write_file(file, bytes);
  expect_refusal(replay_once(file), "its data is corrupt");
  write_file(file, run({{"gzip", "-c", top + "recording.json"}}).out);
  expect_refusal(replay_once(file), "the archive is damaged");
  expect_refusal(replay_repacked({"--blocking-factor=8192"}), "over 1 MiB that belongs to no member");
}

TEST_F(RepackedBundle, IsRefusedWhenItExpands) {
  std::filesystem::resize_file(top + "logs.txt", 257U << 20U);
  expect_refusal(replay_repacked(), "limit of 256 MiB");
  write_file(top + "logs.txt", "");
  std::filesystem::resize_file(top + "recording.json", 33U << 20U);
  expect_refusal(replay_repacked(), "larger than 32 MiB");
  write_file(top + "recording.json", std::string(100'000, '['));
  expect_refusal(replay_repacked(), "nested deeper");
}

TEST_F(RepackedBundle, IsRefusedWithALinkOrANameThatLeadsOut) {
  expect_refusal(replay_repacked({"--transform=s,npud-bundle/logs,../logs,"}), "leads out");
  expect_refusal(replay_repacked({"--transform=s,^," + folder / ","}), "leads out");
  std::filesystem::rename(top + "recording.json", folder / "outside.json");
  std::filesystem::create_symlink(folder / "outside.json", top + "recording.json");
  expect_refusal(replay_repacked(), "no links");
  std::filesystem::remove(top + "recording.json");
  std::filesystem::create_hard_link(top + "manifest.json", top + "recording.json");
  expect_refusal(replay_repacked(), "no links");
}

TEST_F(RepackedBundle, IsRefusedWhenMalformedOrNewer) {
  json recording = json::parse(read_file(top + "recording.json"));
  recording["polls"][0]["rockchip"][0]["call"] = "write";
  write_file(top + "recording.json", recording.dump());
  expect_refusal(replay_repacked(), "unknown word \"write\"");
  write_file(top + "manifest.json", R"({"format": 2})");
  expect_refusal(replay_repacked(), "format version 2 is newer");
}

}  // namespace
}  // namespace npud::testing

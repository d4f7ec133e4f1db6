#include "engine/artifacts/artifact_scanner.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/support/files.h"

namespace npud {
namespace {

// A vendor whose hangs get a note of how many dumps were offered.
class RelatingEvents : public ::testing::Test {
 protected:
  RelatingEvents() {
    config.collectors["any"];
    config.artifacts.paths = {folder.path()};
  }

  void add(EventKind kind, uint32_t owner = 0, int pid = 0) {
    history.events.add(
        {.timestamp_seconds = unix_seconds_now(), .vendor = "any", .kind = kind, .pid = pid, .owner = owner});
  }

  std::optional<RelatedFiles> relate(const Event& event, size_t dumps) {
    if (event.kind != EventKind::kHang) return std::nullopt;
    offered[event.id] = dumps;
    return RelatedFiles{.note = "none"};
  }

  testing::TempFolder folder;
  std::map<int64_t, size_t> offered;
  Registry registry{
      {.name = "any",
       .artifacts = {
           .kind_of = [](std::string_view name, bool) { return std::string(name == "dump" ? name : ""); },
           .relate = [this](const Event& event,
                            const std::vector<DumpFiles*>& dumps) { return relate(event, dumps.size()); }}}};
  History history{registry, 0};  // Equal events stay apart.
  Config config;
  ArtifactScanner scanner{registry, history, folder.path()};
};

TEST_F(RelatingEvents, AllAreTriedAndThenTakeTurns) {
  for (int i = 0; i < 80; ++i) add(i < 40 ? EventKind::kHang : EventKind::kReset);
  scanner.scan(config, {});
  EXPECT_EQ(std::exchange(offered, {}).size(), 40U);
  scanner.scan(config, {});
  EXPECT_EQ(offered.size(), 32U);
  scanner.scan(config, {});
  EXPECT_EQ(offered.size(), 40U);
}

TEST_F(RelatingEvents, OnlyTheOwnersOrTheJobsDumpsAreOffered) {
  const uint32_t user = ::geteuid() == 0 ? 1234 : ::geteuid();
  testing::append_file(folder / "dump/file", "x");
  ASSERT_EQ(::chown((folder / "dump").c_str(), user, ::getegid()), 0);
  ProcessScan processes;
  processes.processes.push_back({.pid = 77, .uid = user});
  add(EventKind::kHang, user);
  add(EventKind::kHang, 0, 77);
  add(EventKind::kHang, 0, 78);
  add(EventKind::kHang, user + 1, 77);
  scanner.scan(config, processes);
  EXPECT_EQ(offered, (std::map<int64_t, size_t>{{1, 1}, {2, 1}, {3, 0}, {4, 0}}));
}

}  // namespace
}  // namespace npud

#include "engine/logs/follow/path_scope.h"

#include <gtest/gtest.h>

#include <filesystem>

#include "tests/support/process.h"

namespace npud {
namespace {

constexpr uid_t kUser = 4001;
constexpr uid_t kVictim = 4002;

class Trust : public ::testing::Test {
 protected:
  void SetUp() override {
    if (::geteuid() != 0) GTEST_SKIP() << "making other users' files takes root";
    file("home/own.log", kUser);
    file("victim/secret.log", kVictim);
    give("home", kUser);
  }

  void give(const std::string& name, uid_t owner) const {
    ASSERT_EQ(::lchown((root / name).c_str(), owner, owner), 0);
  }
  void file(const std::string& name, uid_t owner) const {
    testing::write_file(root / name, "text");
    give(name, owner);
  }
  void link(const std::string& name, const std::string& target, uid_t owner) const {
    std::filesystem::create_symlink(target, root / name);
    give(name, owner);
  }
  bool opens(const std::string& path, std::optional<uint32_t> user) const {
    return static_cast<bool>(PathScope{PathScope::below(root.path()).root, user}.open_file(path));
  }

  testing::TempFolder root;
};

TEST_F(Trust, AJobsPathLeadsOnlyToItsUsersOwnFiles) {
  link("home/to-own.log", "own.log", kUser);
  link("home/to-secret.log", "../victim/secret.log", kUser);
  link("home/to-folder", "/victim", kUser);
  std::filesystem::create_hard_link(root / "victim/secret.log", root / "home/hard.log");
  EXPECT_TRUE(opens("/home/own.log", kUser));
  EXPECT_TRUE(opens("/home/to-own.log", kUser));
  for (const char* path :
       {"/victim/secret.log", "/home/to-secret.log", "/home/to-folder/secret.log", "/home/hard.log"}) {
    EXPECT_FALSE(opens(path, kUser)) << path;
  }
}

TEST_F(Trust, NotEvenToTheirOwnFileInAFolderThatTheyCannotEnter) {
  file("victim/left-behind.log", kUser);
  EXPECT_TRUE(opens("/victim/left-behind.log", kUser));
  ::chmod((root / "victim").c_str(), 0700);
  EXPECT_FALSE(opens("/victim/left-behind.log", kUser));
  EXPECT_FALSE(Folder::open({PathScope::below(root.path()).root, kUser}, "/victim"));
}

TEST_F(Trust, InASharedFolderALinkNeverLeadsToAnotherOwnersFile) {
  link("home/to-own.log", "own.log", kUser);
  link("home/to-secret.log", "/victim/secret.log", kUser);
  link("home/to-folder", "/victim", kUser);
  link("admins.log", "/victim/secret.log", 0);
  EXPECT_TRUE(opens("/home/to-own.log", {}));
  EXPECT_TRUE(opens("/admins.log", {}));
  EXPECT_FALSE(opens("/home/to-secret.log", {}));
  EXPECT_FALSE(opens("/home/to-folder/secret.log", {}));
}

TEST_F(Trust, NothingLeadsOutOfTheRoot) {
  const testing::TempFolder outside;
  testing::write_file(outside / "file", "text");
  link("out", outside / "file", 0);
  link("loop", "loop", 0);
  EXPECT_FALSE(opens("/out", {}));
  EXPECT_FALSE(opens("/../../.." + outside / "file", {}));
  EXPECT_FALSE(opens("/loop", {}));
}

TEST_F(Trust, OnlyRegularFilesAreOpened) {
  ASSERT_EQ(::mkfifo((root / "home/fifo.log").c_str(), 0644), 0);
  give("home/fifo.log", kUser);
  EXPECT_FALSE(opens("/home/fifo.log", kUser));
  for (const char* path : {"/dev/zero", "/proc/self/environ"}) {
    EXPECT_EQ(PathScope::below("/").open_file(path).error().message,
              path + std::string(": not a regular file"));
  }
}

}  // namespace
}  // namespace npud

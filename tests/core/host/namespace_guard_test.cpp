#include "core/host/namespace_guard.h"

#include <gmock/gmock.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <thread>

#include "core/host/tool.h"
#include "core/host/tool_root.h"
#include "tests/support/collector_rig.h"

namespace npud {
namespace {

ToolStanding on_the_host() {
  return {.mount_namespace = "mnt:[4026531900]",  // Not a number that proves anything by itself.
          .pid_namespace = "pid:[4026531836]",
          .user_namespace = "user:[4026531837]",
          .mounts = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n23 22 0:5 / /dev rw - devtmpfs udev rw",
          .mounts_of_pid_1 = "23 22 0:5 / /dev rw - devtmpfs udev rw\n22 1 8:1 / / rw - ext4 /dev/sda1 rw"};
}

// It is its own pid 1, so the two tables agree.
ToolStanding in_a_container() {
  const std::string mounts = "622 540 0:61 / / rw - overlay overlay rw";
  return {"mnt:[4026532611]", "pid:[4026532614]", "user:[4026531837]", mounts, mounts};
}

TEST(NamespaceGuard, TheHostsMountsAreEnoughForAnyUser) {
  EXPECT_EQ(why_taken_for_a_container(on_the_host()), "");
}

TEST(NamespaceGuard, ACopyOfTheMountsIsNot) {
  ToolStanding standing = on_the_host();
  standing.mounts = "220 180 8:1 / / rw - ext4 /dev/sda1 rw\n230 220 0:5 / /dev rw - devtmpfs udev rw";
  EXPECT_EQ(why_taken_for_a_container(standing), "its mounts are not those of pid 1");
}

TEST(NamespaceGuard, UnderHidepidOnlyTheFirstNamespacesNumberWillDo) {
  ToolStanding standing = on_the_host();
  standing.mounts_of_pid_1 = "";
  EXPECT_EQ(why_taken_for_a_container(standing), "pid 1 is hidden from it");
  for (const char* first : {"mnt:[4026531832]", "mnt:[4026531840]", "mnt:[4026531841]"}) {
    standing.mount_namespace = first;
    EXPECT_EQ(why_taken_for_a_container(standing), "");
  }
}

TEST(NamespaceGuard, AContainersOwnPid1ProvesNothing) {
  EXPECT_EQ(why_taken_for_a_container(in_a_container()), "it is in a container that is not privileged");
  EXPECT_EQ(why_taken_for_a_container({}), "/proc does not show its namespaces");
}

TEST(NamespaceGuard, APrivilegedContainerNeedsTheFirstUserNamespaceAndAWritableCgroup) {
  ToolStanding standing = in_a_container();
  standing.gets_all_capabilities = true;
  EXPECT_EQ(why_taken_for_a_container(standing), "");
  standing.memory_cgroup_is_read_only = true;
  EXPECT_THAT(why_taken_for_a_container(standing), ::testing::HasSubstr("read-only"));
  standing.memory_cgroup_is_read_only = false;
  standing.user_namespace = "user:[4026532609]";
  EXPECT_THAT(why_taken_for_a_container(standing), ::testing::HasSubstr("user namespace"));
}

// Each test runs on a thread with a mount namespace and a /dev of its own, and short of one capability.
class GuardedTool : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const std::string& path : {tree / "bin/smi", elsewhere / "smi"}) {
      testing::write_file(path, "#!/bin/sh\necho ran\n");
      std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    }
  }

  static void in_a_sandbox(const std::function<void()>& test) {
    std::thread([&] {
      if (::unshare(CLONE_NEWNS) != 0 || ::mount("", "/", "", MS_REC | MS_PRIVATE, nullptr) != 0 ||
          ::mount("tmpfs", "/dev", "tmpfs", 0, nullptr) != 0 || ::prctl(PR_CAPBSET_DROP, CAP_SYS_BOOT) != 0) {
        GTEST_SKIP() << "needs root";
      }
      test();
    }).join();
  }

  // The tool's output, or the error's message.
  std::string query(const std::string& root, const std::string& usual_path, const std::string& option = "") {
    Deadline deadline;
    LinuxHost host(root, deadline);
    Options options;
    if (!option.empty()) options.values["tool"] = option;
    std::string output;
    deadline.start(std::chrono::seconds(60));
    const MaybeError error =
        Tool({usual_path}, {}, nodes).query({host, options, {}, {}, {}}, {}, [&](std::string_view text) {
          output = text;
          return true;
        });
    deadline.finish();
    return error ? error->message : output;
  }

  static auto is_refused() { return ::testing::HasSubstr("outside the host's mount namespace"); }

  testing::TempFolder tree;
  testing::TempFolder elsewhere;
  std::string nodes = "chip*";
};

TEST_F(GuardedTool, TheHostsOwnIsRefusedEvenBeforeItsNodesAppear) {
  in_a_sandbox([&] {
    EXPECT_THAT(query("/", elsewhere / "smi"), is_refused());
    nodes = "";
    EXPECT_EQ(query("/", elsewhere / "smi"), "ran\n");
  });
}

TEST_F(GuardedTool, ANamedOneRunsOnlyWhereNoNodeIsInSight) {
  in_a_sandbox([&] {
    EXPECT_EQ(query("/", "/none", elsewhere / "smi"), "ran\n");
    testing::write_file("/dev/chip0", "");
    EXPECT_THAT(query("/", "/none", elsewhere / "smi"), is_refused());
    EXPECT_THAT(query(tree.path(), "/bin/smi"), is_refused());  // As a host's tree without its /dev.
  });
}

TEST_F(GuardedTool, ASimulatedTreeExemptsOnlyItsOwnPrograms) {
  testing::write_file(tree / "dev/chip0", "");
  std::filesystem::create_symlink(elsewhere / "smi", tree / "bin/link");
  in_a_sandbox([&] {
    testing::write_file("/dev/chip0", "");
    EXPECT_EQ(query(tree.path(), "/bin/smi"), "ran\n");
    EXPECT_EQ(query(tree.path(), "/none", tree / "bin/smi"), "ran\n");
    EXPECT_THAT(query(tree.path(), "/none", elsewhere / "smi"), is_refused());
    EXPECT_THAT(query(tree.path(), "/bin/link"), is_refused());
  });
}

TEST_F(GuardedTool, UnderChrootTheTreesNodesCount) {
  in_a_sandbox([&] {
    std::filesystem::create_directory(tree / "dev");
    if (::mknod((tree / "dev/chip0").c_str(), S_IFCHR, makedev(1, 3)) != 0) GTEST_SKIP() << "needs CAP_MKNOD";
    ASSERT_FALSE(set_tool_root(tree.path()));
    EXPECT_THAT(query(tree.path(), "/bin/smi"), is_refused());
    EXPECT_THAT(query(tree.path(), "/none", "/bin/smi"), is_refused());
    EXPECT_FALSE(set_tool_root("/"));
  });
}

}  // namespace
}  // namespace npud

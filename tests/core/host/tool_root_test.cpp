#include "core/host/tool_root.h"

#include <gmock/gmock.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <thread>

#include "core/base/text.h"
#include "core/host/linux_host.h"
#include "core/host/tool.h"
#include "tests/support/process.h"

namespace npud {
namespace {

// Whether it could be done.
bool hold_the_right_to_chroot(bool held) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  ::syscall(SYS_capget, &header, sets.data());
  sets[0].effective &= ~CAP_TO_MASK(CAP_SYS_CHROOT);
  if (held) sets[0].effective |= CAP_TO_MASK(CAP_SYS_CHROOT);
  return ::syscall(SYS_capset, &header, sets.data()) == 0;
}

class TreeWithLinks : public ::testing::Test {
 protected:
  std::string place_for(const std::string& path) {
    std::filesystem::create_directories(std::filesystem::path(root.path() + path).parent_path());
    return root.path() + path;
  }
  void link(const std::string& path, const std::string& target) {
    std::filesystem::create_symlink(target, place_for(path));
  }

  testing::TempFolder root;
};

TEST_F(TreeWithLinks, NoLinkLeadsOut) {
  testing::write_file(root / "etc/passwd", "");
  link("/absolute", "/etc");
  link("/a/upwards", "../../../../etc/./passwd");
  link("/a/b/twice", "/absolute/../a/upwards");
  for (const char* path : {"/absolute/passwd", "/a/upwards", "/a/b/twice", "/../etc//passwd"}) {
    EXPECT_EQ(resolve_inside(root.path(), path).value_or("an error"), root / "etc/passwd") << path;
  }
}

TEST_F(TreeWithLinks, BrokenLinksAreErrors) {
  link("/loop", "/loop");
  link("/only-outside", "/bin/sh");
  EXPECT_EQ(resolve_inside(root.path(), "/loop").error().code, ELOOP);
  EXPECT_EQ(resolve_inside(root.path(), "/only-outside").error().code, ENOENT);
}

// A host whose tool is a script behind two absolute links. Its interpreter is a dynamically linked
// program that exists only there, and whose libraries only the tool's library path leads to.
class ToolInsideRoot : public TreeWithLinks {
 protected:
  void SetUp() override {
    if (!hold_the_right_to_chroot(true)) GTEST_SKIP() << "needs CAP_SYS_CHROOT";
    std::filesystem::copy_file("/bin/sh", place_for("/vendor/bin/interpreter"));
    const std::string needed = testing::run({{"/usr/bin/ldd", "/bin/sh"}}).out;
    for (const std::string_view line : split_lines(needed)) {
      const auto words = split_words(line);
      if (words.size() == 4)
        std::filesystem::copy_file(words[2], place_for("/vendor/lib/" + std::string(words[0])));
      if (words[0].starts_with('/')) std::filesystem::copy_file(words[0], place_for(std::string(words[0])));
    }
    testing::write_file(root / "etc/vendor.conf", "the host's\n");
    testing::write_file(
        root / "vendor/1.0/smi",
        "#!/vendor/bin/interpreter\nread -r text <etc/vendor.conf && echo \"$0 $1: $text\"\n");
    std::filesystem::permissions(root / "vendor/1.0/smi", std::filesystem::perms::owner_all);
    link("/vendor/latest", "/vendor/1.0");
    link("/usr/bin/smi", "/vendor/latest/smi");
  }

  void TearDown() override {
    hold_the_right_to_chroot(true);
    EXPECT_FALSE(set_tool_root("/"));
  }

  // The tool's output, or the error's message.
  std::string query(const std::string& usual_path = "/usr/bin/smi",
                    const std::string& library_path = "/vendor/lib") {
    Deadline deadline;
    LinuxHost host(root.path(), deadline);
    Tool tool({usual_path}, {"LD_LIBRARY_PATH=" + library_path});
    std::string output;
    deadline.start(std::chrono::seconds(60));
    const MaybeError error = tool.query({host, options, {}, {}, {}}, {"info"}, [&](std::string_view text) {
      output = text;
      return true;
    });
    deadline.finish();
    return error ? error->message : output;
  }

  Options options;
};

TEST_F(ToolInsideRoot, FindsItsLinksInterpreterLibrariesAndFiles) {
  ASSERT_FALSE(set_tool_root(root.path()));
  EXPECT_EQ(query(), "/usr/bin/smi info: the host's\n");
  EXPECT_THAT(query("/usr/bin/smi", "/elsewhere"),
              ::testing::HasSubstr("error while loading shared libraries"));
}

// Ascend's driver exempts a privileged container only if its tool lacks no capability.
TEST_F(ToolInsideRoot, RootKeepsEveryCapabilityThatItsContainerHas) {
  if (::geteuid() != 0) GTEST_SKIP() << "needs root";
  testing::write_file(
      root / "vendor/1.0/smi",
      "#!/vendor/bin/interpreter\nwhile read -r line; do echo \"$line\"; done </proc/self/status\n");
  std::filesystem::create_directory(root / "proc");
  ASSERT_FALSE(set_tool_root(root.path()));
  std::thread([&] {
    if (::unshare(CLONE_NEWNS) != 0 || ::mount("", "/", "", MS_REC | MS_PRIVATE, nullptr) != 0 ||
        ::mount("proc", (root / "proc").c_str(), "proc", 0, nullptr) != 0) {
      GTEST_SKIP() << "needs CAP_SYS_ADMIN";
    }
    const std::string own = testing::read_file("/proc/self/status");
    const std::string all(after(own, "CapBnd:\t").value().substr(0, 16));
    EXPECT_THAT(query(), ::testing::HasSubstr("CapEff:\t" + all));
  }).join();
}

TEST_F(ToolInsideRoot, TheOptionNamesAPathInside) {
  ASSERT_FALSE(set_tool_root(root.path()));
  options.values["tool"] = std::string("/vendor/latest/smi");
  EXPECT_EQ(query(), "/vendor/latest/smi info: the host's\n");
  options.values["tool"] = std::string("/bin/sh");
  EXPECT_EQ(query(), "cannot run /bin/sh inside " + root.path() + ": No such file or directory");
}

TEST_F(ToolInsideRoot, FilesAreReadThroughTheSameLinks) {
  ASSERT_FALSE(set_tool_root(root.path()));
  Deadline none;
  LinuxHost host(root.path(), none);
  EXPECT_THAT(host.list("/vendor/latest").value_or({}), ::testing::ElementsAre("smi"));
  EXPECT_THAT(host.read("/usr/bin/smi").value_or(""), ::testing::StartsWith("#!/vendor"));
}

TEST_F(ToolInsideRoot, WithoutTheFlagTheErrorSuggestsIt) {
  EXPECT_EQ(
      query("/vendor/1.0/smi"),
      "cannot run /vendor/1.0/smi: its loader or interpreter is missing; --tools.chroot runs it inside " +
          root.path());
}

TEST_F(ToolInsideRoot, AMissingRightIsNamedAndNothingRunsOutside) {
  ASSERT_FALSE(set_tool_root(root.path()));
  ASSERT_TRUE(hold_the_right_to_chroot(false));
  EXPECT_EQ(query(), "cannot run /usr/bin/smi inside " + root.path() + ": chroot: Operation not permitted");
  EXPECT_THAT(set_tool_root(root.path()).value_or(Error{}).message, ::testing::HasSubstr("CAP_SYS_CHROOT"));
}

}  // namespace
}  // namespace npud

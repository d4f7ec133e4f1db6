#include "core/host/kept_attributes.h"

#include <filesystem>

#include "core/host/attributes.h"
#include "tests/core/host/host_fixture.h"
#include "tests/support/process.h"

namespace npud {
namespace {

constexpr const char* kSensor = "/sys/class/card/temp";
constexpr const char* kFirstCardsSensor = "/sys/devices/first/temp";

class KeptAttributesTest : public HostTest {
 protected:
  KeptAttributesTest() {
    tree.value(kFirstCardsSensor, 1);
    tree.value("/sys/devices/second/temp", 2);
    tree.link("/sys/class/card", "/sys/devices/first");
  }

  Result<std::string> poll(const std::string& path = kSensor) {
    const KeptAttributes::Poll scope(attributes);
    return host().read(path);
  }

  bool is_open(const std::string& path) const {
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
      std::error_code closed_meanwhile;
      if (read_symlink(entry.path(), closed_meanwhile).string().starts_with(root.path() + path)) return true;
    }
    return false;
  }

  bool becomes_kept() {
    return testing::eventually([&] { return poll() && is_open(kFirstCardsSensor); });
  }

  KeptAttributes attributes;
};

TEST_F(KeptAttributesTest, EachPollReadsTheValueAnew) {
  ASSERT_TRUE(becomes_kept());
  for (const std::string& value : {std::string("12345\n"), std::string("7\n"), std::string(9000, 'x')}) {
    testing::write_file(root.path() + kFirstCardsSensor, value);
    EXPECT_EQ(*poll(), value);
  }
}

TEST_F(KeptAttributesTest, AReplacedFileIsNoticedEachTime) {
  ASSERT_TRUE(becomes_kept());
  for (int value = 3; value < 7; ++value) {
    tree.value(kFirstCardsSensor, value);
    EXPECT_EQ(*poll(), std::to_string(value) + "\n");
  }
}

TEST_F(KeptAttributesTest, ANameThatPassesToAnotherDeviceIsNoticed) {
  ASSERT_TRUE(becomes_kept());
  tree.link("/sys/class/card", "/sys/devices/second");
  EXPECT_EQ(*poll(), "2\n");
  EXPECT_FALSE(is_open(kFirstCardsSensor));
}

TEST_F(KeptAttributesTest, ADeviceMayGoAndReturn) {
  ASSERT_TRUE(becomes_kept());
  tree.remove("/sys/devices/first");
  EXPECT_TRUE(poll().failed_with(ErrorKind::kNotFound));
  EXPECT_FALSE(is_open(kFirstCardsSensor));
  tree.value(kFirstCardsSensor, 5);
  EXPECT_EQ(*poll(), "5\n");
}

TEST_F(KeptAttributesTest, TheDeadlineStillInterrupts) {
  ASSERT_TRUE(becomes_kept());
  tree.fifo(kFirstCardsSensor);
  deadline.start(std::chrono::milliseconds(100));
  EXPECT_TRUE(poll().failed_with(ErrorKind::kTimeout));
  deadline.finish();
}

TEST_F(KeptAttributesTest, AFileThatIsNoLongerReadIsClosed) {
  ASSERT_TRUE(becomes_kept());
  for (int i = 0; i < 6; ++i) EXPECT_TRUE(poll("/sys/devices/second/temp"));
  EXPECT_FALSE(is_open(kFirstCardsSensor));
}

TEST_F(KeptAttributesTest, DebugfsProcfsAndLinksAreNeverKept) {
  for (const char* path : {"/sys/kernel/debug/npu/load", "/proc/npu/load", "/elsewhere"}) tree.value(path, 1);
  tree.link("/sys/devices/first/link", "/elsewhere");
  const auto poll_all = [&] {
    const KeptAttributes::Poll scope(attributes);
    for (const char* path : {"/sys/kernel/debug/npu/load", "/proc/npu/load", "/sys/class/card/link", kSensor})
      EXPECT_EQ(read_integer(host(), path), 1);
    return is_open(kFirstCardsSensor);
  };
  ASSERT_TRUE(testing::eventually(poll_all));
  const auto a_second_later = Clock::now() + std::chrono::seconds(1);  // The other folders have settled too.
  ASSERT_TRUE(testing::eventually([&] { return Clock::now() > a_second_later && poll_all(); }));
  for (const char* path : {"/sys/kernel", "/proc", "/elsewhere"}) EXPECT_FALSE(is_open(path)) << path;
}

}  // namespace
}  // namespace npud

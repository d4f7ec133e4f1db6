#include "tests/npudctl/top/pane.h"

#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "core/base/text.h"

namespace npud::testing {
namespace {

constexpr const char* kShellScript = R"(cd "$0"; trap : INT QUIT
stty -g >modes-before; echo "the shell's text"
sh -c 'echo $$ >pid; exec env "$@"' sh "$@"; status=$?
stty -g >modes-after; echo "exit status $status."; exec cat)";

}  // namespace

Pane::Pane(const std::vector<std::string>& words, const std::vector<std::string>& environment)
    : server_({{"tmux", "-D", "-S", folder_ / "tmux", "-f", "/dev/null"}, {"LC_ALL=C.UTF-8"}}) {
  EXPECT_TRUE(eventually([&] {
    return run({{"tmux", "-NS", folder_ / "tmux", "start-server"}}).status == 0;
  })) << server_.err();
  std::vector<std::string> command{"new-session", "-d", "-x80",       "-y24",
                                   "sh",          "-c", kShellScript, folder_.path()};
  // ncurses loses a little memory once: in its search for terminfo, and when that fails.
  write_file(folder_ / "known-leaks", "leak:_nc_first_db\nleak:new_prescr\n");
  command.push_back("LSAN_OPTIONS=print_suppressions=0:suppressions=" + folder_ / "known-leaks");
  command.insert(command.end(), environment.begin(), environment.end());
  command.push_back(build_path("bin/npudctl"));
  command.insert(command.end(), words.begin(), words.end());
  tmux(command);
}

std::string Pane::tmux(std::vector<std::string> words) const {
  words.insert(words.begin(), {"tmux", "-uNS", folder_ / "tmux"});
  const Outcome outcome = run({words});
  if (outcome.status != 0) throw std::runtime_error("tmux failed: " + outcome.err);
  return outcome.out;
}

void Pane::press(std::vector<std::string> keys) const {
  keys.insert(keys.begin(), "send-keys");
  tmux(keys);
}

void Pane::resize(int columns, int rows) const {
  tmux({"resize-window", "-x", std::to_string(columns), "-y", std::to_string(rows)});
}

pid_t Pane::pid() const {
  return std::stoi(read_file(folder_ / "pid"));
}

void Pane::signal(int number) const {
  ::kill(pid(), number);
}

bool Pane::running() const {
  std::error_code gone;
  return std::filesystem::exists("/proc/" + std::to_string(pid()) + "/exe", gone);
}

void Pane::close() const {
  tmux({"kill-session"});
}

std::string Pane::text() const {
  return tmux({"capture-pane", "-p"});
}

std::string Pane::text_with_colours() const {
  return tmux({"capture-pane", "-pe"});
}

::testing::AssertionResult Pane::comes_to(const std::function<bool(const std::string&)>& condition) const {
  if (eventually([&] { return condition(text()); })) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "the screen stays at:\n" << text();
}

::testing::AssertionResult Pane::shows(const std::string& pattern) const {
  return comes_to(::testing::Matches(::testing::ContainsRegex(pattern)));
}

void Pane::expect_restored(int exit_status) const {
  ASSERT_TRUE(shows("exit status [0-9]+\\."));
  EXPECT_THAT(text(), ::testing::HasSubstr("exit status " + std::to_string(exit_status) + "."));
  EXPECT_THAT(text(), ::testing::StartsWith("the shell's text\n"));
  EXPECT_EQ(read_file(folder_ / "modes-after"), read_file(folder_ / "modes-before"));
  EXPECT_EQ(tmux({"display-message", "-p", "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}"}),
            "0 1 0\n");
}

}  // namespace npud::testing

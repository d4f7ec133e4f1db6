#include "tests/support/process.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/base/time.h"

namespace npud::testing {
namespace {

[[noreturn]] void become(const Launch& launch, const TempFolder& folder) {
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  ::dup2(::open((folder / "out").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
  ::dup2(::open((folder / "err").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
  for (const char* inherited : {"NPUD_SOCKET", "NOTIFY_SOCKET", "NO_COLOR"}) ::unsetenv(inherited);
  for (const std::string& setting : launch.environment) ::putenv(const_cast<char*>(setting.c_str()));
  std::vector<char*> arguments;
  arguments.reserve(launch.arguments.size() + 1);
  for (const std::string& argument : launch.arguments)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  // Opened first, since the checkout may be out of the other user's reach.
  const int program = launch.user ? ::open(arguments[0], O_RDONLY | O_CLOEXEC) : -1;
  if (launch.user &&
      (::setgroups(0, nullptr) != 0 || ::setgid(*launch.user) != 0 || ::setuid(*launch.user) != 0)) {
    ::_exit(126);
  }
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Only if need be: a script, such as a cross build's wrapper, cannot run from a descriptor that closes.
  if (program >= 0 && ::access(arguments[0], X_OK) != 0) ::fexecve(program, arguments.data(), environ);
  ::execvp(arguments[0], arguments.data());
  std::perror(arguments[0]);
  ::_exit(127);
}

}  // namespace

Process::Process(const Launch& launch) {
  write_file(folder_ / "out", "");
  write_file(folder_ / "err", "");
  pid_ = ::fork();
  if (pid_ < 0) throw std::runtime_error("fork failed");
  if (pid_ == 0) become(launch, folder_);
}

Process::~Process() {
  if (!running()) return;
  signal(SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

void Process::signal(int number) const {
  if (!status_) ::kill(pid_, number);
}

bool Process::running() {
  int raw = 0;
  if (!status_ && ::waitpid(pid_, &raw, WNOHANG) == pid_) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return !status_;
}

int Process::wait() {
  EXPECT_TRUE(eventually([&] { return !running(); })) << "the program did not end:\n" << err();
  return status_.value_or(-1);
}

Outcome run(const Launch& launch) {
  Process process(launch);
  const int status = process.wait();
  return {status, process.out(), process.err()};
}

bool eventually(const std::function<bool()>& condition) {
  const TimePoint give_up = Clock::now() + std::chrono::seconds(45);
  while (!condition()) {
    if (Clock::now() > give_up) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace npud::testing

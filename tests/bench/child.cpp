#include "tests/bench/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

namespace npud::bench {
namespace {

constexpr Duration kPatience = std::chrono::minutes(2);

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
}

}  // namespace

Child::Child(const std::vector<std::string>& arguments, std::string output,
             const std::function<void()>& prepare)
    : name_(base_name(arguments.at(0))), output_(std::move(output)) {
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) words.push_back(const_cast<char*>(argument.c_str()));
  words.push_back(nullptr);
  const std::string out_path = output_.empty() ? "/dev/null" : output_ + ".out";
  const std::string err_path = output_.empty() ? "/dev/null" : output_ + ".err";
  write_file(out_path, "");
  write_file(err_path, "");

  pid_ = ::fork();
  require(pid_ >= 0, "cannot start " + name_ + ": too many processes, or too little memory");
  if (pid_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  ::dup2(::open(out_path.c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  ::dup2(::open(err_path.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  if (prepare) prepare();
  ::execvp(words[0], words.data());
  std::perror(words[0]);
  ::_exit(127);
}

Child::~Child() {
  if (pid_ <= 0) return;
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

double Child::finish() {
  int status = -1;
  rusage usage{};
  ::wait4(std::exchange(pid_, 0), &status, 0, &usage);
  require(status == 0, name_ + " failed:\n" + err());
  return seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
}

void Child::wait_until(const std::function<bool()>& condition, const std::string& what,
                       Duration pause) const {
  const TimePoint give_up = Clock::now() + kPatience;
  while (!condition()) {
    siginfo_t end{};
    ::waitid(P_PID, pid_, &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid != 0 || Clock::now() > give_up)
      throw std::runtime_error(
          fmt::format("waited in vain for {}; {} said:\n{}", what, name_, output_.empty() ? "" : err()));
    std::this_thread::sleep_for(pause);
  }
}

std::vector<pid_t> Child::family() const {
  std::vector<pid_t> members{pid_};
  for (const auto& thread : std::filesystem::directory_iterator(proc(pid_, "task"))) {
    const std::string children = read_file(thread.path() / "children");
    for (const std::string_view pid : split_words(children, " \n"))
      members.push_back(numbered(pid, "").value());
  }
  return members;
}

double Child::total(const std::string& file, const std::string& name) const {
  double sum = 0;
  for (const pid_t pid : family()) sum += field(read_file(proc(pid, file)), name);
  return sum;
}

double Child::cpu_seconds() const {
  const std::string stat = read_file(proc(pid_, "stat"));
  constexpr size_t kChildrensPageFaults = 8;  // Counted from the field after the name.
  require(split_words(std::string_view(stat).substr(stat.rfind(')') + 1)).at(kChildrensPageFaults) == "0",
          "a child of " + name_ + " has ended, whose CPU time cannot be read precisely");
  double seconds = 0;
  for (const pid_t pid : family()) {
    clockid_t clock = 0;
    timespec time{};
    require(::clock_getcpuclockid(pid, &clock) == 0 && ::clock_gettime(clock, &time) == 0,
            "cannot read the CPU clock of " + name_);
    seconds += static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
  }
  return seconds;
}

Memory Child::memory() const {
  return {1024 * total("smaps_rollup", "\nPss:"),
          1024 * (total("status", "RssAnon:") + total("status", "RssShmem:")),
          1024 * total("status", "VmHWM:")};
}

double Child::wake_ups() const {
  double sum = 0;
  for (const pid_t pid : family()) {
    for (const auto& thread : std::filesystem::directory_iterator(proc(pid, "task")))
      sum += field(read_file(thread.path() / "status"), "\nvoluntary_ctxt_switches:");
  }
  return sum;
}

double Child::bytes_written_to_disk() const {
  return total("io", "\nwrite_bytes:");
}

}  // namespace npud::bench

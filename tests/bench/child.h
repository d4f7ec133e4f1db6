#pragma once

#include <sys/types.h>

#include <functional>

#include "tests/bench/basics.h"

namespace npud::bench {

struct Memory {
  double resident_bytes = 0;  // Pss, which counts a page that processes share once.
  double private_bytes = 0;   // RssAnon and RssShmem
  double peak_bytes = 0;      // VmHWM
};

// A program that ends with its owner, and what it has cost so far.
class Child {
 public:
  // Output goes to `output`.out and `output`.err, or nowhere. `prepare` runs in the new process.
  explicit Child(const std::vector<std::string>& arguments, std::string output = "",
                 const std::function<void()>& prepare = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Requires success. Returns the CPU seconds of all threads and children.
  double finish();
  // Requires it to keep running until then.
  void wait_until(const std::function<bool()>& condition, const std::string& what,
                  Duration pause = std::chrono::milliseconds(10)) const;
  std::string out() const { return read_file(output_ + ".out"); }
  std::string err() const { return read_file(output_ + ".err"); }
  std::string command() const { return std::string(trim(read_file(proc(pid_, "comm")))); }

  // These include its children. cpu_seconds() refuses a program with a child that has ended: the
  // kernel tells that time only in ticks.
  double cpu_seconds() const;
  Memory memory() const;
  double wake_ups() const;
  double bytes_written_to_disk() const;

 private:
  static std::string proc(pid_t pid, const std::string& file) {
    return fmt::format("/proc/{}/{}", pid, file);
  }
  std::vector<pid_t> family() const;
  double total(const std::string& file, const std::string& name) const;

  std::string name_;
  std::string output_;
  pid_t pid_ = 0;
};

}  // namespace npud::bench

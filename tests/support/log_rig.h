#pragma once

#include "engine/logs/history.h"
#include "tests/support/files.h"

namespace npud::testing {

// One vendor's log rules behind the engine's own cleaning and fault counting.
class LogRig {
 public:
  explicit LogRig(CollectorSpec spec);

  // Appends to the log of that name. Its state is stored and restored between any two lines, as a
  // restart would do.
  void feed(std::string_view text, const std::string& file_name = "job.log");
  // Whose log that is. By default the process is unknown.
  LogOrigin& origin(const std::string& file_name);
  // Lines as dmesg prints them, with or without "[ 12.345678] " or "[Wed Apr 1 ...] " in front.
  void feed_kernel(std::string_view text);

  std::vector<Event> events();
  // What the metrics would say.
  uint64_t count(EventKind kind);
  uint64_t code_count(const std::string& code);
  // An empty component or level means all.
  uint64_t lines(const std::string& component = "", const std::string& level = "");
  HealthState health(const std::string& device);

  DeviceIndex index;  // Set this before feeding.

 private:
  LogStream& file(const std::string& name);

  Registry registry_;
  History history_{registry_, 0};  // Each failure is shown by itself.
  std::map<std::string, LogStream> streams_;
  double kernel_seconds_ = 0;
};

// A dump held in memory.
class FakeDump : public DumpFiles {
 public:
  FakeDump(std::string folder, std::map<std::string, std::string> files)
      : folder_(std::move(folder)), files_(std::move(files)) {}

  void for_each(const std::function<void(const std::string&)>& visit) override {
    for (const auto& file : files_) visit(file.first);
  }
  std::optional<std::string> read(const std::string& path) override {
    return files_.contains(path) ? std::optional(files_[path]) : std::nullopt;
  }
  const std::string& folder() const override { return folder_; }

 private:
  std::string folder_;
  std::map<std::string, std::string> files_;
};

}  // namespace npud::testing

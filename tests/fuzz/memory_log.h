#pragma once

#include "engine/logs/follow/log_file.h"

namespace npud::fuzz {

// A regular file that no disk holds.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content = "");
  void append(std::string_view bytes) const;
  std::string path() const;
  FileDescriptor another_descriptor() const;

 private:
  FileDescriptor descriptor_;
};

// A log that is read by the engine's own reader as it grows.
class MemoryLog {
 public:
  MemoryLog(History& history, const std::string& name, uint64_t inode);
  void append(std::string_view bytes);
  // Goes on from its stored position, as after a restart.
  void reopen();

 private:
  History& history_;
  MemoryFile file_;
  LogFile reader_;
};

void read_kernel_records(History& history, LogStream& stream, std::string_view text);

// A History that knows one simulated device or more of each vendor.
std::unique_ptr<History> make_history();
// Ends what waits for further lines.
LogTotals final_totals(History& history);
// One line for each count.
std::string counts_text(const LogTotals& totals);

}  // namespace npud::fuzz

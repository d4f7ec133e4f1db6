#pragma once

#include <memory>

#include "core/base/file_descriptor.h"
#include "engine/logs/history.h"

struct sqlite3;  // NOLINT(readability-identifier-naming): SQLite's name

namespace npud {

// The state database; docs/events.md has its format. Used by one thread at a time.
class Database {
 public:
  static constexpr int kFormatVersion = 1;

  explicit Database(std::string folder);

  // All that is stored. A damaged file is set aside. Trouble shows in problem().
  // It waits for another program's lock for as long as `patience`.
  HistoryChanges load(Duration patience = std::chrono::seconds(8));
  // In one transaction. After kStartedAnew the file is empty, and all must be written again.
  enum class Written { kYes, kNo, kStartedAnew };
  Written write(const HistoryChanges& changes);

  // Why the last step failed.
  const MaybeError& problem() const { return problem_; }
  // Where a damaged file went, if there was one.
  const std::string& set_aside_as() const { return set_aside_as_; }

 private:
  void connect();
  void read_all(HistoryChanges& stored);
  bool set_aside();
  void execute(const char* sql);

  std::string folder_;
  std::string path_;
  FileDescriptor lock_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  bool off_limits_ = false;  // It holds what this process could not load, and must not be written over.
  MaybeError problem_;
  std::string set_aside_as_;
};

}  // namespace npud

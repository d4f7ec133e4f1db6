#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "core/base/file_descriptor.h"

namespace npud {

// Opening a sysfs attribute costs several times as much as reading it, so LinuxHost keeps open those
// that a collector reads again and again. Unlike a debugfs file, an open attribute pins no module: it
// fails to read once its device has gone.
class KeptAttributes {
 public:
  // While it lives, this thread's reads use `attributes`. Those out of use are then closed.
  class Poll {
   public:
    explicit Poll(KeptAttributes& attributes);
    Poll(const Poll&) = delete;
    Poll& operator=(const Poll&) = delete;
    ~Poll();

   private:
    KeptAttributes& attributes_;
  };

  // Null outside a poll.
  static KeptAttributes* of_this_thread();

  // Where the file's descriptor is kept; null if it is not to be. The place is emptied when the path
  // may have come to mean another file.
  FileDescriptor* place_for(const std::string& path);

 private:
  // Differs when the path leads to another folder, or a file in it was replaced.
  struct FolderStamp {
    uint64_t device = 0;
    uint64_t inode = 0;
    int64_t changed_seconds = 0;

    bool operator==(const FolderStamp&) const = default;
  };

  struct Attribute {
    FileDescriptor file;
    std::optional<FolderStamp> folder;
    uint64_t first_poll = 0;
    uint64_t last_poll = 0;
  };

  const std::optional<FolderStamp>& stamp_of(std::string_view folder);

  std::unordered_map<std::string, Attribute> attributes_;
  size_t limit_ = 0;
  uint64_t poll_ = 0;
  std::string stamped_folder_;  // The latest of this poll.
  std::optional<FolderStamp> stamp_;
};

}  // namespace npud

#pragma once

#include <sys/stat.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/file_descriptor.h"
#include "core/base/result.h"

// npud can read every file, and takes paths from people who cannot. All such paths are opened here.
namespace npud {

// How far a path may lead. It is resolved one name at a time on descriptors, so that nothing can be
// swapped between check and use, and no link leads out of `root`.
struct PathScope {
  std::shared_ptr<FileDescriptor> root;
  // If set: only through folders that this user may enter, and only to files that this user owns.
  // A link in a folder that others can write to sets it to the link's owner.
  std::optional<uint32_t> user;
  std::vector<uint32_t> groups;

  // With a closed root if the folder cannot be opened.
  static PathScope below(const std::string& folder);

  // Both refuse anything but a regular file, without opening it.
  Result<struct stat> stat_file(const std::string& path) const;
  Result<FileDescriptor> open_file(const std::string& path) const;
};

class Folder {
 public:
  static Result<Folder> open(const PathScope& scope, const std::string& path);
  // Never follows a link.
  Result<Folder> child(const std::string& name) const;

  // With the entry's own status, a link's too. Stops when `budget`, which counts entries, is spent.
  void for_each(size_t& budget,
                const std::function<void(const std::string&, const struct stat&)>& visit) const;
  // Whether an entry is a file that may be counted or read.
  bool admits(const struct stat& entry) const;
  bool is_on_network() const;

  const std::string& path() const { return path_; }
  std::string path_of(const std::string& name) const { return (path_ == "/" ? "" : path_) + "/" + name; }
  const struct stat& status() const { return status_; }
  const PathScope& scope() const { return scope_; }
  // Limited to this folder and to one owner's files.
  PathScope inside(uint32_t owner) const { return {handle_, owner}; }
  int descriptor() const { return handle_->get(); }

 private:
  static Result<Folder> adopt(FileDescriptor handle, PathScope scope, std::string path);

  std::shared_ptr<FileDescriptor> handle_;
  PathScope scope_;
  std::string path_;
  struct stat status_{};
};

// The path under /proc through which a descriptor's file can be named.
std::string path_of_descriptor(int descriptor);

}  // namespace npud

#include "engine/logs/follow/path_scope.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <climits>

#include "core/base/text.h"

namespace npud {
namespace {

constexpr int kMostLinks = 16;
constexpr size_t kDeepestPath = 64;

bool is_on(int descriptor, std::initializer_list<uint32_t> file_systems) {
  struct statfs status{};
  return ::fstatfs(descriptor, &status) == 0 &&
         std::ranges::count(file_systems, static_cast<uint32_t>(status.f_type)) > 0;
}

// These hold regular files whose reading has effects, or shows a process's memory.
bool is_kernel_interface(int descriptor) {
  return is_on(descriptor, {PROC_SUPER_MAGIC, SYSFS_MAGIC, DEBUGFS_MAGIC, TRACEFS_MAGIC, SECURITYFS_MAGIC,
                            CGROUP_SUPER_MAGIC, CGROUP2_SUPER_MAGIC});
}

bool may_enter(const PathScope& scope, const struct stat& folder) {
  if (!scope.user || *scope.user == 0 || folder.st_uid == *scope.user) return true;
  return (folder.st_mode & (std::ranges::count(scope.groups, folder.st_gid) > 0 ? S_IXGRP : S_IXOTH)) != 0;
}

bool others_can_write(const struct stat& folder) {
  return (folder.st_mode & (S_IWGRP | S_IWOTH)) != 0 || (folder.st_uid != 0 && folder.st_uid != ::geteuid());
}

Error refusal(const std::string& path, const std::string& why) {
  return {ErrorKind::kPermission, path + ": " + why};
}

struct Step {
  FileDescriptor handle;  // O_PATH, which opens nothing.
  struct stat status{};
};

Result<Step> step_to(int folder, const std::string& name, const std::string& path) {
  Step step{FileDescriptor(::openat(folder, name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC))};
  if (!step.handle || ::fstat(step.handle.get(), &step.status) != 0) return system_error(path, errno);
  return step;
}

class Resolver {
 public:
  Resolver(PathScope& scope, const std::string& path) : scope_(scope), path_(path) { push_names(path); }

  Result<Step> resolve() {
    auto root = step_to(scope_.root->get(), ".", path_);
    if (!root) return root.error();
    steps_.push_back(std::move(*root));
    while (!names_.empty()) {
      const std::string name = std::move(names_.back());
      names_.pop_back();
      if (auto error = take(name)) return *error;
    }
    return std::move(steps_.back());
  }

 private:
  void push_names(std::string_view path) {
    const auto names = split_words(path, "/");
    names_.insert(names_.end(), names.rbegin(), names.rend());
  }

  MaybeError take(const std::string& name) {
    const Step& here = steps_.back();
    if (!S_ISDIR(here.status.st_mode)) return system_error(path_, ENOTDIR);
    if (!may_enter(scope_, here.status)) return refusal(path_, "out of its user's reach");
    if (name == ".." && steps_.size() > 1) steps_.pop_back();
    if (name == "." || name == "..") return std::nullopt;
    auto next = step_to(here.handle.get(), name, path_);
    if (!next) return next.error();
    if (S_ISLNK(next->status.st_mode)) return follow(*next);
    if (steps_.size() > kDeepestPath) return system_error(path_, ENAMETOOLONG);
    steps_.push_back(std::move(*next));
    return std::nullopt;
  }

  // By its text, so that /proc's links to other roots and descriptors have no special power.
  MaybeError follow(const Step& link) {
    std::array<char, PATH_MAX> target;
    const ssize_t length = ::readlinkat(link.handle.get(), "", target.data(), target.size());
    if (length <= 0 || ++links_ > kMostLinks) return system_error(path_, ELOOP);
    if (others_can_write(steps_.back().status)) {
      const uint32_t maker = link.status.st_uid;
      const bool is_admins = maker == 0 && (scope_.user || !names_.empty());
      if (scope_.user && scope_.user != maker && !is_admins)
        return refusal(path_, "passes another user's link");
      if (!is_admins) scope_.user = maker;
    }
    if (target[0] == '/') steps_.resize(1);
    push_names({target.data(), static_cast<size_t>(length)});
    return std::nullopt;
  }

  PathScope& scope_;
  const std::string& path_;
  std::vector<std::string> names_;  // Still to go, the next one last.
  std::vector<Step> steps_;
  int links_ = 0;
};

Result<Step> find_file(PathScope scope, const std::string& path) {
  auto file = Resolver(scope, path).resolve();
  if (!file) return file;
  if (!S_ISREG(file->status.st_mode) || is_kernel_interface(file->handle.get())) {
    return refusal(path, "not a regular file");
  }
  if (scope.user && file->status.st_uid != *scope.user) return refusal(path, "another user's file");
  return file;
}

}  // namespace

std::string path_of_descriptor(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

PathScope PathScope::below(const std::string& folder) {
  return {std::make_shared<FileDescriptor>(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC))};
}

Result<struct stat> PathScope::stat_file(const std::string& path) const {
  const auto file = find_file(*this, path);
  if (!file) return file.error();
  return file->status;
}

Result<FileDescriptor> PathScope::open_file(const std::string& path) const {
  const auto file = find_file(*this, path);
  if (!file) return file.error();
  // Through the descriptor, so that it is the very file that was judged.
  FileDescriptor opened(
      ::open(path_of_descriptor(file->handle.get()).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!opened) return system_error(path, errno);
  return opened;
}

Result<Folder> Folder::open(const PathScope& scope, const std::string& path) {
  PathScope narrowed = scope;
  const auto found = Resolver(narrowed, path).resolve();
  if (!found) return found.error();
  std::string plain = path;
  while (plain.size() > 1 && plain.ends_with('/')) plain.pop_back();
  return adopt(FileDescriptor(::openat(found->handle.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
               narrowed, plain);
}

Result<Folder> Folder::child(const std::string& name) const {
  return adopt(
      FileDescriptor(::openat(descriptor(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)),
      scope_, path_of(name));
}

Result<Folder> Folder::adopt(FileDescriptor handle, PathScope scope, std::string path) {
  Folder folder;
  if (!handle || ::fstat(handle.get(), &folder.status_) != 0) return system_error(path, errno);
  if (!may_enter(scope, folder.status_) || is_kernel_interface(handle.get()))
    return refusal(path, "out of reach");
  folder.handle_ = std::make_shared<FileDescriptor>(std::move(handle));
  folder.scope_ = std::move(scope);
  folder.path_ = std::move(path);
  return folder;
}

void Folder::for_each(size_t& budget,
                      const std::function<void(const std::string&, const struct stat&)>& visit) const {
  FileDescriptor own(::openat(descriptor(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::fdopendir(own.get()), ::closedir);
  if (!stream) return;
  own.release();
  for (const dirent* entry = nullptr; budget > 0 && (entry = ::readdir(stream.get())) != nullptr;) {
    const std::string name = entry->d_name;
    if (name == "." || name == "..") continue;
    --budget;
    struct stat status{};
    if (::fstatat(descriptor(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) visit(name, status);
  }
}

bool Folder::admits(const struct stat& entry) const {
  return S_ISREG(entry.st_mode) && (!scope_.user || entry.st_uid == *scope_.user);
}

bool Folder::is_on_network() const {
  constexpr uint32_t kLustre = 0x0bd00bd0;
  constexpr uint32_t kGpfs = 0x47504653;
  constexpr uint32_t kBeegfs = 0x19830326;
  constexpr uint32_t kWeka = 0x18031977;
  return is_on(descriptor(),
               {NFS_SUPER_MAGIC, CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC, CEPH_SUPER_MAGIC, AFS_SUPER_MAGIC,
                AUTOFS_SUPER_MAGIC, FUSE_SUPER_MAGIC, kLustre, kGpfs, kBeegfs, kWeka});
}

}  // namespace npud

#include "core/host/kept_attributes.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>

namespace npud {
namespace {

constexpr rlim_t kMostKeptAttributes = 4096;
// Some figures are read only at every fifth poll.
constexpr uint64_t kMostIdlePolls = 5;
// File times are coarse, so a folder that has just changed could change again unnoticed.
constexpr time_t kSettlingSeconds = 2;

thread_local KeptAttributes* attributes_of_this_thread = nullptr;

// Logs and clients need descriptors more.
size_t share_of_descriptors() {
  constexpr rlim_t kReserved = 512;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur < kReserved) return 0;
  return std::min((limit.rlim_cur - kReserved) / 4, kMostKeptAttributes);
}

}  // namespace

KeptAttributes::Poll::Poll(KeptAttributes& attributes) : attributes_(attributes) {
  attributes_of_this_thread = &attributes;
  ++attributes.poll_;
  attributes.stamped_folder_.clear();
  attributes.limit_ = share_of_descriptors();
  if (attributes.attributes_.size() > attributes.limit_) attributes.attributes_.clear();
}

KeptAttributes::Poll::~Poll() {
  attributes_of_this_thread = nullptr;
  std::erase_if(attributes_.attributes_, [&](const auto& entry) {
    return attributes_.poll_ - entry.second.last_poll > kMostIdlePolls;
  });
}

KeptAttributes* KeptAttributes::of_this_thread() {
  return attributes_of_this_thread;
}

FileDescriptor* KeptAttributes::place_for(const std::string& path) {
  const auto known = attributes_.find(path);
  if (known == attributes_.end()) {
    if (attributes_.size() < limit_) attributes_[path] = {.first_poll = poll_, .last_poll = poll_};
    return nullptr;
  }
  Attribute& attribute = known->second;
  attribute.last_poll = poll_;
  if (attribute.first_poll == poll_) return nullptr;
  const auto& stamp = stamp_of(std::string_view(path).substr(0, path.rfind('/')));
  if (std::exchange(attribute.folder, stamp) != stamp) attribute.file.reset();
  return stamp ? &attribute.file : nullptr;
}

const std::optional<KeptAttributes::FolderStamp>& KeptAttributes::stamp_of(std::string_view folder) {
  if (folder == stamped_folder_) return stamp_;
  stamped_folder_ = folder;
  stamp_.reset();
  struct stat status{};
  if (::stat(stamped_folder_.c_str(), &status) == 0 && status.st_ctime <= ::time(nullptr) - kSettlingSeconds)
    stamp_ = FolderStamp{status.st_dev, status.st_ino, status.st_ctime};
  return stamp_;
}

}  // namespace npud

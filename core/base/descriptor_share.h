#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <cstddef>

namespace npud {

// `wanted`, or one of `parts` of the process's descriptors if that is less. What others can make
// npud hold open must never leave the collectors without any.
inline size_t descriptor_share(size_t wanted, size_t parts) {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return wanted;
  return static_cast<size_t>(std::min<rlim_t>(wanted, std::max<rlim_t>(limit.rlim_cur / parts, 1)));
}

}  // namespace npud

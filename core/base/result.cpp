#include "core/base/result.h"

#include <cerrno>
#include <system_error>

namespace npud {
namespace {

ErrorKind kind_of_errno(int code) {
  switch (code) {
    case ENOENT:
    case ENOTDIR:
    case ESRCH: return ErrorKind::kNotFound;
    case EACCES:
    case EPERM: return ErrorKind::kPermission;
    case ETIMEDOUT: return ErrorKind::kTimeout;
    default: return ErrorKind::kIo;
  }
}

}  // namespace

Error system_error(std::string_view subject, int code) {
  return {kind_of_errno(code), std::string(subject) + ": " + std::generic_category().message(code), code};
}

}  // namespace npud

#include "core/base/gzip_file.h"

#include <fcntl.h>
#include <zlib.h>

#include <system_error>

#include "core/base/file_descriptor.h"

namespace npud {
namespace {

Error unnamed_error(int code) {
  return {system_error("", code).kind, std::generic_category().message(code), code};
}

}  // namespace

GzipFile::GzipFile(gzFile_s* file) : file_(file, ::gzclose) {}

Result<GzipFile> GzipFile::open(const std::string& path) {
  FileDescriptor descriptor(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!descriptor) return unnamed_error(errno);
  GzipFile file(::gzdopen(descriptor.get(), "rb"));
  if (!file.file_) return unnamed_error(ENOMEM);
  descriptor.release();
  return file;
}

Result<size_t> GzipFile::read(std::span<char> buffer) {
  const size_t count = ::gzfread(buffer.data(), 1, buffer.size(), file_.get());
  int code = Z_OK;
  ::gzerror(file_.get(), &code);
  if (code == Z_OK) return count;
  if (code == Z_ERRNO) return unnamed_error(errno);
  return Error{ErrorKind::kParse, std::string("damaged gzip file: ") +
                                      (code == Z_BUF_ERROR ? "it is cut short" : "its data is corrupt")};
}

bool GzipFile::is_gzip() const {
  return ::gzdirect(file_.get()) == 0;
}

}  // namespace npud

#pragma once

#include <memory>
#include <span>

#include "core/base/result.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's

namespace npud {

// A file's bytes, unpacked if it is gzip. This is zlib and not libarchive, whose gzip filter checks no
// checksum. The caller puts the file's name in front of an error.
class GzipFile {
 public:
  // "-" is standard input.
  static Result<GzipFile> open(const std::string& path);

  // Fills the buffer, also from a pipe, and gives less only at the end.
  Result<size_t> read(std::span<char> buffer);
  bool is_gzip() const;

 private:
  explicit GzipFile(gzFile_s* file);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace npud

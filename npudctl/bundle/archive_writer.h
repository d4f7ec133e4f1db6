#pragma once

#include <sys/stat.h>

#include <memory>

#include "core/base/file_descriptor.h"
#include "core/base/result.h"

struct archive;

namespace npud {

// Writes a .tar.gz that only its owner can read. The file gets its name when it is complete, and
// an error or a signal leaves nothing behind. One at a time.
class ArchiveWriter {
 public:
  explicit ArchiveWriter(std::string path);
  ArchiveWriter(const ArchiveWriter&) = delete;
  ArchiveWriter& operator=(const ArchiveWriter&) = delete;
  ~ArchiveWriter();

  MaybeError open();
  // Starts a file or a folder below the top folder, of no owner.
  MaybeError begin(const std::string& name, mode_t mode, int64_t size, time_t modified);
  MaybeError write(std::string_view bytes);
  // Gives the archive's size.
  Result<int64_t> finish();

  bool is_output(const struct stat& file) const;

 private:
  Error failure() const;

  std::string path_;
  FileDescriptor file_;
  struct stat status_{};
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace npud

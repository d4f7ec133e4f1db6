#pragma once

#include "core/base/gzip_file.h"

namespace npud {

// A file's text in pieces, as UTF-8 with no byte order mark. It may be gzipped, and is UTF-16 only if its
// mark says so. "-" is standard input.
class TextFile {
 public:
  explicit TextFile(const std::string& path);

  // What next() gives first; valid until the call after that.
  std::string_view start() const { return piece_; }
  // Empty at the end, and after an error.
  std::string_view next();
  // It does not name the file.
  const MaybeError& error() const { return error_; }

 private:
  void read_piece();
  void decode_utf16();

  Result<GzipFile> file_;
  MaybeError error_;
  std::string piece_;
  bool has_begun_ = false;
  std::optional<size_t> high_byte_;  // Its place in each unit of UTF-16.
  std::u16string units_;             // Between pieces, the first half of a surrogate pair.
};

// The path as messages spell it.
std::string input_name(const std::string& path);

}  // namespace npud

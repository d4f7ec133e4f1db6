#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "core/base/result.h"

namespace npud {

// Gives the next bytes of a file, and none at its end. They stay valid until the next call.
using ByteSource = std::function<Result<std::string_view>()>;

struct TarMember {
  std::string name;
  uint64_t size = 0;
  bool is_file = false;
  bool is_folder = false;
};

// Walks a .tar.gz in ustar, pax or GNU format, holding only what it is asked to read. The caller
// bounds the work by the sizes that it agrees to read or skip.
class TarReader {
 public:
  explicit TarReader(ByteSource source);
  TarReader(const TarReader&) = delete;
  TarReader& operator=(const TarReader&) = delete;
  ~TarReader();

  // Skips what is left of the present member. Nothing at the end, once the checksum has matched.
  Result<std::optional<TarMember>> next();
  Result<std::string> read(const TarMember& member);

  uint64_t unpacked_bytes() const { return unpacked_; }

 private:
  struct Inflater;

  // Fills `out`, and gives less only at the end of the gzip stream.
  Result<size_t> inflate_into(char* out, size_t size);
  MaybeError take(uint64_t size, std::string* out);
  MaybeError finish();
  Result<std::optional<TarMember>> read_header(char& type);

  ByteSource source_;
  std::unique_ptr<Inflater> inflater_;
  uint64_t unpacked_ = 0;
  uint64_t unread_ = 0;  // Of the present member, with its padding.
};

}  // namespace npud

#include "daemon/http/gzip.h"

#include <zlib.h>

#include "core/base/text.h"

namespace npud {

bool accepts_gzip(std::string_view accept_encoding) {
  const std::string header = lower_case(accept_encoding);
  bool by_wildcard = false;
  for (const std::string_view entry : split(header, ',')) {
    const auto [coding, parameters] = split_pair(entry, ';').value_or(std::pair(trim(entry), ""));
    const bool wanted = parse_number(after(parameters, "q=").value_or("1")) > 0;
    if (coding == "gzip") return wanted;
    if (coding == "*") by_wildcard = wanted;
  }
  return by_wildcard;
}

std::optional<std::string> gzip(std::string_view data) {
  // An 8 KiB window packs an exposition nearly as well as the default, in a fifth of the memory.
  constexpr int kWindowBits = 13;
  constexpr int kGzipWrapper = 16;
  constexpr int kMemoryLevel = 5;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kWindowBits + kGzipWrapper, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    return std::nullopt;
  }
  std::string packed(deflateBound(&stream, data.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(data.data()));
  stream.avail_in = static_cast<uInt>(data.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const bool finished = deflate(&stream, Z_FINISH) == Z_STREAM_END;
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return finished ? std::optional(std::move(packed)) : std::nullopt;
}

}  // namespace npud

#include "npudctl/profile/text_file.h"

#include <fcntl.h>
#include <zlib.h>

#include <cstdint>
#include <memory>

#include "core/base/file_descriptor.h"

namespace npud {
namespace {

enum class Encoding { kUtf8, kUtf16Little, kUtf16Big };

// Without a mark, UTF-16 shows by the zero in each ASCII character. The zeros that a rotated log
// starts with stand at even and odd places alike.
Encoding encoding_of(std::string_view start) {
  if (start.starts_with("\xff\xfe")) return Encoding::kUtf16Little;
  if (start.starts_with("\xfe\xff")) return Encoding::kUtf16Big;
  size_t little = 0;
  size_t big = 0;
  for (size_t i = 0; i + 1 < start.size(); i += 2) {
    if (start[i] != 0 && start[i + 1] == 0) ++little;
    if (start[i] == 0 && start[i + 1] != 0) ++big;
  }
  if (std::max(little, big) <= start.size() / 8) return Encoding::kUtf8;
  return little > big ? Encoding::kUtf16Little : Encoding::kUtf16Big;
}

void append_utf8(std::string& text, uint32_t point) {
  constexpr std::array<uint32_t, 4> kLeads{0, 0xc0, 0xe0, 0xf0};
  const uint32_t more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLeads.at(more) | (point >> (6 * more)));
  for (uint32_t i = more; i > 0; --i) text += static_cast<char>(0x80U | ((point >> (6 * (i - 1))) & 0x3fU));
}

// Every piece but the last must be of even length.
class Utf16Decoder {
 public:
  std::string_view decode(std::string_view bytes, Encoding encoding) {
    const size_t high = encoding == Encoding::kUtf16Big ? 0 : 1;
    text_.clear();
    for (size_t i = 0; i + 1 < bytes.size(); i += 2)
      add((static_cast<uint8_t>(bytes[i + high]) * 256U) + static_cast<uint8_t>(bytes[i + 1 - high]));
    return text_;
  }

 private:
  void add(uint32_t unit) {
    constexpr uint32_t kReplacement = 0xfffd;
    const uint32_t lead = std::exchange(lead_, 0);
    const bool is_trail = (unit & 0xfc00U) == 0xdc00;
    if (lead != 0)
      append_utf8(text_, is_trail ? 0x10000 + ((lead & 0x3ffU) << 10U) + (unit & 0x3ffU) : kReplacement);
    if ((unit & 0xfc00U) == 0xd800) {
      lead_ = unit;
    } else if (!is_trail || lead == 0) {
      append_utf8(text_, is_trail ? kReplacement : unit);
    }
  }

  std::string text_;
  uint32_t lead_ = 0;  // A surrogate pair's first half.
};

bool is_other_archive(std::string_view start) {
  return start.starts_with("PK\x03\x04") || start.starts_with("\xfd\x37zXZ") ||
         start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("BZh91AY");
}

MaybeError gzip_error(gzFile file, const std::string& name) {
  int code = Z_OK;
  ::gzerror(file, &code);
  if (code == Z_OK) return std::nullopt;
  if (code == Z_ERRNO) return system_error(name, errno);
  return Error{ErrorKind::kParse, name + ": damaged gzip file: " +
                                      (code == Z_BUF_ERROR ? "it is cut short" : "its data is corrupt")};
}

}  // namespace

std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

MaybeError read_text(const std::string& path, const std::function<void(std::string_view)>& take) {
  const std::string name = input_name(path);
  FileDescriptor descriptor(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!descriptor) return system_error(name, errno);
  // zlib passes on what is not gzip as it is, and fills the buffer also from a pipe.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(::gzdopen(descriptor.get(), "rb"), ::gzclose);
  if (!file) return system_error(name, ENOMEM);
  descriptor.release();

  std::string buffer(size_t{64} * 1024, '\0');
  std::optional<Encoding> encoding;
  Utf16Decoder utf16;
  while (true) {
    const int count = ::gzread(file.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
    if (auto error = gzip_error(file.get(), name)) return error;
    if (count <= 0) return std::nullopt;
    std::string_view piece(buffer.data(), static_cast<size_t>(count));
    const bool is_first = !encoding;
    if (is_first && is_other_archive(piece))
      return Error{ErrorKind::kParse, name + ": compressed, but not with gzip; unpack it first"};
    if (is_first) encoding = encoding_of(piece);
    if (encoding != Encoding::kUtf8) piece = utf16.decode(piece, *encoding);
    if (is_first && piece.starts_with("\xef\xbb\xbf")) piece.remove_prefix(3);
    take(piece);
  }
}

}  // namespace npud

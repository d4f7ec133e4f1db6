#include "engine/recording/tar_reader.h"

#include <zlib.h>

#include <algorithm>
#include <numeric>

#include "core/base/text.h"

namespace npud {
namespace {

constexpr size_t kTarBlock = 512;
constexpr uint64_t kLargestTarMember = uint64_t{1} << 56U;
constexpr uint64_t kLargestExtendedHeader = uint64_t{64} << 10U;
constexpr int kMostExtendedHeaders = 4;
constexpr size_t kLongestTrailer = size_t{1} << 20U;

Error damaged(const std::string& why) {
  return {ErrorKind::kParse, "the archive is damaged: " + why};
}

uint64_t padded(uint64_t size) {
  return (size + kTarBlock - 1) / kTarBlock * kTarBlock;
}

std::string up_to_nul(std::string_view field) {
  return std::string(field.substr(0, field.find('\0')));
}

std::optional<uint64_t> bounded_size(std::optional<int64_t> number) {
  if (!number || static_cast<uint64_t>(*number) > kLargestTarMember) return std::nullopt;
  return *number;
}

// Octal, or GNU's big-endian binary for 8 GiB and more.
std::optional<uint64_t> tar_number(std::string_view field) {
  if (field[0] != '\x80') return bounded_size(parse_integer(up_to_nul(field), 8));
  uint64_t value = 0;
  for (const unsigned char byte : field.substr(1)) {
    if (value >= kLargestTarMember >> 8U) return std::nullopt;
    value = value << 8U | byte;
  }
  return value;
}

bool checksum_matches(std::string header) {
  const auto stated = tar_number(header.substr(148, 8));
  header.replace(148, 8, 8, ' ');
  return stated == std::accumulate(header.begin(), header.end(), uint64_t{0},
                                   [](uint64_t sum, unsigned char byte) { return sum + byte; });
}

struct Overrides {
  std::optional<std::string> name;
  std::optional<uint64_t> size;
};

// Records are "<length> <key>=<value>\n".
bool read_pax_records(std::string_view text, Overrides& overrides) {
  while (!text.empty()) {
    const size_t blank = text.find(' ');
    const auto length = bounded_size(parse_integer(text.substr(0, blank)));
    if (blank == std::string_view::npos || !length || *length > text.size() || *length < blank + 2)
      return false;
    const std::string_view record = text.substr(blank + 1, *length - blank - 2);
    if (record.starts_with("path=")) overrides.name = record.substr(5);
    if (record.starts_with("size=")) {
      overrides.size = bounded_size(parse_integer(record.substr(5)));
      if (!overrides.size) return false;
    }
    text.remove_prefix(*length);
  }
  return true;
}

}  // namespace

struct TarReader::Inflater {
  z_stream stream{};
  bool ended = false;
};

TarReader::TarReader(ByteSource source)
    : source_(std::move(source)), inflater_(std::make_unique<Inflater>()) {
  constexpr int kGzipOnly = 16 + MAX_WBITS;
  if (::inflateInit2(&inflater_->stream, kGzipOnly) != Z_OK) throw std::bad_alloc();
}

TarReader::~TarReader() {
  ::inflateEnd(&inflater_->stream);
}

Result<size_t> TarReader::inflate_into(char* out, size_t size) {
  z_stream& stream = inflater_->stream;
  stream.next_out = reinterpret_cast<Bytef*>(out);
  stream.avail_out = static_cast<uInt>(size);
  while (stream.avail_out > 0 && !inflater_->ended) {
    bool input_ended = false;
    if (stream.avail_in == 0) {
      const auto piece = source_();
      if (!piece) return piece.error();
      stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(piece->data()));
      stream.avail_in = static_cast<uInt>(piece->size());
      input_ended = piece->empty();
    }
    const int status = ::inflate(&stream, Z_NO_FLUSH);
    inflater_->ended = status == Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END) continue;
    if (stream.total_in <= 2) return Error{ErrorKind::kParse, "not a bundle: it is not a .tar.gz file"};
    return damaged(input_ended || stream.msg == nullptr ? "it is cut short" : stream.msg);
  }
  unpacked_ += size - stream.avail_out;
  return size - stream.avail_out;
}

MaybeError TarReader::take(uint64_t size, std::string* out) {
  std::array<char, 65536> buffer;
  while (size > 0) {
    const auto wanted = static_cast<size_t>(std::min<uint64_t>(size, buffer.size()));
    const auto count = inflate_into(buffer.data(), wanted);
    if (!count) return count.error();
    if (*count < wanted) return damaged("it is cut short");
    if (out != nullptr) out->append(buffer.data(), wanted);
    size -= wanted;
  }
  return std::nullopt;
}

// gzip's checksum comes after tar's padding.
MaybeError TarReader::finish() {
  std::string trailer(kLongestTrailer, '\0');
  const auto count = inflate_into(trailer.data(), trailer.size());
  if (!count) return count.error();
  return inflater_->ended ? MaybeError() : damaged("it goes on after its end");
}

Result<std::optional<TarMember>> TarReader::read_header(char& type) {
  std::string header;
  if (auto error = take(std::exchange(unread_, 0), nullptr)) return *error;
  if (auto error = take(kTarBlock, &header)) return *error;
  if (header.find_first_not_of('\0') == std::string::npos) {
    if (auto error = finish()) return *error;
    return std::optional<TarMember>();
  }
  const auto size = tar_number(header.substr(124, 12));
  if (!size || !checksum_matches(header)) return damaged("a tar header is not valid");
  type = header[156];
  TarMember member{up_to_nul(header.substr(0, 100)), *size, type == '0' || type == '\0', type == '5'};
  const bool has_prefix = up_to_nul(header.substr(257, 6)) == "ustar" && header[345] != '\0';
  if (has_prefix) member.name = up_to_nul(header.substr(345, 155)) + "/" + member.name;
  unread_ = padded(member.size);
  return std::optional(std::move(member));
}

Result<std::optional<TarMember>> TarReader::next() {
  Overrides overrides;
  for (int i = 0; i <= kMostExtendedHeaders; ++i) {
    char type = 0;
    auto header = read_header(type);
    if (!header || !*header) return header;
    TarMember& member = **header;
    if (type != 'x' && type != 'g' && type != 'L' && type != 'K') {
      member.name = overrides.name.value_or(member.name);
      member.size = overrides.size.value_or(member.size);
      unread_ = padded(member.size);
      return header;
    }
    if (member.size > kLargestExtendedHeader) return damaged("an extended header is larger than 64 KiB");
    const auto text = read(member);
    if (!text) return text.error();
    if (type == 'L') overrides.name = up_to_nul(*text);
    if (type == 'x' && !read_pax_records(*text, overrides)) return damaged("a pax header is not valid");
  }
  return damaged("too many extended headers");
}

Result<std::string> TarReader::read(const TarMember& member) {
  std::string content;
  if (auto error = take(member.size, &content)) return *error;
  unread_ -= member.size;
  return content;
}

}  // namespace npud

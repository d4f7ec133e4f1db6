#include "engine/recording/bundle_reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/gzip_file.h"
#include "core/base/text.h"
#include "engine/recording/recording_json.h"

namespace npud {
namespace {

constexpr uint64_t kLargestManifestBytes = uint64_t{4} << 20U;
constexpr uint64_t kMostUnpackedBytes = uint64_t{256} << 20U;
constexpr uint64_t kMostOverheadBytes = uint64_t{1} << 20U;  // A member's headers, or the padding at the end.

using BundleMembers = std::map<std::string, std::string>;

Error about(std::string_view subject, Error error) {
  error.message = printable(subject, 200) + ": " + error.message;
  return error;
}

struct TarMember {
  std::string name;
  uint64_t size = 0;
  bool is_file = false;
  bool is_folder = false;
};

// Walks a .tar.gz. No step unpacks much more than the size that the caller has seen and agreed to.
class PackedTar {
 public:
  explicit PackedTar(GzipFile file) : file_(std::move(file)) {
    ::archive_read_support_format_tar(archive_.get());
    is_open_ = ::archive_read_open(archive_.get(), this, nullptr, supply, nullptr) == ARCHIVE_OK;
  }
  PackedTar(const PackedTar&) = delete;
  PackedTar& operator=(const PackedTar&) = delete;

  // Skips what is left of the present member. Nothing at the end, once gzip's checksum has matched.
  Result<std::optional<TarMember>> next() {
    if (!is_open_ || (in_member_ && ::archive_read_data_skip(archive_.get()) != ARCHIVE_OK)) return failure();
    allowed_ = unpacked_ + kMostOverheadBytes;
    archive_entry* entry = nullptr;
    const int status = ::archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) {
      while (unpack() > 0) {
      }
      return error_ ? Result<std::optional<TarMember>>(*error_) : std::optional<TarMember>();
    }
    // It warns of a name that the locale cannot spell.
    if (error_ || (status != ARCHIVE_OK && status != ARCHIVE_WARN) || ::archive_entry_size(entry) < 0)
      return failure();
    const char* name = ::archive_entry_pathname(entry);
    const mode_t type =
        ::archive_entry_hardlink(entry) != nullptr ? AE_IFLNK : ::archive_entry_filetype(entry);
    TarMember member{name != nullptr ? name : "", static_cast<uint64_t>(::archive_entry_size(entry)),
                     type == AE_IFREG, type == AE_IFDIR};
    in_member_ = true;
    allowed_ += member.size;
    return std::optional(std::move(member));
  }

  Result<std::string> read(const TarMember& member) {
    std::string content(member.size, '\0');
    if (::archive_read_data(archive_.get(), content.data(), content.size()) != std::ssize(content))
      return failure();
    return content;
  }

  uint64_t unpacked_bytes() const { return unpacked_; }

 private:
  static la_ssize_t supply(archive* /*archive*/, void* self, const void** bytes) {
    *bytes = static_cast<PackedTar*>(self)->buffer_.data();
    return static_cast<PackedTar*>(self)->unpack();
  }

  la_ssize_t unpack() {
    const auto count = file_.read(buffer_);
    if (!count) {
      error_ = count.error();
    } else if (!file_.is_gzip()) {
      error_ = Error{ErrorKind::kParse, "not a bundle: it is not a .tar.gz file"};
    } else if (unpacked_ += *count; unpacked_ > allowed_) {
      error_ = damaged("it has over 1 MiB that belongs to no member");
    }
    return error_ ? la_ssize_t{ARCHIVE_FATAL} : static_cast<la_ssize_t>(*count);
  }

  static Error damaged(std::string_view why) {
    return {ErrorKind::kParse, "the archive is damaged: " + printable(why)};
  }

  Error failure() const {
    const char* reason = ::archive_error_string(archive_.get());
    return error_.value_or(damaged(reason != nullptr ? reason : "a tar header is not valid"));
  }

  GzipFile file_;
  std::string buffer_ = std::string(size_t{64} << 10U, '\0');
  uint64_t unpacked_ = 0;
  uint64_t allowed_ = kMostOverheadBytes;
  MaybeError error_;
  bool is_open_ = false;
  bool in_member_ = false;
  std::unique_ptr<archive, int (*)(archive*)> archive_{::archive_read_new(), ::archive_read_free};
};

// A repacked bundle may have gained "./", and lost or renamed its top folder.
Result<std::string> role_of(const TarMember& member) {
  auto parts = split_words(member.name, "/");
  std::erase(parts, ".");
  if (member.name.starts_with('/') || std::ranges::count(parts, "..") > 0)
    return Error{ErrorKind::kParse, "this name leads out of the bundle"};
  for (size_t i = 0; i < 2 && i + 1 < parts.size(); ++i) {
    if (parts[i] == kArtifactsFolder) return std::string(kArtifactsFolder);
  }
  if (!member.is_file && !member.is_folder)
    return Error{ErrorKind::kParse, "a bundle holds no links or special files"};
  return std::string(member.is_file && !parts.empty() && parts.size() <= 2 ? parts.back() : "");
}

MaybeError hold_member(PackedTar& reader, const TarMember& member, const std::string& role,
                       BundleMembers& held) {
  const uint64_t limit = role == kManifestMember ? kLargestManifestBytes : kLargestRecordingBytes;
  if (member.size > limit) return Error{ErrorKind::kLimit, fmt::format("larger than {} MiB", limit >> 20U)};
  if (held.contains(role)) return Error{ErrorKind::kParse, "it is in the bundle twice"};
  auto content = reader.read(member);
  if (!content) return content.error();
  held[role] = std::move(*content);
  if (role != kManifestMember) return std::nullopt;
  // At once, since a later format may have other limits.
  const auto manifest = parse_untrusted_json(held[role]);
  return manifest ? check_bundle_format(*manifest) : manifest.error();
}

Result<BundleMembers> needed_members(GzipFile file) {
  PackedTar reader(std::move(file));
  BundleMembers held;
  while (true) {
    const auto next = reader.next();
    if (!next) return next.error();
    if (!*next) return held;
    const TarMember& member = **next;
    const auto role = role_of(member);
    if (!role) return about(member.name, role.error());
    if (reader.unpacked_bytes() + member.size > kMostUnpackedBytes) {
      // Dumps come last and may be of any size: what is left of them is not even unpacked.
      if (*role == kArtifactsFolder && held.size() == 2) return held;
      return Error{ErrorKind::kLimit,
                   fmt::format("it unpacks to more than the limit of {} MiB{}", kMostUnpackedBytes >> 20U,
                               *role == kArtifactsFolder ? "; repack it without artifacts/" : "")};
    }
    if (*role != kManifestMember && *role != kRecordingMember) continue;
    if (auto error = hold_member(reader, member, *role, held)) return about(*role, *error);
  }
}

Result<Recording> recording_from(GzipFile file) {
  auto members = needed_members(std::move(file));
  if (!members) return members.error();
  for (const char* name : {kManifestMember, kRecordingMember}) {
    if (!members->contains(name))
      return Error{ErrorKind::kParse, fmt::format("not a bundle: it has no {}", name)};
  }
  const auto document = parse_untrusted_json(members->at(kRecordingMember));
  members->clear();
  auto recording = document ? decode_recording(*document) : document.error();
  return recording ? std::move(recording) : about(kRecordingMember, recording.error());
}

}  // namespace

Result<Recording> read_bundle(const std::string& path) {
  auto file = GzipFile::open(path);
  auto recording = file ? recording_from(std::move(*file)) : file.error();
  return recording ? std::move(recording) : about(path, recording.error());
}

}  // namespace npud

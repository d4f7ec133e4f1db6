#include "engine/recording/bundle_reader.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/file_descriptor.h"
#include "core/base/text.h"
#include "engine/recording/recording_json.h"
#include "engine/recording/tar_reader.h"

namespace npud {
namespace {

constexpr uint64_t kLargestManifestBytes = uint64_t{4} << 20U;
constexpr uint64_t kMostUnpackedBytes = uint64_t{256} << 20U;
constexpr size_t kPieceBytes = size_t{64} << 10U;

using BundleMembers = std::map<std::string, std::string>;

Error about(std::string_view subject, Error error) {
  error.message = printable(subject, 200) + ": " + error.message;
  return error;
}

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

MaybeError hold_member(TarReader& reader, const TarMember& member, const std::string& role,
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

Result<BundleMembers> needed_members(const ByteSource& source) {
  TarReader reader(source);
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

Result<Recording> recording_from(const ByteSource& source) {
  auto members = needed_members(source);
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

Result<Recording> parse_bundle(std::string_view bytes) {
  return recording_from([&bytes]() -> Result<std::string_view> {
    const std::string_view piece = bytes.substr(0, kPieceBytes);
    bytes.remove_prefix(piece.size());
    return piece;
  });
}

Result<Recording> read_bundle(const std::string& path) {
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!file) return system_error(path, errno);
  std::string buffer(kPieceBytes, '\0');
  auto recording = recording_from([&]() -> Result<std::string_view> {
    const ssize_t count = ::read(file.get(), buffer.data(), buffer.size());
    if (count < 0) return system_error("cannot be read", errno);
    return std::string_view(buffer.data(), count);
  });
  return recording ? std::move(recording) : about(path, recording.error());
}

}  // namespace npud

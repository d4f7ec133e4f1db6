// Checksums would stop a fuzzer at the door, so the archive is built here. "@@ member TYPE NAME" gets
// a tar header, "@@ block" is raw tar whose checksum is put right, and "@@ recording" is a whole bundle
// with that recording.json. An input with no heading is the .tar.gz itself.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "collectors/registry.h"
#include "core/base/text.h"
#include "daemon/http/gzip.h"
#include "engine/api/reply_json.h"
#include "engine/recording/bundle_reader.h"
#include "engine/recording/privacy.h"
#include "engine/recording/recording_json.h"
#include "engine/recording/replay.h"
#include "npudctl/bundle/redaction.h"
#include "npudctl/bundle/shared_recording.h"
#include "npudctl/bundle/vendor_text.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/memory_log.h"
#include "tests/fuzz/polling.h"
#include "tests/fuzz/sections.h"
#include "tests/fuzz/target.h"
#include "tests/support/files.h"

namespace npud::fuzz {
namespace {

constexpr size_t kBlockBytes = 512;

std::string tar_blocks(std::string bytes) {
  bytes.resize((bytes.size() + kBlockBytes - 1) / kBlockBytes * kBlockBytes);
  return bytes;
}

std::string with_checksum(std::string header) {
  header.resize(kBlockBytes);
  header.replace(148, 8, 8, ' ');
  const unsigned sum = std::accumulate(header.begin(), header.end(), 0U,
                                       [](unsigned total, unsigned char byte) { return total + byte; });
  return header.replace(148, 6, fmt::format("{:06o}", sum));
}

std::string tar_member(char type, std::string name, std::string_view content) {
  name.resize(100);
  name.resize(kBlockBytes);
  name.replace(124, 11, fmt::format("{:011o}", content.size())).replace(257, 5, "ustar")[156] = type;
  return with_checksum(name) + tar_blocks(std::string(content));
}

std::string archive_of(const std::vector<Section>& sections) {
  std::string tar;
  for (const Section& section : sections) {
    if (section.kind == "block") {
      tar += with_checksum(std::string(section.body));
    } else if (section.kind == "member" && section.name.size() > 2) {
      tar += tar_member(section.name[0], section.name.substr(2), section.body);
    } else {
      tar += tar_member('0', kManifestMember, R"({"format": 1})") +
             tar_member('0', kRecordingMember, section.body);
    }
  }
  return gzip(tar + std::string(2 * kBlockBytes, '\0')).value();
}

void replay_recording(const Recording& recording) {
  const auto replay = std::make_shared<Replay>(recording);
  const auto config = replay->config(builtin_collectors());
  if (!config) return;
  Deadline deadline;
  deadline.start(std::chrono::hours(1));
  std::map<std::string, std::unique_ptr<PolledHost>> hosts;
  Snapshot snapshot = poll_collectors(builtin_collectors(), *config, [&](const CollectorSpec& spec) -> Host& {
    auto& host = hosts[spec.name];
    if (!host) host = replay->host_for(spec, deadline);
    host->begin_poll();
    return *host;
  });
  replay->complete(snapshot);
  check_metrics(snapshot);
  check_status(snapshot);
}

// As `npudctl bundle` does to what it has recorded.
void make_fit_to_share(const Recording& recording) {
  for (const bool is_operator : {false, true}) {
    BundleContents contents{.recording = recording};
    keep_what_may_be_seen(contents.recording, builtin_collectors(),
                          {{.pid = 7, .uid = 1000, .nodes = {{"/dev/accel/accel0", 3}}}}, {is_operator});
    WordFilter filter;
    keep_known_input(contents.recording, filter);
    remove_secrets(contents);
    const auto again = decode_recording(nlohmann::json::parse(json_text(recording_json(contents.recording))));
    require(static_cast<bool>(again), "a recording can be read back", again ? "" : again.error().message);
  }
}

void recognise_lines(std::string_view input) {
  for (const std::string_view line : split_lines(input)) {
    for (const LineSource source : {LineSource::kFile, LineSource::kKernel, LineSource::kMessage})
      check_plain_text(vendor_text(line, source).value_or(""));
  }
}

bool run_bundle(std::string_view input) {
  recognise_lines(input);
  const MemoryFile file(input.starts_with(kHeadingMark) ? archive_of(sections_of(input))
                                                        : std::string(input));
  const auto recording = read_bundle(file.path());
  if (!recording) {
    check_plain_text(recording.error().message);
    return true;
  }
  replay_recording(*recording);
  make_fit_to_share(*recording);
  return true;
}

}  // namespace

Target bundle_target() {
  return {"bundle", run_bundle, [] {
            return Inputs{{"format-1",
                           testing::read_file(testing::source_path("tests/npudctl/bundle/format-1.tar.gz"))},
                          {"header", section_text("block", tar_member('5', "bundle/", ""))}};
          }};
}

}  // namespace npud::fuzz

#include <fmt/core.h>

#include "core/base/shell.h"
#include "core/base/text.h"
#include "npudctl/doctor/checks.h"
#include "npudctl/terminal/units.h"

namespace npud::doctor {
namespace {

constexpr double kHarmlessBytes = 64.0 * 1024 * 1024;
constexpr double kLargeBytes = 10.0 * 1024 * 1024 * 1024;
constexpr double kShareOfFreeSpace = 0.25;
constexpr double kNearlyFullRatio = 0.05;
constexpr size_t kArtifactsAsEvidence = 5;

double bytes_of(const ShownArtifact& artifact) {
  return static_cast<double>(artifact.bytes);
}

// A log folder's size includes the dumps inside it.
double total_bytes_of(const std::vector<ShownArtifact>& artifacts) {
  std::vector<std::string> log_folders;
  for (const ShownArtifact& artifact : artifacts) {
    if (artifact.kind == "logs" && !artifact.path.empty()) log_folders.push_back(artifact.path + "/");
  }
  double total = 0;
  for (const ShownArtifact& artifact : artifacts) {
    const std::string path = artifact.path + (artifact.kind == "logs" ? "" : "/");
    const auto holds_it = [&](const std::string& folder) { return path.starts_with(folder); };
    if (std::ranges::none_of(log_folders, holds_it)) total += bytes_of(artifact);
  }
  return total;
}

// Only a folder that is a dump as a whole is offered for removal: others hold their owner's files too.
void advise_on_largest(const ShownArtifact& artifact, const Facts& facts, Finding& finding) {
  const std::string& path = artifact.path;
  const auto& kind_of = spec_named(artifact.vendor).artifacts.kind_of;
  if (path.empty()) {
    finding.advice = "Only their owners and operators may see where they are:";
    finding.fix = "sudo " + facts.npudctl("artifacts");
  } else if (kind_of && kind_of(base_name(path), true) == artifact.kind) {
    finding.advice =
        "Turn off the switch that writes them. If the largest is no longer needed, its owner can remove it:";
    finding.fix = "rm -rI -- " + shell_word(path);
  } else {
    finding.advice = "Lower the log level, and remove what is no longer needed. To see the largest files:";
    finding.fix = "du -ah -- " + shell_word(path) + " | sort -h | tail -n 20";
  }
}

}  // namespace

void check_disks(const Facts& facts, Findings& findings) {
  for (Disk disk : facts.disks) {
    const double taken = total_bytes_of(disk.artifacts);
    const bool crowds =
        disk.free_bytes && taken >= kHarmlessBytes && taken >= *disk.free_bytes * kShareOfFreeSpace;
    if (!crowds && taken < kLargeBytes) continue;
    const bool nearly_full = crowds && *disk.free_bytes < disk.total_bytes.value_or(0) * kNearlyFullRatio;
    Finding finding{"disk_filling", nearly_full ? Severity::kError : Severity::kWarning,
                    "Debug dumps and logs take " + format_bytes(taken)};
    if (disk.free_bytes) finding.message += " of a disk that has " + format_bytes(disk.free_bytes) + " left";
    std::ranges::stable_sort(disk.artifacts, std::greater(), bytes_of);
    disk.artifacts.resize(std::min(disk.artifacts.size(), kArtifactsAsEvidence));
    for (const ShownArtifact& artifact : disk.artifacts) {
      finding.evidence.push_back(fmt::format(
          "{} {} {}: {}", format_bytes(bytes_of(artifact)), artifact.vendor, artifact.kind,
          artifact.path.empty() ? fmt::format("a folder of uid {}", artifact.owner) : artifact.path));
    }
    advise_on_largest(disk.artifacts.front(), facts, finding);
    findings.add(std::move(finding));
  }
}

}  // namespace npud::doctor

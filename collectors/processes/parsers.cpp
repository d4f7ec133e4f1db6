#include "collectors/processes/parsers.h"

#include <algorithm>

#include "core/base/text.h"

namespace npud::processes {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

// "<id>", "docker-<id>.scope", "cri-containerd-<id>.scope", "crio-<id>", "libpod-<id>.scope" and
// "...slice:cri-containerd:<id>". A conmon scope holds the runtime's monitor, not the container.
std::string container_id_in(std::string_view part) {
  if (contains(part, "conmon")) return "";
  for (const std::string_view word : split_words(part, "-:.")) {
    if (word.size() == 64 && word.find_first_not_of(kHexDigits) == std::string_view::npos)
      return std::string(word);
  }
  return "";
}

// "pod<uid>", or "kubepods-burstable-pod<uid>.slice" with underscores. A static pod's has no dashes.
std::string pod_uid_in(std::string_view part) {
  const size_t marker = part.rfind("pod");
  if (marker == std::string_view::npos) return "";
  std::string uid(part.substr(marker + 3));
  uid.resize(std::min(uid.size(), uid.find_first_not_of("0123456789abcdef-_")));
  std::ranges::replace(uid, '_', '-');
  return uid.size() == 36 || uid.size() == 32 ? uid : "";
}

// "job_<id>", or from Slurm 26.05 on the job's SLUID: "s" and 13 base-32 digits.
std::string_view slurm_job_in(std::string_view part) {
  if (numbered(part, "job_")) return part.substr(4);
  const bool is_sluid =
      part.size() == 14 && part.starts_with('s') &&
      part.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", 1) == std::string_view::npos;
  return is_sluid ? part : "";
}

Workload workload_in(std::string_view path) {
  // From within a pod's own cgroup namespace, other pods' paths leave out their common start.
  const bool may_be_pod = contains(path, "kubepods") || path.starts_with("/../");
  Workload workload;
  for (const std::string_view part : split_words(path, "/")) {
    if (part.ends_with(".service") || part.ends_with(".scope")) workload.unit = part;
    if (may_be_pod && workload.pod_uid.empty()) workload.pod_uid = pod_uid_in(part);
    if (contains(path, "slurm") && workload.slurm_job.empty()) workload.slurm_job = slurm_job_in(part);
    if (std::string id = container_id_in(part); !id.empty()) workload.container_id = std::move(id);
  }
  return workload;
}

}  // namespace

Workload parse_cgroup(std::string_view text) {
  Workload result;
  // With version 1, each hierarchy can know a different part: Slurm's is not systemd's.
  for (const std::string_view line : split_lines(text)) {
    const auto controllers_and_path = split_pair(after(line, ":").value_or(""), ':');
    if (!controllers_and_path) continue;
    const auto [controllers, path] = *controllers_and_path;
    const Workload found = workload_in(path);
    if (!found.unit.empty() && (controllers.empty() || controllers == "name=systemd"))
      result.unit = found.unit;
    for (const auto member :
         {&Workload::unit, &Workload::container_id, &Workload::pod_uid, &Workload::slurm_job}) {
      if ((result.*member).empty()) result.*member = found.*member;
    }
  }
  return result;
}

std::optional<Stat> parse_stat(std::string_view text) {
  constexpr int64_t kKernelThreadFlag = 0x00200000;  // PF_KTHREAD
  // The command may hold blanks and brackets.
  const size_t open = text.find('(');
  const size_t close = text.rfind(')');
  if (close == std::string_view::npos || open > close) return std::nullopt;
  const auto fields = split_words(text.substr(close + 1));
  const auto field = [&](size_t number) {
    return number - 3 < fields.size() ? parse_integer(fields[number - 3]).value_or(0) : 0;
  };
  return Stat{std::string(text.substr(open + 1, close - open - 1)), static_cast<int>(field(4)), field(22),
              (field(9) & kKernelThreadFlag) != 0};
}

Status parse_status(std::string_view text) {
  Status status;
  for (const std::string_view line : split_lines(text)) {
    const auto words = split_words(line);
    if (words.size() < 2) continue;
    const auto number = [&](size_t index) {
      return static_cast<uint32_t>(parse_integer(words[index]).value_or(-1));
    };
    if (words[0] == "Uid:") status.uid = number(1);
    if (words[0] == "Gid:") status.groups.push_back(number(1));
    if (words[0] == "NSpid:") status.inner_pid = numbered(words.back(), "");
    for (size_t i = 1; words[0] == "Groups:" && i < words.size(); ++i) status.groups.push_back(number(i));
  }
  return status;
}

}  // namespace npud::processes

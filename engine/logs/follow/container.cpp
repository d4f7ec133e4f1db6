#include "engine/logs/follow/container.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "collectors/processes/parsers.h"
#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/linux_host.h"
#include "core/host/proc.h"
#include "engine/logs/stored_form.h"

namespace npud {
namespace {

constexpr int kMostGenerations = 64;
constexpr const char* kPodmanContainers = "containers/storage/overlay-containers";

nlohmann::json read_json_settings(const PathScope& host_root, const std::string& path) {
  const auto file = host_root.open_file(path);
  Deadline none;
  LinuxHost host("/", none);
  return decode_object(file ? read_text(host, path_of_descriptor(file->get())) : "");
}

std::string docker_folder(const std::string& id, const PathScope& host_root) {
  const std::string moved = text_in(read_json_settings(host_root, "/etc/docker/daemon.json"), "data-root");
  const std::string_view root = std::string_view(moved).substr(0, moved.find_last_not_of('/') + 1);
  return fmt::format("{}/containers/{}", root.empty() ? "/var/lib/docker" : root, id);
}

}  // namespace

FirstProcess find_first_process(const std::string& rootfs, const std::string& container_id) {
  Deadline none;
  LinuxHost host("/", none);
  // With the host's or the pod's pids, the first process is not number 1, only the oldest.
  std::optional<std::tuple<bool, int64_t, int>> first;
  for (const std::string& name : entries(host, rootfs + "/proc")) {
    const auto pid = numbered(name, "");
    const auto read = [&](const char* file) { return read_text(host, rootfs + proc_path(*pid, file)); };
    if (!pid || processes::parse_cgroup(read("cgroup")).container_id != container_id) continue;
    const auto stat = processes::parse_stat(read("stat"));
    if (!stat) continue;
    const std::tuple claim(processes::parse_status(read("status")).inner_pid != 1, stat->start_ticks, *pid);
    if (!first || claim < *first) first = claim;
  }
  if (!first) return {};
  const int pid = std::get<2>(*first);
  const auto target = [&](const char* link) { return host.link(rootfs + proc_path(pid, link)).value_or(""); };
  return {pid, {target("fd/1"), target("fd/2")}};
}

bool descends_from(const std::string& rootfs, int pid, int ancestor) {
  Deadline none;
  LinuxHost host("/", none);
  for (int generation = 0; generation < kMostGenerations && pid > 1 && pid != ancestor; ++generation) {
    const auto stat = processes::parse_stat(read_text(host, rootfs + proc_path(pid, "stat")));
    if (!stat) return false;
    pid = stat->parent;
  }
  return pid == ancestor;
}

std::vector<std::string> container_log_paths(const Workload& workload, const PathScope& host_root) {
  const std::string& id = workload.container_id;
  std::vector<std::string> paths;
  if (!workload.pod_uid.empty()) paths.push_back(fmt::format("/var/log/pods/*_{}/*/*.log", workload.pod_uid));
  paths.push_back(fmt::format("{}/{}-json.log", docker_folder(id, host_root), id));
  for (const char* base : {"/var/lib", "/home/*/.local/share"})
    paths.push_back(fmt::format("{}/{}/{}/userdata/ctr.log", base, kPodmanContainers, id));
  return paths;
}

bool may_log_to_journal(const Workload& workload, const PathScope& host_root) {
  const std::string& id = workload.container_id;
  // The journal is Podman's default. Under a service, only its storage tells that the container is Podman's.
  if (workload.unit.starts_with("libpod-") ||
      Folder::open(host_root, fmt::format("/var/lib/{}/{}", kPodmanContainers, id))) {
    return true;
  }
  const auto settings = read_json_settings(host_root, docker_folder(id, host_root) + "/hostconfig.json");
  return text_in(settings.value("LogConfig", nlohmann::json::object()), "Type") == "journald";
}

}  // namespace npud

#include "daemon/metrics/self_metrics.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>

#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/linux_host.h"
#include "daemon/metrics/metric_writer.h"

namespace npud {
namespace {

const double kStartTimeSeconds = unix_seconds_now();

struct Usage {
  Figure cpu_seconds;
  Figure threads;
  Figure virtual_bytes;
  Figure resident_bytes;
  Figure descriptors;
};

Figure cpu_seconds_of(pid_t pid) {
  clockid_t clock = 0;
  timespec time{};
  if (::clock_getcpuclockid(pid, &clock) != 0 || ::clock_gettime(clock, &time) != 0) return std::nullopt;
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

Figure count_descriptors(Host& host, const std::string& path, bool is_own) {
  // From Linux 6.2 on, the folder's size is the count.
  if (struct stat folder{}; ::stat(path.c_str(), &folder) == 0 && folder.st_size > 0)
    return static_cast<double>(folder.st_size);
  const auto descriptors = host.list(path);
  if (!descriptors) return std::nullopt;
  return static_cast<double>(descriptors->size()) - (is_own ? 1 : 0);  // Less the listing's.
}

// 0 is this process.
Usage usage_of(Host& host, pid_t pid) {
  const std::string folder = "/proc/" + (pid == 0 ? "self" : std::to_string(pid));
  const std::string stat = read_text(host, folder + "/stat");
  // Field numbers are those of proc(5); the third is the first after the command's bracket.
  const auto fields = split_words(std::string_view(stat).substr(stat.rfind(')') + 1));
  const auto field = [&](size_t number) {
    return number - 3 < fields.size() ? parse_number(fields[number - 3]) : std::nullopt;
  };
  Usage usage{cpu_seconds_of(pid), field(20), field(23), field(24),
              count_descriptors(host, folder + "/fd", pid == 0)};
  if (usage.resident_bytes) *usage.resident_bytes *= static_cast<double>(::sysconf(_SC_PAGESIZE));
  return usage;
}

}  // namespace

void add_self_metrics(MetricWriter& writer, const ChildUsage& counted) {
  writer.add("process_start_time_seconds", kStartTimeSeconds);
  if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    writer.add("process_max_fds", static_cast<double>(limit.rlim_cur));
  }
  Deadline none;
  LinuxHost host("/", none);
  Usage own = usage_of(host, 0);
  if (own.cpu_seconds) *own.cpu_seconds += counted.ended_cpu_seconds;
  const Usage child = counted.pid == 0 ? Usage{0, 0, 0, 0, 0} : usage_of(host, counted.pid);
  const auto sum = [&](Figure Usage::* part) {
    return own.*part && child.*part ? Figure(*(own.*part) + *(child.*part)) : std::nullopt;
  };
  writer.add("process_cpu_seconds_total", sum(&Usage::cpu_seconds));
  writer.add("process_threads", sum(&Usage::threads));
  writer.add("process_virtual_memory_bytes", sum(&Usage::virtual_bytes));
  writer.add("process_resident_memory_bytes", sum(&Usage::resident_bytes));
  writer.add("process_open_fds", sum(&Usage::descriptors));
}

}  // namespace npud

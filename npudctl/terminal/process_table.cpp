#include "npudctl/terminal/process_table.h"

#include "npudctl/terminal/table.h"
#include "npudctl/terminal/units.h"

namespace npud {

// The name by which its owner would look for it.
std::string workload_text(const Workload& workload) {
  if (!workload.slurm_job.empty()) return "job " + workload.slurm_job;
  if (!workload.pod_uid.empty()) return "pod " + workload.pod_uid;
  if (!workload.container_id.empty()) return "container " + workload.container_id.substr(0, 12);
  return workload.unit;
}

std::string render_process_table(const std::vector<ShownProcess>& processes, const Terminal& terminal) {
  Table table{{{"DEVICE", false, 13},
               {"PID", true},
               {"USER", false, 8},
               {"COMMAND", false, 16},
               {"MEMORY", true},
               {"WORKLOAD", false, 12}}};
  for (const auto& process : processes) {
    table.rows.push_back(
        {{process.device},
         {std::to_string(process.pid)},
         {process.user},
         process.debug ? Cell{process.command + "*", Style::kWarning} : Cell{process.command},
         {format_bytes(process.memory_bytes)},
         {workload_text(process.workload)}});
  }
  return table.render(terminal);
}

}  // namespace npud

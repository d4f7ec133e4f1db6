#include "config/locations.h"
#include "npudctl/commands/command.h"
#include "npudctl/doctor/diagnosis.h"
#include "npudctl/doctor/report.h"

namespace npud {
namespace {

int run_doctor(const GlobalOptions& options) {
  if (!options.local.rootfs.empty()) {
    if (const auto rootfs = resolve_rootfs(options.local.rootfs); !rootfs)
      return fail(rootfs.error(), kWrongUsage);
  }
  const Diagnosis diagnosis = diagnose(options);
  std::cout << (options.json ? json_text(diagnosis_json(diagnosis))
                             : render_diagnosis(diagnosis, Terminal::of_standard_output()));
  return diagnosis.count(doctor::Severity::kError) > 0 ? kFailure : 0;
}

}  // namespace

Command doctor_command(CLI::App& program) {
  return {program.add_subcommand("doctor", "Look for problems, and say how to fix each"), run_doctor};
}

}  // namespace npud

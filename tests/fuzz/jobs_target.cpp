// A job's settings and what it leaves behind, as every vendor's rules see them. "@@ environment",
// "@@ options" (of `npudctl debug`) and "@@ event" (its details) have lines of NAME=value;
// "@@ arguments" has one on each line. "@@ folder" names the dump, and "@@ file" is a file in it: its
// path on the first line, then its content.
#include "collectors/registry.h"
#include "core/base/text.h"
#include "engine/api/shown.h"
#include "npudctl/terminal/event_view.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/sections.h"
#include "tests/fuzz/target.h"
#include "tests/support/log_rig.h"

namespace npud::fuzz {
namespace {

struct JobInput {
  ProcessInfo process{.pid = 7, .uid = 1000};
  std::map<std::string, std::vector<std::string>> options;
  Details details;
  std::string folder = "dump";
  std::map<std::string, std::string> files;

  void add_line(const std::string& kind, std::string_view line) {
    const std::string name(line.substr(0, line.find('=')));
    const std::string value(after(line, "=").value_or(""));
    if (kind == "environment") process.environment[name] = value;
    if (kind == "arguments") process.arguments.emplace_back(line);
    if (kind == "options") options[name].push_back(value);
    if (kind == "event") details[name] = printable(value);
    if (kind == "folder") folder = line;
  }
};

JobInput job_in(std::string_view input) {
  JobInput job;
  for (const Section& section : sections_of(input)) {
    const std::string path(section.body.substr(0, section.body.find('\n')));
    if (section.kind == "file" && !path.empty()) job.files[path] = after(section.body, "\n").value_or("");
    for (const std::string_view line : split_lines(section.body)) job.add_line(section.kind, line);
  }
  if (!job.process.arguments.empty()) job.process.command = base_name(job.process.arguments[0]);
  return job;
}

void judge_settings(const CollectorSpec& vendor, const ProcessInfo& process) {
  if (vendor.logs.job_folders) vendor.logs.job_folders(process);
  if (vendor.logs.console_repeats_files) vendor.logs.console_repeats_files(process);
  if (vendor.artifacts.job_folder) vendor.artifacts.job_folder(process);
  if (vendor.debug.switches_left_on) vendor.debug.switches_left_on(process);
  if (!vendor.debug.check_job) return;
  for (const JobProblem& problem : vendor.debug.check_job(process, {{.name = vendor.name + "0"}}))
    require(!problem.id.empty() && !problem.message.empty(), "a problem is explained");
}

void plan_debug_run(const CollectorSpec& vendor, const JobInput& job) {
  if (!vendor.debug.plan) return;
  DebugRequest request{
      .folder = "/run", .command = job.process.arguments, .inherited = job.process.environment};
  for (const DebugOption& option : vendor.debug.options) {
    if (!job.options.contains(option.name)) continue;
    request.options[option.name] =
        option.value_name.empty() ? std::vector<std::string>() : job.options.at(option.name);
  }
  const auto plan = vendor.debug.plan(request);
  require(plan || !plan.error().message.empty(), "a refusal says why");
}

void read_dump(const CollectorSpec& vendor, const JobInput& job) {
  std::vector<std::string> names;
  names.reserve(job.files.size());
  for (const auto& file : job.files) names.emplace_back(base_name(file.first));
  for (const std::string& name : names) {
    if (vendor.logs.is_second_copy) vendor.logs.is_second_copy(name, names);
  }
  const ArtifactRules& rules = vendor.artifacts;
  if (!rules.kind_of) return;
  Artifact artifact{.vendor = vendor.name, .kind = rules.kind_of(job.folder, true), .path = "/" + job.folder};
  for (const std::string& name : names) {
    if (artifact.kind.empty()) artifact.kind = rules.kind_of(name, false);
  }
  if (artifact.kind.empty()) return;

  testing::FakeDump dump(artifact.path, job.files);
  rules.describe(dump, artifact);
  check_plain_text(render_artifacts(shown_artifacts({artifact}), true, {}));
  for (size_t kind = 0; kind < kEventKindNames.size(); ++kind) {
    Event event{
        .vendor = vendor.name, .kind = static_cast<EventKind>(kind), .pid = 7, .details = job.details};
    const auto related = rules.relate(event, {&dump});
    if (!related) continue;
    event.files = related->files;
    event.files_note = related->note;
    check_events({event});
  }
}

bool run_jobs(std::string_view input) {
  const JobInput job = job_in(input);
  for (const CollectorSpec& vendor : builtin_collectors()) {
    judge_settings(vendor, job.process);
    plan_debug_run(vendor, job);
    read_dump(vendor, job);
  }
  return true;
}

// Every variable and option that a vendor declares.
Inputs declared_settings() {
  Inputs seeds;
  for (const CollectorSpec& vendor : builtin_collectors()) {
    std::string variables;
    for (const std::string& glob : vendor.variables) variables += glob.substr(0, glob.find('*')) + "=1\n";
    seeds[vendor.name + "-environment"] = section_text("environment", variables);
    for (const DebugOption& option : vendor.debug.options) {
      const std::string value = contains(option.value_name, "=") ? "RUNTIME=1" : "1";
      seeds[vendor.name + "-" + option.name] = section_text("options", option.name + "=" + value + "\n");
    }
  }
  return seeds;
}

}  // namespace

Target jobs_target() {
  return {"jobs", run_jobs, declared_settings};
}

}  // namespace npud::fuzz

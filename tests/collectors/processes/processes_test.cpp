#include <gmock/gmock.h>

#include "collectors/processes/parsers.h"
#include "collectors/processes/registration.h"
#include "tests/sim/programs.h"
#include "tests/support/collector_rig.h"

namespace npud::processes {
namespace {

const std::string kId = std::string(32, 'a') + std::string(32, '7');
const std::string kPod = "0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0";
const std::string kPodInSlice = "0f1e2d3c_4b5a_6978_8796_a5b4c3d2e1f0";

TEST(Cgroups, UnitsAndSlurmJobs) {
  EXPECT_EQ(parse_cgroup("0::/user.slice/user-1000.slice/user@1000.service/app.slice/asr.service\n"),
            (Workload{.unit = "asr.service"}));
  EXPECT_EQ(parse_cgroup("0::/system.slice/slurmstepd.scope/job_8123/step_0/user/task_0\n").slurm_job,
            "8123");
  EXPECT_EQ(parse_cgroup("9:memory:/slurm_n1/uid_1000/job_77/step_batch\n3:cpu:/other.service\n"
                         "1:name=systemd:/system.slice/slurmd.service\n"),
            (Workload{.unit = "slurmd.service", .slurm_job = "77"}));
  EXPECT_EQ(parse_cgroup("0::/system.slice/slurmstepd.scope/s7M2RRB0QH4E00/step_0/user/task_0").slurm_job,
            "s7M2RRB0QH4E00");
  EXPECT_EQ(parse_cgroup("0::/system.slice/slurmd.service/supervisorloop").slurm_job, "");
  EXPECT_EQ(parse_cgroup("0::/job_5\nnonsense"), Workload{});
}

TEST(Cgroups, Containers) {
  for (const std::string& line :
       {"0::/system.slice/docker-" + kId + ".scope", "4:cpu,cpuacct:/docker/" + kId,
        "0::/machine.slice/libpod-" + kId + ".scope/container", "0::/../default/" + kId}) {
    EXPECT_EQ(parse_cgroup(line).container_id, kId) << line;
  }
  EXPECT_EQ(parse_cgroup("0::/machine.slice/libpod-conmon-" + kId + ".scope").container_id, "");
}

TEST(Cgroups, Pods) {
  const std::string slice = "kubepods-burstable-pod" + kPodInSlice + ".slice";
  for (const std::string& line :
       {"0::/kubepods.slice/kubepods-burstable.slice/" + slice + "/cri-containerd-" + kId + ".scope",
        "0::/kubepods.slice/" + slice + "/crio-" + kId + ".scope",
        "7:devices:/kubepods/besteffort/pod" + kPod + "/" + kId, "0::/../../pod" + kPod + "/" + kId,
        "1:name=systemd:/system.slice/containerd.service/" + slice + ":cri-containerd:" + kId}) {
    EXPECT_EQ(parse_cgroup(line).pod_uid, kPod) << line;
    EXPECT_EQ(parse_cgroup(line).container_id, kId) << line;
  }
}

TEST(ProcStat, TheCommandMayHoldAnything) {
  const auto stat = parse_stat("7 (a) b (c) S 42 7 7 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 991 0 0\n");
  EXPECT_EQ(stat->command, "a) b (c");
  EXPECT_EQ(stat->parent, 42);
  EXPECT_EQ(stat->start_ticks, 991);
}

class ProcessScanning : public ::testing::Test {
 protected:
  ProcessScanning() { rig.query.nodes = {"/dev/npu0"}; }
  std::vector<ProcessInfo> found() { return rig.poll().scan->processes; }

  testing::CollectorRig rig{registration(), sim::draw_machine("empty")};
};

TEST_F(ProcessScanning, ReadsOnlyHoldersAndKeepsOnlyListedVariables) {
  rig.query.variables = {"NPU_*"};
  sim::add_process(rig.tree, {.pid = 10,
                              .command = "job",
                              .open_files = {"/var/x", "/dev/npu0"},
                              .environment = {"NPU_DEBUG=1", "PASSWORD=secret"}});
  sim::add_process(rig.tree, {11, "other", {"/dev/npu01"}});
  const auto processes = found();
  ASSERT_EQ(processes.size(), 1U);
  EXPECT_EQ(processes[0].user, "demo");
  EXPECT_EQ(processes[0].nodes.at(0).fd, 4);
  EXPECT_EQ(processes[0].environment, (Environment{{"NPU_DEBUG", "1"}}));
  EXPECT_FALSE(rig.host.has_read("/11/environ"));
}

TEST_F(ProcessScanning, TheDeviceNumberFindsARenamedNode) {
  rig.tree.literal_link("/dev/npu0", "/dev/full");
  sim::add_process(rig.tree, {10, "job", {"/dev/full"}});
  sim::add_process(rig.tree, {11, "other", {"/dev/zero"}});
  ASSERT_EQ(found().size(), 1U);
  EXPECT_EQ(found()[0].nodes.at(0).node, "/dev/npu0");
}

TEST_F(ProcessScanning, AReusedPidIsANewProcess) {
  sim::add_process(rig.tree, {10, "first", {"/dev/npu0"}});
  EXPECT_EQ(found().at(0).command, "first");
  sim::add_process(rig.tree,
                   {.pid = 10, .command = "second", .open_files = {"/dev/npu0"}, .uid = 7, .start_ticks = 9});
  EXPECT_EQ(found().at(0).command, "second");
  EXPECT_EQ(found().at(0).user, "7");
  rig.tree.remove("/proc/10");
  EXPECT_TRUE(found().empty());
}

TEST_F(ProcessScanning, ANewDescriptorShowsAtOnceAndAReusedOneWithinSixScans) {
  sim::add_process(rig.tree, {10, "grows", {}});
  sim::add_process(rig.tree, {11, "reuses", {"/var/x"}});
  EXPECT_TRUE(found().empty());
  sim::add_process(rig.tree, {10, "grows", {"/dev/npu0"}});
  sim::add_process(rig.tree, {11, "reuses", {"/dev/npu0"}});
  EXPECT_EQ(found().at(0).pid, 10);
  for (int i = 0; i < 4; ++i) found();
  EXPECT_EQ(found().size(), 2U);
}

TEST_F(ProcessScanning, OnlyKernelThreadsGoUnlistedAndAtMostForSixScans) {
  for (const char* folder : {"/proc/10/fd", "/proc/11/fd"}) rig.tree.folder(folder);
  rig.tree.value("/proc/10/stat", "10 (closed all) S 1 0 0 0 -1 4194304 0");
  rig.tree.value("/proc/11/stat", "11 (kworker/0:1) I 2 0 0 0 -1 69238880 0");
  EXPECT_TRUE(found().empty());
  sim::add_process(rig.tree, {10, "opens", {"/dev/npu0"}});
  sim::add_process(rig.tree, {11, "reuses the pid", {"/dev/npu0"}});
  EXPECT_THAT(found(), ::testing::ElementsAre(::testing::Field(&ProcessInfo::pid, 10)));
  for (int i = 0; i < 4; ++i) found();
  EXPECT_EQ(found().size(), 2U);
}

class SleepingProcess : public ProcessScanning {
 protected:
  void draw(const std::string& open_file, int64_t cpu_nanoseconds) {
    sim::add_process(rig.tree, {10, "job", {open_file}});
    rig.host.cpu_time_of_each_process = std::chrono::nanoseconds(cpu_nanoseconds);
  }

  bool is_found_within_six_scans() {
    for (int i = 0; i < 5; ++i) found();
    return !found().empty();
  }
};

TEST_F(SleepingProcess, IsLeftAloneUntilItRuns) {
  draw("/var/x", 5000);
  EXPECT_TRUE(found().empty());
  rig.host.errno_by_prefix["/proc/10/fd"] = EACCES;
  for (int i = 0; i < 7; ++i) EXPECT_EQ(rig.poll().scan->unreadable, 0U);
  rig.host.errno_by_prefix.clear();
  draw("/var/x", 5900);
  rig.tree.literal_link("/proc/10/fd/4", "/dev/npu0");
  EXPECT_EQ(found().size(), 1U);
}

TEST_F(SleepingProcess, ThatReusesANumberAndSleepsAgainIsFound) {
  draw("/var/x", 5000);
  EXPECT_TRUE(found().empty());
  draw("/dev/npu0", 5900);
  EXPECT_TRUE(is_found_within_six_scans());
}

TEST_F(SleepingProcess, IsNotToldByACoarseClock) {
  draw("/var/x", 10'000'000);
  EXPECT_TRUE(found().empty());
  rig.tree.literal_link("/proc/10/fd/4", "/dev/npu0");
  EXPECT_EQ(found().size(), 1U);
}

TEST_F(SleepingProcess, IsReadAgainWhenTheNodeGetsItsNumber) {
  draw("/dev/full", 5000);
  EXPECT_TRUE(found().empty());
  rig.tree.literal_link("/dev/npu0", "/dev/full");
  EXPECT_EQ(found().size(), 1U);
}

TEST_F(ProcessScanning, AProcWithoutProcessesCoversNoNode) {
  rig.tree = {};
  rig.tree.folder("/proc");
  EXPECT_TRUE(rig.poll().scan.value().nodes.empty());
  rig.tree.folder("/proc/1/fd");
  EXPECT_EQ(rig.poll().scan.value().nodes, rig.query.nodes);
}

TEST_F(ProcessScanning, CountsWhatItMayNotSee) {
  sim::add_process(rig.tree, {10, "job", {"/dev/npu0"}});
  rig.host.errno_by_prefix["/proc/10/fd"] = EACCES;
  EXPECT_EQ(rig.poll().scan->unreadable, 1U);
}

}  // namespace
}  // namespace npud::processes

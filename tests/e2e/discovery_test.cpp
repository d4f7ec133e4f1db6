#include <sys/stat.h>

#include "tests/e2e/log_lines.h"
#include "tests/sim/programs.h"

namespace npud::testing {
namespace {

const std::string kGaudiFailure =
    "[09:15:02.000100][SYN_API       ][error][tid:7A] synLaunch: SYN_API_CALL failed status: 26[synFail]\n";
const std::string kCoreFault =
    "[ERROR] RUNTIME(900,job):2026-03-01-09:15:02.000.100 [task.cc:1]900 Print:Aicore kernel execute failed, "
    "device_id=0, stream_id=4, report_stream_id=4, task_id=9, flip_num=0, fault "
    "kernel_name=te_add_0a1b_1__kernel0, program id=1\n";

// A simulated process of the test's own user, unless another is named.
class Discovery : public ::testing::Test {
 protected:
  std::string add_job(sim::Job job, const std::string& output = "/dev/null") {
    job.pid = 900;
    job.command = job.command.empty() ? "job" : job.command;
    job.uid = job.uid == 1000 ? ::geteuid() : job.uid;
    if (job.command == "job") job.open_files = {"/dev/dri/renderD129"};
    std::string folder = sim::add_process(tree, job);
    for (const char* descriptor : {"/fd/1", "/fd/2"}) tree.literal_link(folder + descriptor, output);
    tree.literal_link(folder + "/cwd", "/work");
    return folder;
  }

  void start() {
    rig.set_tree(tree);
    rig.start();
  }

  void put(const std::string& path, const std::string& text, std::optional<uid_t> owner = {}) const {
    append_file(rig.root + path, text);
    if (owner) {
      ASSERT_EQ(::chown((rig.root + path).c_str(), *owner, *owner), 0);
    }
  }

  // Each entry is a field that selects it, and the number of its failure.
  void write_journal(const std::string& name, const std::vector<std::pair<std::string, int>>& entries) const {
    std::string text;
    for (const auto& [field, op] : entries) {
      text += fmt::format(
          "__REALTIME_TIMESTAMP={:.0f}\n__MONOTONIC_TIMESTAMP={}\n_BOOT_ID={}\n_UID={}\n{}"
          "\nMESSAGE={}\n",
          unix_seconds_now() * 1e6, op, std::string(32, 'b'), ::geteuid(), field, submit_failure(op));
    }
    write_file(rig.folder / "export", text);
    const std::string folder = rig.root + "/var/log/journal/" + std::string(32, 'a');
    std::filesystem::create_directories(folder);
    const Outcome made =
        run({{"/lib/systemd/systemd-journal-remote", "-o", rig.folder / name, rig.folder / "export"}});
    ASSERT_EQ(made.status, 0) << made.err;
    std::filesystem::rename(rig.folder / name, folder + "/" + name);
  }

  void add_first_process(const std::string& cgroup, const std::string& output) {
    const std::string folder =
        sim::add_process(tree, {.pid = 950, .command = "init", .cgroup = cgroup, .start_ticks = 10});
    for (const char* descriptor : {"/fd/1", "/fd/2"}) tree.literal_link(folder + descriptor, output);
  }

  const std::string container = std::string(64, 'c');
  const std::string docker_log = fmt::format("/containers/{0}/{0}-json.log", container);
  DaemonRig rig{"rk3588", "{collectors: {processes: {interval: 50ms}}, artifacts: {interval: 100ms}}"};
  sim::Tree tree = sim::draw_machine("rk3588");
};

TEST_F(Discovery, FindsDefaultFoldersThatAppearLater) {
  start();
  put("/home/demo/.habana_logs/3/synapse_runtime.log", kGaudiFailure);
  EXPECT_EQ(await_events(rig, 1).at(0)["code_name"], "synFail");
  EXPECT_TRUE(rig.reaches(R"(npu_debug_artifact_bytes{vendor="gaudi",kind="logs"})", kGaudiFailure.size()));
}

TEST_F(Discovery, FindsAJobsFolderInsideItsContainer) {
  tree.folder("/containers/a/logs");
  tree.link(add_job({.environment = {"HABANA_LOGS=/logs"}}) + "/root", "/containers/a");
  start();
  put("/containers/a/logs/synapse_runtime.log", kGaudiFailure);
  const json event = await_events(rig, 1).at(0);
  EXPECT_EQ(event["source"], "job");
  EXPECT_EQ(event["pid"], 900);
}

TEST_F(Discovery, ReadsWhatAJobWroteBeforeEndingWhileTheDaemonWasDown) {
  put("/work/out", "");
  add_job({}, "/work/out");
  start();
  rig.stop(SIGTERM);
  put("/work/out", submit_failure(1));
  rig.set_faults({});
  rig.start();
  EXPECT_EQ(await_events(rig, 1).at(0)["source"], "job");
}

TEST_F(Discovery, FindsDockersAndAPodsLog) {
  const std::string id(64, 'c');
  const std::string pod = "11111111-2222-3333-4444-555555555555";
  add_job({.cgroup = "/docker/" + id}, "pipe:[5]");
  start();
  EXPECT_THAT(rig.npudctl({"status", "--json"}).out, HasSubstr("whose log npud cannot find"));
  put(fmt::format("/var/lib/docker/containers/{0}/{0}-json.log", id),
      json{{"log", submit_failure(1)}}.dump() + "\n");
  ASSERT_EQ(await_events(rig, 1).size(), 1U);

  add_job({.cgroup = "/kubepods/pod" + pod + "/" + id}, "pipe:[5]");
  rig.set_tree(tree);
  put("/var/log/pods/default_infer_" + pod + "/main/0.log",
      "2026-03-01T09:15:02Z stderr F " + submit_failure(2));
  EXPECT_THAT(await_events(rig, 2).at(1).value("path", ""), HasSubstr("/main/0.log"));
}

TEST_F(Discovery, FindsDockersLogUnderAMovedDataRoot) {
  add_first_process("/docker/" + container, "pipe:[5]");
  add_job({.cgroup = "/docker/" + container}, "pipe:[5]");
  put("/etc/docker/daemon.json", R"({"log-level": "warn", "data-root": "/data/docker/"})");
  start();
  put("/data/docker" + docker_log, json{{"log", submit_failure(1)}}.dump() + "\n");
  EXPECT_EQ(await_events(rig, 1).at(0)["path"], "/data/docker" + docker_log);
  EXPECT_TRUE(eventually([&] { return !contains(rig.npudctl({"status"}).out, "job[900]:"); }));
}

TEST_F(Discovery, AJobFromDockerExecIsUnreadAndGetsNoOtherProcesssLog) {
  add_first_process("/docker/" + container, "pipe:[5]");
  add_job({.cgroup = "/docker/" + container}, "pipe:[6]");
  put("/var/lib/docker" + docker_log, "");
  start();
  EXPECT_TRUE(
      eventually([&] { return contains(rig.npudctl({"status"}).out, "is not in its container's log"); }));
  EXPECT_EQ(rig.scrape()["npud_followed_logs"], 0);
}

TEST_F(Discovery, ASupervisedJobIsReadThroughItsContainersLog) {
  add_first_process("/docker/" + container, "pipe:[5]");
  tree.value(add_job({.cgroup = "/docker/" + container}, "pipe:[6]") + "/stat",
             "900 (job) S 950 900 900 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 5000 0 0");
  start();
  put("/var/lib/docker" + docker_log, json{{"log", submit_failure(1)}}.dump() + "\n");
  EXPECT_EQ(await_events(rig, 1).at(0)["source"], "job");
  EXPECT_THAT(rig.npudctl({"status"}).out, HasSubstr("goes to another process"));
}

TEST_F(Discovery, FindsPodmansLogInTheJournalOrInItsFile) {
  add_job({.cgroup = "/machine.slice/libpod-" + container + ".scope/container"}, "pipe:[5]");
  start();
  write_journal("one.journal",
                {{"CONTAINER_ID_FULL=" + std::string(64, 'd'), 1}, {"CONTAINER_ID_FULL=" + container, 2}});
  EXPECT_THAT(await_events(rig, 1).at(0).value("message", ""), HasSubstr("op id: 2,"));
  put("/var/lib/containers/storage/overlay-containers/" + container + "/userdata/ctr.log",
      "2026-03-01T09:15:02.120000000+01:00 stderr F " + submit_failure(3));
  EXPECT_THAT(await_events(rig, 2).at(1).value("message", ""), HasSubstr("op id: 3,"));
}

TEST_F(Discovery, FindsAUnitsJournal) {
  add_job({.cgroup = "/system.slice/infer.service"}, "socket:[5]");
  start();
  write_journal("one.journal", {{"_SYSTEMD_UNIT=other.service", 1}, {"_SYSTEMD_UNIT=infer.service", 2}});
  EXPECT_EQ(await_events(rig, 1).at(0)["path"], "journal:infer.service");
  rig.stop(SIGTERM);
  write_journal("two.journal", {{"_SYSTEMD_UNIT=infer.service", 3}});
  rig.start();
  const json events = await_events(rig, 2);
  ASSERT_EQ(events.size(), 2U);
  EXPECT_THAT(events[1]["message"].get<std::string>(), HasSubstr("op id: 3,"));
}

TEST_F(Discovery, StatusNamesHoldersWhoseOutputCannotBeRead) {
  add_job({}, "/dev/pts/3");
  start();
  EXPECT_THAT(rig.npudctl({"status"}).out, ContainsRegex("job\\[900\\]: .* terminal"));
}

TEST_F(Discovery, StatusAndDoctorNameALogFolderThatNpudIsDenied) {
  if (::geteuid() != 0) GTEST_SKIP() << "making other users' files takes root";
  tree = sim::draw_machine("gaudi2");
  // The second is another vendor's folder, which this job does not write to.
  add_job({.command = "train",
           .open_files = {"/dev/accel/accel0"},
           .environment = {"HABANA_LOGS=/nfs/logs", "ASCEND_PROCESS_LOG_PATH=/nfs/other"},
           .uid = 4002});
  rig.set_tree(tree);
  for (const std::string folder : {"/nfs/logs", "/nfs/other"}) {
    put(folder + "/synapse_runtime.log", "", 4002);
    ASSERT_EQ(::chown((rig.root + folder).c_str(), 4002, 4002), 0);
    ASSERT_EQ(::chmod((rig.root + folder).c_str(), 0700), 0);
  }
  std::vector<std::string> without_capabilities{"setpriv", "--bounding-set=-all"};
  std::ranges::copy(rig.arguments(), std::back_inserter(without_capabilities));
  const Process daemon({without_capabilities});
  const auto status_has = [&](const std::string& text) {
    return contains(rig.npudctl({"status"}).out, text);
  };

  EXPECT_TRUE(
      eventually([&] { return status_has("train[900]: errors cannot be read, as npud is denied access"); }));
  const std::string advice = rig.npudctl({"doctor", "--json"}).out;
  for (const char* part : {"job_log_denied", "train (pid 900)", "log folder /nfs/logs", "setfacl"})
    EXPECT_THAT(advice, HasSubstr(part));
  EXPECT_THAT(advice, Not(HasSubstr("/nfs/other")));
  EXPECT_THAT(rig.npudctl({"status", "--json"}, kNobody).out,
              ::testing::AllOf(HasSubstr("denied"), Not(HasSubstr("/nfs"))));

  ASSERT_EQ(::chmod((rig.root + "/nfs/logs/synapse_runtime.log").c_str(), 0600), 0);
  ASSERT_EQ(::chmod((rig.root + "/nfs/logs").c_str(), 0755), 0);
  put("/nfs/logs/open.log", kGaudiFailure, 4002);
  await_events(rig, 1);
  EXPECT_TRUE(status_has("denied access"));
  ASSERT_EQ(::chmod((rig.root + "/nfs/logs/synapse_runtime.log").c_str(), 0644), 0);
  EXPECT_TRUE(eventually([&] { return !status_has("denied access"); }));
}

TEST_F(Discovery, JoinsACoreFaultToTheCompilersFiles) {
  tree.file(
      add_job({.command = "atc.bin", .environment = {"ASCEND_WORK_PATH=/elsewhere", "HOME=/h"}}) + "/cmdline",
      std::string("atc.bin\0--debug_dir=dbg\0", 24));
  const std::string stem = "/work/dbg/kernel_meta/kernel_meta_1/kernel_meta/te_add_0a1b_1";
  for (const char* ending : {".o", ".json", ".cce", "_loc.json"}) put(stem + ending, "{}");
  start();
  ASSERT_TRUE(rig.reaches(R"(npu_debug_artifacts{vendor="ascend",kind="kernel_meta"})", 1));
  EXPECT_THAT(rig.npudctl({"artifacts", "-v"}).out, ContainsRegex("1 or 2.*te_add_0a1b_1 .*\\.cce"));
  put("/elsewhere/log/debug/plog/plog-900_1.log", kCoreFault);
  EXPECT_TRUE(eventually([&] { return contains(rig.npudctl({"events"}).out, "file: " + stem + ".cce"); }))
      << rig.npudctl({"events"}).out;
}

TEST_F(Discovery, AJobCannotMakeTheDaemonReadAnotherUsersFile) {
  if (::geteuid() != 0) GTEST_SKIP() << "making other users' files takes root";
  put("/secret/a.log", "", 4002);
  put("/work/logs/own.log", "", kNobody);
  ASSERT_EQ(::chown((rig.root + "/work/logs").c_str(), kNobody, kNobody), 0);
  for (const auto& [name, target] :
       std::map<std::string, std::string>{{"link.log", "../../secret/a.log"}, {"zero.log", "/dev/zero"}}) {
    std::filesystem::create_symlink(target, rig.root + "/work/logs/" + name);
  }
  ::mkfifo((rig.root + "/work/logs/fifo.log").c_str(), 0666);
  add_job({.environment = {"HABANA_LOGS=logs", "ASCEND_PROCESS_LOG_PATH=/secret"}, .uid = kNobody},
          "/secret/a.log");
  start();
  put("/secret/a.log", submit_failure(666));
  put("/work/logs/own.log", kGaudiFailure);
  EXPECT_EQ(await_events(rig, 1).size(), 1U);
  EXPECT_EQ(rig.scrape()["npud_followed_logs"], 1);
}

TEST_F(Discovery, OneUserCannotSeeAnothersLogText) {
  if (::geteuid() != 0) GTEST_SKIP() << "acting as other users takes root";
  put("/work/private-output", "", kNobody);
  put("/work/debug_03_01_2026_09_15_02/progress.txt.enc", "x", kNobody);
  ASSERT_EQ(::chown((rig.root + "/work/debug_03_01_2026_09_15_02").c_str(), kNobody, kNobody), 0);
  add_job({.uid = kNobody}, "/work/private-output");
  start();
  put("/work/private-output", submit_failure(4711));
  await_events(rig, 1);
  ASSERT_TRUE(
      eventually([&] { return contains(rig.npudctl({"artifacts"}, kNobody).out, "/work/debug_03"); }));
  EXPECT_THAT(events_of(rig, kNobody).dump(), HasSubstr("Conv:c4711"));

  EXPECT_EQ(events_of(rig, 4002).at(0)["kind"], "runtime_error");
  std::string visible = rig.scrape().text;
  for (const char* command : {"events", "status", "artifacts"})
    visible += rig.npudctl({command, "--json"}, 4002).out;
  for (const char* secret : {"c4711", "/work/"}) EXPECT_THAT(visible, Not(HasSubstr(secret)));
}

}  // namespace
}  // namespace npud::testing

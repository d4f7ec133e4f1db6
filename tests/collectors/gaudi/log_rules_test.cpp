#include <fmt/core.h>
#include <gmock/gmock.h>

#include "collectors/gaudi/registration.h"
#include "tests/support/log_rig.h"

namespace npud::gaudi {
namespace {

std::string logged(const std::string& time, const std::string& name, const std::string& text,
                   const std::string& tid = "7C") {
  return fmt::format("[08:00:{}][{:14}][error][tid:{}] {}\n", time, name, tid, text);
}

std::string dump_text(const std::string& reason, const std::string& second = "07") {
  return logged(second + ".100000", "SYN_DEV_FAIL", "tid 124 #DFA begin 1") +
         logged(second + ".100100", "SYN_DEV_FAIL", "#DFA reason: " + reason) +
         logged(second + ".100200", "SYN_DEV_FAIL", "     #device name:     hl1");
}

std::string kill_notice(int card) {
  return fmt::format(
      "Synapse detected a device critical error that requires a restart. Killing process in 5 "
      "seconds (hl: {}) 08:00:07 [HCL error]\n",
      card);
}

class GaudiLogs : public ::testing::Test {
 protected:
  GaudiLogs() {
    for (const std::string n : {"0", "1"}) {
      rig.index.devices.push_back({.name = "gaudi" + n,
                                   .aliases = {"hl" + n, "accel" + n},
                                   .identity = {.vendor = "gaudi", .bus_id = "0000:5" + n + ":00.0"}});
    }
  }

  CollectorSpec spec = registration();
  testing::LogRig rig{spec};
};

TEST_F(GaudiLogs, CountsItsOwnLinesOnly) {
  rig.feed(
      "(Worker pid=5) [1,0]<stdout>:[08:00:00.000001][NEW_PART ][warn ][tid:7C] text\n"
      "[2031-01-02 08:00:00.123] [COMPLEXGUID_LIB] [error] text\n"
      "[08:00:00.000001][SYN_API][debug][tid:7C] polled, status 22[synBusy]\n"
      "[2031-01-02 08:00:00.123] [server] [error] status 5[sync]\n"
      "[08:00:00.000001][server][error] text\n"
      "[08:00:00.000001][free text][error][tid:7C] text\n"
      "synStatus 0 [Success].\nsynStatus=\n[syn\n[08:00:00.000001][SYN_API      \n" +
      logged("00.000001", std::string(41, 'A'), "text"));
  EXPECT_EQ(rig.lines(), 3U);
  EXPECT_EQ(rig.lines("NEW_PART", "warning"), 1U);
  EXPECT_TRUE(rig.events().empty());
}

TEST_F(GaudiLogs, OneFailureInSeveralLogsIsOneEvent) {
  const std::string compiler = logged("01.000001", "PASS_MANAGER", "Graph optimization failed pass: fuse");
  const std::string runtime = logged("01.000002", "SYN_API", "synGraphCompile: failed status: 26[synFail]");
  rig.feed(runtime, "synapse_runtime.log");
  rig.feed(compiler, "synapse_log.txt");
  rig.feed(compiler + runtime +
           "RuntimeError: FATAL ERROR :: MODULE:PT_BRIDGE Exception in Launch thread...\n" +
           "Graph compile failed. synStatus=synStatus 26 [Generic failure].\n");
  EXPECT_EQ(rig.events().size(), 1U);
  EXPECT_EQ(rig.count(EventKind::kCompileFailure), 1U);
  EXPECT_EQ(rig.code_count("26"), 1U);
}

TEST_F(GaudiLogs, RepeatsThreadsAndStatusesTellFailuresApart) {
  const std::string line = logged("01.000001", "SYN_API", "copy status 34[synMappingNotFound]");
  const std::string text = line + line +
                           logged("01.000002", "SYN_API", "wait status 34[synMappingNotFound]", "7D") +
                           logged("01.000003", "SYN_API", "allocate status 4[synOutOfDeviceMemory]") +
                           logged("01.000004", "PT_BRIDGE", "synStatus=26 [Generic failure]") +
                           logged("09.000000", "PT_BRIDGE", "later synStatus=77 [New]");
  rig.feed(text);
  rig.feed(text, "console");
  EXPECT_EQ(rig.code_count("34"), 3U);
  EXPECT_EQ(rig.count(EventKind::kOutOfMemory), 1U);
  EXPECT_EQ(rig.code_count("26"), 0U);
  EXPECT_EQ(rig.events().back().code_name, "unknown");
}

TEST_F(GaudiLogs, EachExceptionOfEachRankIsAnEvent) {
  rig.feed(
      "[rank0]: RuntimeError: [Rank:0] FATAL ERROR :: MODULE:PT_BRIDGE Exception in Lowering thread...\n"
      "[rank1]: RuntimeError: synStatus=9 [Device-type mismatch]\n"
      "[rank1]: RuntimeError: synStatus=9 [Device-type mismatch]\n"
      "[rank0]: [Rank:0] FATAL ERROR :: MODULE:PT_DEVMEM Allocation failed for size::4096 (0)MB\n");
  ASSERT_EQ(rig.events().size(), 3U);
  EXPECT_EQ(rig.count(EventKind::kOutOfMemory), 1U);
  EXPECT_EQ(rig.events()[0].details["requested_bytes"], "4096");
}

TEST_F(GaudiLogs, ADumpAndItsNoticeAreOneFailure) {
  rig.feed(dump_text("signal (code 0x4000000)", "02"), "dfa_log.txt");
  rig.feed(dump_text("razwi (code 0x80000)", "03") + kill_notice(0), "dfa_api.txt");
  EXPECT_TRUE(rig.events().empty());
  EXPECT_EQ(rig.lines(), 3U);
  rig.feed(dump_text("hclFailed (code 0x20000)") +
               logged("30.000000", "SYN_DEV_FAIL", "#DFA reason: deviceReset (code 0x40000000)", "7D"),
           "dfa_log.txt");
  rig.feed(kill_notice(1) + kill_notice(0));
  const auto events = rig.events();
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[0].code_name, "hclFailed");
  EXPECT_EQ(events[0].device, "gaudi1");
  EXPECT_EQ(events[1].device, "gaudi0");
  EXPECT_EQ(rig.health("gaudi1"), HealthState::kOk);
}

TEST_F(GaudiLogs, RanksThatFailInOneSecondStayApart) {
  for (const std::string rank : {"0", "1"}) {
    const std::string dump =
        logged("07.100000", "SYN_DEV_FAIL", "#DFA reason: razwi (code 0x80000)", "A" + rank);
    rig.feed(dump, rank + "/dfa_log.txt");
    rig.feed(dump, "console" + rank);
  }
  EXPECT_EQ(rig.events().size(), 2U);
  rig.feed(kill_notice(0), "console0");
  rig.feed(kill_notice(1), "console1");
  ASSERT_EQ(rig.events().size(), 2U);
  EXPECT_EQ(rig.events()[0].device, "gaudi0");
  EXPECT_EQ(rig.events()[1].device, "gaudi1");
}

TEST_F(GaudiLogs, ALoggedFailureTakesOneExceptionOfItsProcess) {
  const std::string raised = "RuntimeError: synStatus=8 [Device not found]\n";
  rig.origin("file").pid = rig.origin("stderr").pid = 41;
  rig.origin("other").pid = 42;
  rig.feed(logged("01.000001", "SYN_API", "acquire status 8[synNoDeviceFound]"), "file");
  rig.feed(raised, "other");
  rig.feed("RuntimeError: synStatus=9 [Device-type mismatch]\n", "stderr");
  EXPECT_EQ(rig.events().size(), 3U);
  rig.feed(raised, "stderr");
  EXPECT_EQ(rig.events().size(), 3U);
  rig.feed(raised, "stderr");
  EXPECT_EQ(rig.events().size(), 4U);
  // The file can also be read second.
  rig.feed(logged("05.000001", "SYN_API", "acquire status 8[synNoDeviceFound]"), "file");
  EXPECT_EQ(rig.events().size(), 4U);
}

TEST_F(GaudiLogs, DumpsAreDescribedAndRelated) {
  testing::FakeDump signalled("/a", {{"dfa_log.txt", dump_text("signal (code 0x4000000)")}});
  testing::FakeDump other("/b", {{"dfa_log.txt", dump_text("razwi (code 0x80000)", "50")}});
  testing::FakeDump own(
      "/c", {{"dfa_log.txt", dump_text("razwi (code 0x80000)")}, {"dfa_api.txt", ""}, {"hcl.log", ""}});
  Artifact artifact;
  spec.artifacts.describe(own, artifact);
  EXPECT_EQ(artifact.summary, "device failure: razwi");
  EXPECT_EQ(spec.artifacts.kind_of("dfa_logs.2.zip", false), "dfa");
  EXPECT_EQ(spec.artifacts.kind_of("dfa_notes.py", false), "");
  rig.feed(kill_notice(1));
  const Event event = rig.events().at(0);
  EXPECT_THAT(spec.artifacts.relate(event, {&signalled, &other, &own})->files,
              ::testing::ElementsAre("/c/dfa_api.txt", "/c/dfa_log.txt"));
  EXPECT_NE(spec.artifacts.relate(event, {&other})->note, "");
  EXPECT_FALSE(spec.artifacts.relate(Event(), {&own}));
}

TEST_F(GaudiLogs, KernelFaultsHoldUntilRecovery) {
  rig.feed_kernel(
      "accel accel1: EQ heartbeat event was not received!\n"
      "accel accel1: Device heartbeat failed! PCI link is broken\n"
      "habanalabs hl0: Command submission 8 has not finished in time!\n"
      "habanalabs hl0: Command submission 9 has not finished in time!\n"
      "habanalabs hl0: ECC error detected. address: 0x10\n"
      "habanalabs hl0: ECC error detected. address: 0x10\n"
      "accel accel5: Going to reset device\n");
  EXPECT_EQ(rig.events().size(), 4U);
  EXPECT_EQ(rig.count(EventKind::kMemoryError), 2U);
  EXPECT_EQ(rig.health("gaudi0"), HealthState::kDegraded);
  EXPECT_EQ(rig.health("gaudi1"), HealthState::kFailed);
  rig.feed_kernel(
      "habanalabs 0000:50:00.0: Successfully finished resetting the 0000:50:00.0 device\n"
      "accel accel1: Successfully added device 0000:51:00.0 to habanalabs driver\n");
  EXPECT_EQ(rig.health("gaudi0"), HealthState::kOk);
  EXPECT_EQ(rig.health("gaudi1"), HealthState::kOk);
}

TEST_F(GaudiLogs, AJobsTroubleLeavesHealthAlone) {
  rig.feed_kernel(
      "habanalabs hl0: Received unexpected user error interrupt\n"
      "habanalabs hl0: Received TPC assert\n"
      "habanalabs hl0: Failed to create context -12\n"
      "habanalabs hl0: Clock throttling due to power consumption\n"
      "habanalabs hl0: User process closed FD but device still in use\n"
      "habanalabs hl0: Going to reset device\n");
  EXPECT_EQ(rig.events().size(), 6U);
  EXPECT_EQ(rig.health("gaudi0"), HealthState::kOk);
  rig.feed_kernel("habanalabs hl0: Going to reset device\n");
  EXPECT_EQ(rig.count(EventKind::kReset), 2U);
  EXPECT_EQ(rig.health("gaudi0"), HealthState::kDegraded);
}

TEST_F(GaudiLogs, FoldersAndCopies) {
  const LogRules& logs = spec.logs;
  EXPECT_EQ(logs.job_folders({.environment = {{"HOME", "/h"}, {"ID", "../x"}}}).at(0), "/h/.habana_logs");
  EXPECT_EQ(logs.job_folders({.environment = {{"HABANA_LOGS", "/l/"}, {"HLS_ID", "1"}, {"ID", "9"}}}).at(0),
            "/l/1/9");
  EXPECT_TRUE(logs.is_second_copy("graph_compiler.log", {"synapse_log.txt"}));
  EXPECT_FALSE(logs.is_second_copy("graph_compiler.log", {"hcl.log"}));
  EXPECT_TRUE(logs.is_second_copy("dfa_dmesg.txt", {}));
  EXPECT_FALSE(logs.is_second_copy("dfa_log.txt", {}));
  EXPECT_TRUE(logs.console_repeats_files({.environment = {{"ENABLE_CONSOLE", "True"}}}));
  EXPECT_FALSE(logs.console_repeats_files({}));
}

TEST_F(GaudiLogs, ExplainsEveryCode) {
  for (int status = 0; status <= 47; ++status) {
    const Explanation found = explain(spec, std::to_string(status)).value_or(Explanation());
    EXPECT_NE(found.next_step, "") << status;
  }
  EXPECT_EQ(explain(spec, "SYNDEVICERESET")->code, "17");
  EXPECT_EQ(explain(spec, "0x80000")->name, "razwi");
  for (const char* query : {"48", "507035", "EZ9999", "unknown", ""}) EXPECT_FALSE(explain(spec, query));
}

}  // namespace
}  // namespace npud::gaudi

#include "npudctl/bundle/vendor_text.h"

#include <gmock/gmock.h>

#include "core/base/text.h"
#include "npudctl/bundle/word_filter.h"
#include "tests/support/files.h"

namespace npud {
namespace {

std::string kept_of(const std::string& line, LineSource source = LineSource::kFile) {
  return vendor_text(line, source).value_or("(nothing)");
}

const std::vector<std::string>& logged_lines() {
  static const std::vector<std::string> lines{
      "E RKNN: [10:00:00.000] failed to submit!, op id: 3, op name: Conv:/stem/quokka.0, flags: 0x5",
      "E rkllm: matmul(w4a16) run failed",
      "[ERROR] RUNTIME(41,trainer):2025-02-03-04:05:06.007.008 [stream.cc:90]41 GetError:stream_id=4 failed.",
      "EZ1001: [PID: 41] 2025-02-03-04:05:06.007.008 self not implemented for DT_INT4.",
      "[04:05:06.000007][SYN_API       ][error][tid:2F] synLaunch: failed status: 26[synFail]",
      "ERROR [rebel-compiler] Export failed. Elapsed time: 0:00:03",
      "E [vsi_nn_graph.c:setup_node:400]Setup node[5] RESIZE fail",
      "RuntimeError: Graph compile failed. synStatus=synStatus 26 [Generic failure].",
      "RBLNRuntimeError: Inference failed: 501"};
  return lines;
}

TEST(VendorText, IsKeptFromWhereItBegins) {
  for (const std::string& line : logged_lines()) {
    for (const char* before :
         {"", "[rank2]: ", "(Worker pid=7) ERROR 01-02 03:04:05 [core.py:6] ", "MQTT_PASS=Mq77pass ",
          "for Ottoline: 40%|####  | 4/10 [00:01<00:02, 3.1it/s]", "sending to Ottoline\r"})
      EXPECT_EQ(kept_of(before + line), line) << before;
  }
}

TEST(VendorText, EndsWhereAQuotationDoes) {
  for (const std::string& line : logged_lines()) {
    EXPECT_EQ(kept_of(R"({"key": "Zq81", "msg": ")" + line + R"(", "id": 4711})"), line + " [...]");
    EXPECT_EQ(kept_of("Ottoline asks why " + line + " my PIN is 4711"), line + " [...]");
    EXPECT_EQ(kept_of(line + "\rOttoline 40%"), line + " [...]");
    for (const char* rest :
         {" api_key=Zq81", " FROB_ID=Zq81", " Zq81LmNo55", " {'to': 'Ottoline'}", " rtsp://ottoline/cam"})
      EXPECT_EQ(kept_of(line + rest), line + " [...]") << rest;
  }
}

TEST(VendorText, OfALoggerMayHaveUnknownWords) {
  for (const char* line : {"[ERROR] GE(41,atc):2025-02-03-04:05:06.007.008 [a.cc:9]Frobnicator is wedged",
                           "[04:05:06.000007][HCL][error][tid:2F] Frobnicator is wedged",
                           "W RKNN: [10:00:00.000] the frobnicator of this layer is not supported"})
    EXPECT_EQ(kept_of(std::string("[rank0]: ") + line), line);
  EXPECT_EQ(kept_of("Ottoline        Frobnicator init failed.[FUNC:Init][FILE:a.cc][LINE:9] Ottoline"),
            "Frobnicator init failed.[FUNC:Init][FILE:a.cc][LINE:9] [...]");
}

TEST(VendorText, IsNotAllThatFollowsAnotherLoggersHeadOrALanguageModels) {
  for (const std::string head : {"[2025-02-03 04:05:06.007][shop   ][info ][tid:2F] ",
                                 "[INFO] AUTH(77,server):2025-02-03-04:05:06.007 ",
                                 "I rkllm: input text: can you write a message to "})
    EXPECT_THAT(kept_of(head + "Ottoline"), ::testing::Not(::testing::HasSubstr("Ottoline"))) << head;
}

TEST(VendorText, HasNothingOfAWriterThatCameBetweenHeadAndMessage) {
  for (const char* other : {"dear Ottoline", "the new one is Zq81LmNo55", "Server2024", "我的密码"})
    EXPECT_THAT(kept_of(std::string("E RKNN: [10:00:00.000] ") + other),
                ::testing::MatchesRegex(R"(E RKNN: \[10:00:00.000\]( the new one is)? \[...\])"));
}

TEST(VendorText, IsNotALineThatOnlyNamesAVendor) {
  for (const char* line :
       {"RKNN model for Ottoline is ready", "ask habanalabs about it", "ERROR: Ottoline", "",
        "[2025-02-03 04:05:06.007] [shop] [error] Ottoline", "  File \"rknn.py\", line 3"})
    EXPECT_EQ(kept_of(line), "(nothing)");
}

TEST(VendorText, OfADriverIsWholeOnlyInTheKernelLog) {
  const std::string line = "habanalabs 0000:af:00.0: frobnicator wedged";
  EXPECT_EQ(kept_of(line, LineSource::kKernel), line);
  EXPECT_EQ(kept_of(line), "habanalabs 0000:af:00.0: [...]");
  EXPECT_EQ(kept_of("etnaviv-gpu 1.npu: offending task: cam (cam 4711)", LineSource::kKernel),
            "etnaviv-gpu 1.npu: offending task: cam [...]");
}

TEST(WordFilter, KeepsWhatAPollSaysOfRisingErrors) {
  for (const char* message :
       {"uncorrectable memory errors rose from 0 to 3", "fatal PCIe errors rose from 1 to 2"})
    EXPECT_EQ(WordFilter().apply(message), message);
}

TEST(WordFilter, KeepsKnownWordsAndGivesPathsStandIns) {
  WordFilter filter;
  EXPECT_EQ(filter.apply("npu-smi exited with status 1: dear Ottoline 4711 failed\nret is -8005"),
            "npu-smi exited with status 1: [...] failed\nret is -8005");
  EXPECT_EQ(filter.apply("'/srv/ottoline/merger.log': Permission denied"),
            "'/srv/name1/name2.log': Permission denied");
  EXPECT_EQ(filter.apply_to_path("/srv/ottoline/ascend/log/plog-41_20250203040506007.log"),
            "/srv/name1/ascend/log/plog-41_20250203040506007.log");
  filter.vocabulary.learn("0000:af:00.0");
  EXPECT_EQ(filter.apply("0000:af:00.0 is gone"), "0000:af:00.0 is gone");
}

class PublicLogs : public testing::ReferenceTest {};

TEST_F(PublicLogs, KeepEachLineOfAVendorsLogger) {
  const std::vector<std::pair<std::string, std::string>> logs{
      {"ascend", "plog-155320_20250508095618528.log"},   {"ascend", "plog-1592007_20240912164003456.log"},
      {"gaudi", "log_console_1.18_compile_failure.txt"}, {"gaudi", "log_hcl_1.9.0.log"},
      {"rebellions", "log_search_num_threads.txt"},      {"rockchip", "log-1.3.0-submit-failed.log"},
      {"rockchip", "log-2.3.2-submit-failed.log"},       {"rockchip", "log-2.3.0-full-run.log"}};
  for (const auto& [vendor, name] : logs) {
    const std::string text = sample(vendor, name);
    ASSERT_NE(text, "") << name;
    for (const std::string_view line : split_lines(text)) {
      if (contains(line, "] ")) {
        EXPECT_EQ(kept_of(std::string(line)), printable(trim(line), 2000)) << name;
      }
    }
  }
}

}  // namespace
}  // namespace npud

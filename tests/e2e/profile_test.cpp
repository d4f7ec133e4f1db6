#include <fmt/core.h>

#include "tests/e2e/e2e.h"

namespace npud::testing {
namespace {

const std::string kMarkupName = "</script></td><img/src=x/onerror=document.title=1><b>&amp;";

// Three layers that take 1009 us, plus the first one's time.
std::string rknn_table(int conv_us, const std::string& name = "Gather:pick") {
  const auto row = [](const auto&... cells) {
    return fmt::format(
        "D RKNN: [10:00:00.000] {:<5}{:<17}{:<9}{:<7}{:<14}{:<14}{:<25}{:<13}{:<21}{:<21}{:<13}{}\n",
        cells...);
  };
  return row("ID", "OpType", "DataType", "Target", "InputShape", "OutputShape", "Cycles(DDR/NPU/Total)",
             "Time(us)", "MacUsage(%)", "WorkLoad(0/1/2)", "RW(KB)", "FullName") +
         row(1, "Conv", "INT8", "NPU", "(1,3,8,8)", "(1,4,8,8)", "400/100/400", conv_us, "20.00/0.00/0.00",
             "100.0%/0.0%/0.0%", 12, "Conv:stem") +
         row(2, "Gather", "INT8", "CPU", "(1,4,8,8)", "(1,2,8,8)", "0/0/0", 1000, "", "0.0%/0.0%/0.0%", 1,
             name) +
         row(3, "OutputOperator", "INT8", "CPU", "(1,2,8,8)", "\\", "0/0/0", 9, "", "0.0%/0.0%/0.0%", 1,
             "OutputOperator:out") +
         fmt::format("D RKNN: [10:00:00.000] Total Operator Elapsed Per Frame Time(us): {}\n",
                     conv_us + 1009);
}

Outcome npudctl_profile(std::vector<std::string> words) {
  words.insert(words.begin(), {build_path("bin/npudctl"), "profile"});
  return run({words});
}

class ProfileCommand : public ::testing::Test {
 protected:
  std::string saved(const std::string& name, const std::string& text) const {
    write_file(folder / name, text);
    return folder / name;
  }

  TempFolder folder;
  std::string log = saved("run.log", "starting\n" + rknn_table(200) + "done\n");
};

TEST_F(ProfileCommand, NamesTheCauseInAFileOrAPipe) {
  const Outcome direct = npudctl_profile({log});
  EXPECT_EQ(direct.status, 0) << direct.err;
  EXPECT_THAT(direct.out, HasSubstr("Total: 1.21 ms in 1 run"));
  EXPECT_THAT(direct.out, HasSubstr("1. 1 operator falls back to the CPU (up to 1 ms at stake)"));
  EXPECT_EQ(run({{"sh", "-c", R"(gzip <"$1" | "$0" profile -)", build_path("bin/npudctl"), log}}).out,
            direct.out);
  EXPECT_THAT(npudctl_profile({log, "--csv"}).out, HasSubstr("\n2,Gather:pick,Gather,cpu,0.001,true,"));
  EXPECT_EQ(npudctl_profile({log, "--trace", folder / "trace.json"}).status, 0);
  EXPECT_EQ(json::parse(read_file(folder / "trace.json"))["traceEvents"].back()["ts"], 1200);
}

TEST_F(ProfileCommand, ReadsNoBreakSpacesAsBlanks) {
  const std::string pasted = saved("pasted.log",
                                   "INFO [rebel-compiler] Testing\u00a0with 4 threads.\n"
                                   "INFO [rebel-compiler] 9 runs: Average execution time =\u00a02.00 ms\n");
  EXPECT_THAT(npudctl_profile({pasted}).out, HasSubstr("RBLN_NUM_THREADS=4"));
}

TEST_F(ProfileCommand, SaysHowToMakeAProfile) {
  const Outcome outcome = npudctl_profile({saved("other.log", "hello\n"), "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("RKNN_LOG_LEVEL"));
  EXPECT_THAT(npudctl_profile({"--socket", folder / "absent.sock"}).err, HasSubstr("npudctl profile FILE"));
}

TEST_F(ProfileCommand, PicksOneOfSeveralModels) {
  const std::string both = saved("both.log", rknn_table(200, "first") + rknn_table(200, "second"));
  EXPECT_THAT(npudctl_profile({both}).out, HasSubstr("second"));
  EXPECT_THAT(npudctl_profile({both, "--model", "2"}).out, HasSubstr("first"));
  EXPECT_EQ(npudctl_profile({both, "--model", "3"}).status, 1);
}

TEST_F(ProfileCommand, GatesAgainstASavedBaseline) {
  const std::string baseline = saved("baseline.json", npudctl_profile({log, "--json"}).out);
  const std::string slow = saved("slow.log", rknn_table(400));
  EXPECT_EQ(npudctl_profile({slow, "--compare", baseline}).status, 0);
  EXPECT_EQ(npudctl_profile({slow, "--compare", baseline, "--fail-over", "20%"}).status, 0);
  EXPECT_EQ(npudctl_profile({baseline, "--compare", slow, "--fail-over", "0%"}).status, 0);
  const Outcome over = npudctl_profile({slow, "--compare", baseline, "--fail-over", "10%", "--json"});
  EXPECT_EQ(over.status, 1);
  EXPECT_THAT(over.err, HasSubstr("+16.54%, over the limit of 10%"));
  EXPECT_EQ(json::parse(over.out)["layers"][0]["change"], "slower");
  EXPECT_EQ(npudctl_profile({slow, "--compare", "", "--fail-over", "20%"}).status, 1);
}

TEST_F(ProfileCommand, ThePageHoldsTheComparisonAlsoWhenTheGateFails) {
  const std::string page = folder / "page.html";
  const std::string slow = saved("slow.log", rknn_table(400));
  EXPECT_EQ(npudctl_profile({slow, "--compare", log, "--fail-over", "10%", "--html", page}).status, 1);
  for (const char* part : {"Failed: the total changed by +16.54%", "1.21 ms before, 1.41 ms now", "+200 us",
                           ">Layer 2, Gather:pick: 1 ms</p>", "plain cpu is an input or output"})
    EXPECT_THAT(read_file(page), HasSubstr(part));
}

TEST_F(ProfileCommand, RefusesWrongUsage) {
  const std::vector<std::vector<std::string>> cases{{log, "--fail-over", "10%"},
                                                    {log, "--compare", log, "--fail-over", "0.1"},
                                                    {log, "--compare", log, "--fail-over", "-1%"},
                                                    {log, "--csv", "--json"},
                                                    {log, "--model", "0"},
                                                    {log, "--source", "app"},
                                                    {"-", "--compare", "-"},
                                                    {log, "--html", log}};
  for (const auto& words : cases) EXPECT_EQ(npudctl_profile(words).status, 2) << join(words, " ");
  EXPECT_EQ(npudctl_profile({log, "--html", folder / "absent/page.html"}).status, 1);
}

TEST_F(ProfileCommand, ThePageSortsAndKeepsMarkupAsText) {
  if (run({{"sh", "-c", "command -v chromium"}}).status != 0) GTEST_SKIP() << "needs chromium";
  const std::string page = folder / "page.html";
  ASSERT_EQ(npudctl_profile({saved("markup.log", rknn_table(200, kMarkupName)), "--html", page}).status, 0);
  append_file(page, R"(<script>
    const table = document.getElementById("layers");
    const header = key => table.querySelector(`th[data-key=${key}]`);
    const column = key => Array.from(table.tBodies[0].rows, row => row.cells[header(key).cellIndex].textContent);
    const seen = {name: column("name")[1], orders: [], bars: document.querySelectorAll("#chart rect").length,
                  foreign: document.querySelectorAll("img, b, [src], [href]").length};
    for (const key of ["seconds", "seconds", "op", "id"]) {
      header(key).querySelector("button").click();
      seen.orders.push(column("id").join(""));
    }
    seen.fits = [...document.querySelectorAll(".scroll")].every(box => box.scrollWidth <= box.clientWidth);
    document.body.textContent = "|" + encodeURIComponent(JSON.stringify(seen)) + "|";
    document.head.remove();
  </script>)");
  Launch browser{{"chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                  "--disable-background-networking", "--disable-component-update", "--disable-sync",
                  "--user-data-dir=" + (folder / "browser"), "--dump-dom", "file://" + page},
                 {"HOME=" + folder.path()}};
  if (::geteuid() == 0) browser.arguments.emplace_back("--no-sandbox");
  const Outcome shown = run(browser);
  const auto parts = split(shown.out, '|');
  ASSERT_EQ(parts.size(), 3U) << shown.out << shown.err;
  const json expected{{"name", kMarkupName},
                      {"orders", {"213", "312", "123", "123"}},
                      {"bars", 3},
                      {"foreign", 0},
                      {"fits", true}};
  EXPECT_EQ(json::parse(percent_decode(parts[1])), expected);
}

using ProfileSample = ReferenceTest;

TEST_F(ProfileSample, MobileNet) {
  const std::string path = sample_path("rockchip", "perf-1.5.2-khadas-mobilenet.log");
  const json profile = json::parse(npudctl_profile({path, "--json"}).out);
  EXPECT_EQ(profile["layers"].size(), 33U);
  EXPECT_NEAR(profile["total_seconds"].get<double>(), 3387e-6, 1e-9);
  EXPECT_THAT(npudctl_profile({path}).out, ContainsRegex("Slowest layers\n[^\n]*\n +4 +Conv"));
}

}  // namespace
}  // namespace npud::testing

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "analysis/logs/grouper.h"
#include "collectors/accel/fdinfo.h"
#include "collectors/ascend/info_table.h"
#include "collectors/devfreq/parsers.h"
#include "collectors/gaudi/smi_csv.h"
#include "collectors/gaudi/smi_table.h"
#include "collectors/rebellions/listing.h"
#include "collectors/registry.h"
#include "collectors/rockchip/parsers.h"
#include "collectors/vivante/parsers.h"
#include "core/base/text.h"

// Each vendor's parsers alone, on text in memory. parser_speed.cpp supplies the text.
namespace npud::bench {
namespace {

class CountingSink : public LogSink {
 public:
  void count_line(const std::string& /*vendor*/, std::string_view /*component*/,
                  LogLevel /*level*/) override {
    ++lines;
  }

  size_t lines = 0;
};

std::string input(const std::string& name) {
  const char* folder = std::getenv("NPUD_BENCH_INPUTS");
  std::ostringstream text;
  if (folder != nullptr) text << std::ifstream(fmt::format("{}/{}", folder, name)).rdbuf();
  return text.str();
}

// `parse` returns how many things it found.
void measure(benchmark::State& state, const std::string& text, size_t expected,
             const std::function<size_t()>& parse) {
  while (state.KeepRunning()) {
    if (text.empty() || parse() != expected) {
      state.SkipWithError("the input is missing or was misread");
      return;
    }
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
  state.SetItemsProcessed(state.iterations() * std::ranges::count(text, '\n'));
}

void status(benchmark::State& state, const char* name, size_t expected, size_t (*parse)(std::string_view)) {
  const std::string text = input(name);
  measure(state, text, expected, [&] { return parse(text); });
}

void log_of(benchmark::State& state, const std::string& vendor) {
  const RuleBook book(builtin_collectors());
  const std::string text = input(vendor + ".log");
  const auto lines = split_lines(text);
  LogStream stream;
  measure(state, text, lines.size(), [&] {
    CountingSink sink;
    Grouper grouper(book, stream, sink);
    for (const std::string_view line : lines) grouper.read({line, "job.log", ++stream.lines});
    return sink.lines;
  });
}

size_t cores_in_load(std::string_view text) {
  return rockchip::parse_load(text).size();
}
size_t clients_in_vidmem(std::string_view text) {
  return vivante::parse_vidmem(text).size();
}
size_t chips_in_info(std::string_view text) {
  return ascend::parse_info_table(text).chips.size();
}
size_t cards_in_csv(std::string_view text) {
  return gaudi::parse_csv(text).size();
}
size_t cards_in_table(std::string_view text) {
  return gaudi::parse_table(text).cards.size();
}
size_t dies_in_json(std::string_view text) {
  return rebellions::parse_json(text).value().devices.size();
}
size_t dies_in_table(std::string_view text) {
  return rebellions::parse_table(text).value().devices.size();
}
size_t engines_in_fdinfo(std::string_view text) {
  return accel::parse_fdinfo(text).engines.size();
}
size_t steps_in_trans_stat(std::string_view text) {
  return devfreq::parse_trans_stat(text).milliseconds_by_hertz.size();
}

// NOLINTBEGIN(bugprone-throwing-static-initialization): that is how Google Benchmark registers
BENCHMARK_CAPTURE(log_of, rockchip, "rockchip")->Name("Rockchip's log");
BENCHMARK_CAPTURE(status, load, "load", 3, cores_in_load)->Name("Rockchip's load");
BENCHMARK_CAPTURE(log_of, vivante, "vivante")->Name("Vivante's log");
BENCHMARK_CAPTURE(status, vidmem, "vidmem", 2, clients_in_vidmem)->Name("Vivante's vidmem");
BENCHMARK_CAPTURE(log_of, ascend, "ascend")->Name("Ascend's log");
BENCHMARK_CAPTURE(status, info, "npu-smi", 16, chips_in_info)->Name("npu-smi's table of 16 chips");
BENCHMARK_CAPTURE(log_of, gaudi, "gaudi")->Name("Gaudi's log");
BENCHMARK_CAPTURE(status, csv, "hl-smi.csv", 8, cards_in_csv)->Name("hl-smi's CSV of 8 cards");
BENCHMARK_CAPTURE(status, table, "hl-smi", 8, cards_in_table)->Name("hl-smi's table of 8 cards");
BENCHMARK_CAPTURE(log_of, rebellions, "rebellions")->Name("Rebellions' log");
BENCHMARK_CAPTURE(status, json, "rbln-smi.json", 8, dies_in_json)->Name("rbln-smi's JSON of 8 dies");
BENCHMARK_CAPTURE(status, dies, "rbln-smi", 8, dies_in_table)->Name("rbln-smi's table of 8 dies");
BENCHMARK_CAPTURE(status, fdinfo, "fdinfo", 1, engines_in_fdinfo)->Name("an accel client's fdinfo");
BENCHMARK_CAPTURE(status, steps, "trans_stat", 8, steps_in_trans_stat)->Name("devfreq's trans_stat");
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace
}  // namespace npud::bench

BENCHMARK_MAIN();

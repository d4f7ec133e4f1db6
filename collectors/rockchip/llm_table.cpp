#include "collectors/rockchip/llm_table.h"

#include "collectors/rockchip/layer_row.h"
#include "collectors/rockchip/runtime_line.h"
#include "core/base/text.h"

namespace npud::rockchip {
namespace {

constexpr int kLlmTableLines = 10;
constexpr double kMebibyte = 1024.0 * 1024;

void give_figure(ProfileSink& sink, const std::string& name, std::string_view cell, double unit) {
  const Figure value = parse_amount(cell);
  sink.figure(name, value ? Figure(*value * unit) : std::nullopt);
}

}  // namespace

void LlmTable::read_line(std::string_view line, ProfileSink& sink) {
  if (contains(line, "Time per Token (ms)")) is_open_ = true;
  const auto parsed = contains(line, "rkllm") ? parse_runtime_line(line) : std::nullopt;
  if (parsed && parsed->component == "rkllm") {
    read_message(parsed->message, sink);
  } else if (contains(line, "Time per Token (ms)")) {
    bare_lines_left_ = kLlmTableLines;
  } else if (bare_lines_left_ > 0) {
    --bare_lines_left_;
    read_message(line, sink);
  } else if (contains(line, "Model init time (ms)")) {
    read_message(line, sink);
  }
}

bool LlmTable::is_cut_row(std::string_view line) {
  if (!contains(line, "Prefill ") && !contains(line, "Generate ")) return false;
  const std::string_view last = split_words(line).back();
  return last.size() < 3 || last[last.size() - 3] != '.';
}

void LlmTable::read_stage(const std::vector<std::string_view>& cells, ProfileSink& sink) {
  const Figure milliseconds = parse_amount(cells[1]);
  if (!milliseconds) return;
  const std::string stage = lower_case(cells[0]);
  is_open_ = stage == "prefill";
  give_figure(sink, stage + "_seconds", cells[1], 1e-3);
  give_figure(sink, stage + "_tokens", cells[2], 1);
  give_figure(sink, stage + "_tokens_per_second", cells[4], 1);

  StageSum& sum = sums_[stage];
  sum.seconds += *milliseconds / 1e3;
  sum.tokens += parse_amount(cells[2]).value_or(0);
  if (++sum.answers > 1 && sum.seconds > 0)
    sink.figure(stage + "_overall_tokens_per_second", sum.tokens / sum.seconds);
}

void LlmTable::read_message(std::string_view message, ProfileSink& sink) {
  const auto words = split_words(message, " \t>");
  if (words.empty()) return;
  const Figure memory_unit = std::exchange(memory_unit_, std::nullopt);
  if (memory_unit && words.size() == 1) {
    give_figure(sink, "peak_memory_bytes", words[0], *memory_unit);
  } else if (words.size() >= 5 && (words[0] == "Prefill" || words[0] == "Generate")) {
    read_stage(words, sink);
  } else if (words.size() >= 3 && words[0] == "Init" && words[2] == "/") {
    give_figure(sink, "init_seconds", words[1], 1e-3);
  } else if (const auto time = after(message, "Model init time (ms)")) {
    give_figure(sink, "init_seconds", trim(*time), 1e-3);
  } else if (const auto path = after(message, "loading rkllm model from ")) {
    const std::string earlier = std::exchange(model_file_, std::string(trim(*path)));
    if (!earlier.empty() && earlier != model_file_)
      sink.doubt("the answers of several language models are mixed; give each model a log of its own");
  } else if (contains(message, "Memory Usage (GB)")) {
    memory_unit_ = 1024 * kMebibyte;
  } else if (contains(message, "Memory Usage (MB)")) {
    memory_unit_ = kMebibyte;
  }
}

}  // namespace npud::rockchip

#include "collectors/vivante/profile_reader.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "collectors/vivante/fallbacks.h"
#include "collectors/vivante/profile_lines.h"
#include "core/base/phrases.h"
#include "core/base/text.h"

namespace npud::vivante {
namespace {

constexpr std::string_view kTimeKey = "execution time:";
// The cycle counters have 32 bits, and the fastest known clock is 1 GHz.
constexpr double kCycleWrapSeconds = 4.29;
// A run takes at least as long as its operations, and a time that has lost a digit is a tenth of itself.
constexpr double kLostDigitFactor = 5;

// Every line of interest has one of these, except for those of the FallbackLedger.
constexpr Phrases kProfileMarks{"operation[",
                                kTimeKey,
                                "op_abs_id:",
                                "abs_op_id:",
                                "(MByte)",
                                "GPUTOTALCYCLES",
                                "GPUIDLECYCLES",
                                "VPC_ELAPSETIME:",
                                "Run the ",
                                "Inference timings in us:",
                                " curr=",
                                "Vx delegate: ",
                                "Create Neural Network:",
                                "Verify Graph:",
                                "#productname=",
                                "Created VX Thread",
                                "Exit VX Thread",
                                "Start run graph [",
                                "Running benchmark for ",
                                "*Show Perf*"};

bool word_precedes(std::string_view line, std::string_view key) {
  const std::string_view head = trim(line.substr(0, line.find(key)));
  return !head.empty() && std::isalpha(static_cast<unsigned char>(head.back())) != 0;
}

bool has_lost_digits(const Run& run) {
  double sum = 0;
  for (const Layer& layer : run.layers) sum += layer.seconds.value_or(0);
  return run.seconds && sum > kLostDigitFactor * *run.seconds;
}

size_t identity_of(const Layer& layer) {
  return std::hash<std::string>()(layer.op + layer.name) + static_cast<size_t>(layer.id);
}

class VivanteProfileReader : public ProfileReader {
 public:
  void read_line(std::string_view line, ProfileSink& sink) override {
    if (!kProfileMarks.any_in(line) && !FallbackLedger::may_read(line)) return;
    if (read_record(line, sink) || read_run_end(line, sink)) return;
    // The benchmark's last run is still open, and comes before its summary.
    if (BenchmarkTimings::is_closing(line)) end_runs(sink);
    if (!benchmark_.read(line, sink)) read_load(line, sink);
  }

  // A whole time ends in its unit.
  void read_unended_line(std::string_view line, ProfileSink& sink) override {
    const bool is_whole =
        trim(line).ends_with("us") || contains(line, "Exit VX Thread") || benchmark_.confirms(line);
    if (is_whole || !kProfileMarks.any_in(line)) {
      read_line(line, sink);
      return;
    }
    sink.doubt(kCutOffInARun);
    keep_record(sink);
    open_.run.complete = open_.ended;
  }

  void pause(ProfileSink& sink) override {
    if (open_.ended) give_run(sink);
  }

  void finish(ProfileSink& sink) override {
    end_runs(sink);
    if (benchmark_.is_running() || (times_its_runs_ && runs_announced_ > 0)) sink.doubt(kCutOffInARun);
  }

  size_t layers_held() const override { return open_.run.layers.size() + (record_ ? 1 : 0); }

 private:
  struct OpenRun {
    Run run;
    std::set<std::pair<int64_t, int64_t>> operations;
    Counters counters;
    bool ended = false;          // At VPC_ELAPSETIME. Its "Run the" line may still come.
    bool starts_late = false;    // Its first operation is not the graph's.
    bool thread_exited = false;  // The runtime shut down in order after its latest record.
    // The one-line layout has no ids, and names a layer after its operations.
    int64_t layer_id = -1;
    int64_t last_index = 0;
    size_t named = 0;
  };

  bool read_record(std::string_view line, ProfileSink& sink) {
    if (contains(line, "operation[")) {
      // Also for a broken header, whose time must not go to the record before.
      keep_record(sink);
      record_ = parse_record_header(line);
      prefix_is_word_ = word_precedes(line, "layer");
      auto whole = record_ ? std::nullopt : parse_one_line_record(line);
      if (open_.ended && (record_ || whole)) give_run(sink);
      open_.thread_exited = false;
      if (whole) keep_one_line_record(std::move(*whole));
      return true;
    }
    if (contains(line, kTimeKey)) {
      read_time(line, sink);
      return true;
    }
    if (!record_ || record_->number) return false;
    record_->number = integer_after(line, contains(line, "op_abs_id:") ? "op_abs_id:" : "abs_op_id:");
    return record_->number.has_value();
  }

  void read_time(std::string_view line, ProfileSink& sink) {
    const Figure seconds = seconds_after(line, kTimeKey);
    if (!seconds || contains(line, "vxProcessGraph")) return;
    if (record_) {
      // A program's own "decode execution time: 5 us" lacks the runtime's padding.
      if (word_precedes(line, kTimeKey) && !prefix_is_word_ && !contains(line, "time:      ")) return;
      record_->layer.seconds = seconds;
      keep_record(sink);
    } else if (open_.layer_id >= 0) {
      const std::string_view head = trim(line.substr(0, line.find(kTimeKey)));
      const std::string_view name = head.substr(head.rfind(' ') + 1, kLongestProfileText);
      for (; open_.named < open_.run.layers.size(); ++open_.named) {
        Layer& layer = open_.run.layers[open_.named];
        if (layer.id == open_.layer_id) layer.name = name;
      }
    }
  }

  // A record's run is known only once its operation number has been read.
  void keep_record(ProfileSink& sink) {
    if (!record_) return;
    Operation operation = std::move(*record_);
    record_.reset();
    const auto key = operation.number ? std::pair(int64_t{-1}, *operation.number)
                                      : std::pair(operation.layer.id, operation.index);
    if (open_.operations.contains(key)) {
      give_run(sink);
    } else if (operation.number == 0 && !open_.run.layers.empty()) {
      open_.run.complete = false;  // The log began in the middle of a run.
      give_run(sink);
    }
    if (open_.run.layers.empty()) open_.starts_late = operation.number > 0;
    if (keep_layer(std::move(operation.layer))) open_.operations.insert(key);
  }

  void keep_one_line_record(Operation operation) {
    if (open_.layer_id < 0 || operation.index <= open_.last_index) ++open_.layer_id;
    open_.last_index = operation.index;
    operation.layer.id = open_.layer_id;
    keep_layer(std::move(operation.layer));
  }

  bool keep_layer(Layer layer) {
    if (open_.run.layers.size() == Run::kMostLayers) {
      ++open_.run.dropped_layers;
      return false;
    }
    open_.run.layers.push_back(std::move(layer));
    return true;
  }

  bool read_run_end(std::string_view line, ProfileSink& sink) {
    if (counters_.read(line)) return true;
    if (contains(line, "Exit VX Thread")) {
      keep_record(sink);
      open_.thread_exited = true;
      return true;
    }
    if (const auto count = integer_after(line, "Start run graph [")) {
      runs_announced_ += *count;
      return true;
    }
    if (contains(line, "VPC_ELAPSETIME:")) {
      keep_record(sink);
      if (open_.ended) give_run(sink);
      if (const Figure elapsed = amount_after(line, "VPC_ELAPSETIME:"))
        open_.run.seconds = *elapsed * kSecondsPerMicrosecond;
      open_.counters = std::exchange(counters_, {});
      open_.ended = true;
      return true;
    }
    const auto rest = after(line, "Run the ");
    const Figure seconds = rest && leading_integer(*rest) ? seconds_after(*rest, " time:") : std::nullopt;
    if (!seconds) return false;
    keep_record(sink);
    if (open_.ended || !open_.run.layers.empty() || given_early_ == 0) {
      open_.run.seconds = seconds;
      open_.run.timed_by_program = true;
      give_run(sink);
    }
    if (given_early_ > 0) --given_early_;
    times_its_runs_ = true;
    if (runs_announced_ > 0) --runs_announced_;
    return true;
  }

  void read_load(std::string_view line, ProfileSink& sink) {
    if (contains(line, "Vx delegate: ")) {
      begin_load(sink);
      sink.model_load();
      fallbacks_.delegate_created(sink);
    } else if (const Figure creating = seconds_after(line, "Create Neural Network:")) {
      begin_load(sink);
      sink.model_load();
      fallbacks_.graph_created(sink);
      sink.figure("load_seconds", creating);
    } else if (const Figure verifying = seconds_after(line, "Verify Graph:")) {
      begin_load(sink);
      sink.figure("compile_seconds", verifying);
    } else if (const auto product = after(line, "#productname=")) {
      begin_load(sink);
      sink.fact("platform",
                std::string(product->substr(0, std::min(product->find(','), kLongestProfileText))));
    } else if (contains(line, "Created VX Thread") || contains(line, "*Show Perf*")) {
      begin_load(sink);
    } else if (FallbackLedger::may_read(line)) {
      begin_load(sink);
      fallbacks_.read(line, sink);
    }
  }

  // For a run that no line has ended: whether the run before shows that more was to come.
  bool stops_short_of_previous() const {
    const std::vector<Layer>& layers = open_.run.layers;
    if (layers.size() > previous_.size()) return false;
    const bool starts_alike =
        std::equal(layers.begin(), layers.end(), previous_.begin(),
                   [](const Layer& layer, size_t other) { return identity_of(layer) == other; });
    return starts_alike && (layers.size() < previous_.size() || previous_had_total_);
  }

  void end_runs(ProfileSink& sink) {
    const bool awaits_time = record_.has_value();
    keep_record(sink);
    if (!open_.ended && !open_.run.layers.empty()) {
      open_.run.may_be_partial = !open_.thread_exited;
      if (awaits_time || stops_short_of_previous()) {
        open_.run.complete = false;
        sink.doubt(kCutOffInARun);
      }
    }
    give_run(sink);
    previous_.clear();
    given_early_ = 0;
  }

  void begin_load(ProfileSink& sink) {
    end_runs(sink);
    after_load_ = true;
  }

  void give_run(ProfileSink& sink) {
    OpenRun done = std::exchange(open_, {});
    Run& run = done.run;
    Counters counters = done.ended ? done.counters : std::exchange(counters_, {});
    if (run.seconds > kCycleWrapSeconds) counters.total_cycles = counters.idle_cycles = std::nullopt;
    if (run.layers.empty() && !run.seconds) {
      for (const auto& [name, value] : counters.figures()) sink.figure(name, value);
      return;
    }
    // The counters cover the whole graph.
    if (run.layers.size() == 1) {
      run.layers[0].total_cycles = counters.total_cycles;
      run.layers[0].idle_cycles = counters.idle_cycles;
      run.layers[0].memory_traffic_bytes = counters.traffic_bytes();
    }
    run.may_include_compiling = std::exchange(after_load_, false);
    if (done.starts_late && !run.seconds) run.may_be_partial = true;
    if (has_lost_digits(run)) {
      run.complete = false;
      sink.doubt("a run's total is less than its layers' time");
    }
    previous_.clear();
    previous_had_total_ = run.seconds.has_value();
    if (run.complete) {
      for (const Layer& layer : run.layers) previous_.push_back(identity_of(layer));
      fallbacks_.run_ended(run, sink);
      ++given_early_;
    }
    sink.run(std::move(run));
    for (const auto& [name, value] : counters.figures()) sink.run_figure(name, value);
  }

  OpenRun open_;
  std::optional<Operation> record_;
  bool prefix_is_word_ = false;
  Counters counters_;
  std::vector<size_t> previous_;  // The identities of the latest whole run's layers.
  bool previous_had_total_ = false;
  bool times_its_runs_ = false;
  int64_t runs_announced_ = 0;  // By a demo program, and not yet timed.
  uint64_t given_early_ = 0;    // Runs whose "Run the" line, if it comes, is no further run.
  bool after_load_ = false;
  FallbackLedger fallbacks_;
  BenchmarkTimings benchmark_;
};

}  // namespace

ProfileRules profile_rules() {
  return {
      .make_reader = [] { return std::make_unique<VivanteProfileReader>(); },
      .how_to_make_one =
          "Run the program with VIV_VX_DEBUG_LEVEL=1 CNN_PERF=1 VIV_VX_PROFILE=1, and save both its stdout "
          "and its stderr.",
      .advice = {{"cpu_fallback",
                  "quantize these operators to 8 bits, replace them with supported ones, or move them to the "
                  "model's end; VSI_NN_LOG_LEVEL=5 shows which kernel each gets"}},
  };
}

}  // namespace npud::vivante

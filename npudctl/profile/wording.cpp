#include "npudctl/profile/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/base/time.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

constexpr double kUnexplainedFactor = 1.1;

std::string as_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

}  // namespace

FigureWords figure_words(std::string name, double value) {
  const auto has_unit = [&name](std::string_view unit) {
    if (!name.ends_with(unit)) return false;
    name.resize(name.size() - unit.size());
    return true;
  };
  std::string text = fmt::format("{:.{}f}", value, value == std::floor(value) ? 0 : 2);
  if (has_unit("_tokens_per_second")) {
    name += "_speed";
    text += " tokens/s";
  } else if (has_unit("_seconds")) {
    text = format_seconds(value);
  } else if (has_unit("_bytes")) {
    text = format_bytes(value);
  } else if (has_unit("_ratio")) {
    text = share_text(value, 1);
  } else if (has_unit("_hertz")) {
    text = format_rounded(value, " MHz", 1e6);
  }
  return {as_words(name), text};
}

std::string time_text(Figure seconds) {
  return seconds ? format_seconds(*seconds) : "";
}

std::string share_text(Figure part, double whole) {
  return part && whole > 0 ? fmt::format("{:.1f}%", 100 * *part / whole) : "";
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string target_text(const json& layer) {
  return layer.value("target", "") + (layer.value("fallback", false) ? "!" : "");
}

double layer_seconds(const json& profile) {
  double sum = 0;
  for (const json& layer : profile.at("layers")) sum += figure_at(layer, "seconds").value_or(0);
  return sum;
}

std::string model_title(const json& profile) {
  const json& layers = profile.at("layers");
  const std::string title =
      fmt::format("{} model {}", profile.value("vendor", ""), profile.at("model").dump());
  if (layers.empty())
    return profile.at("model") == 0 ? "the " + profile.value("vendor", "") + " profile" : title;
  const std::string name = layers.front().value("name", "");
  return fmt::format("{} ({}, from {})", title, counted(layers.size(), "layer"),
                     printable(name.empty() ? layers.front().value("op", "") : name, 40));
}

std::string profile_title(const json& profile) {
  std::string title = profile.value("vendor", "") + " profile";
  if (profile.contains("source")) title += " of " + profile.value("source", "");
  if (const Figure time = figure_at(profile, "timestamp_seconds"); time && *time < 1e11)
    title += " at " + format_local_time(*time);
  if (!profile.at("layers").empty()) title += ": " + counted(profile.at("layers").size(), "layer");
  return title;
}

std::vector<std::string> timing_lines(const json& profile) {
  const auto time = [&profile](const char* key) { return time_text(figure_at(profile, key)); };
  std::vector<std::string> lines;
  if (profile.contains("total_seconds")) {
    const size_t runs = profile.at("runs");
    std::string line = "Total: " + time("total_seconds");
    if (runs > 0) line += runs == 1 ? " in 1 run" : fmt::format(", the mean of {} runs", runs);
    std::vector<std::string> spread;
    for (const std::string word : {"min", "max", "deviation"}) {
      const std::string text = time((word + "_seconds").c_str());
      if (!text.empty()) spread.push_back(word + " " + text);
    }
    lines.push_back(spread.empty() ? line : line + " (" + join(spread, ", ") + ")");
  } else if (!profile.at("layers").empty()) {
    const double sum = layer_seconds(profile);
    lines.push_back(sum > 0 ? "Total: unknown; these layers take " + format_seconds(sum) : "Total: unknown");
  }
  for (const json& doubt : profile.value("doubts", json::array()))
    lines.push_back("Warning: " + doubt.get<std::string>());
  if (profile.contains("warm_up_seconds"))
    lines.push_back("Warm-up: " + time("warm_up_seconds") + ", not counted in the total");
  return lines;
}

std::vector<std::string> fact_lines(const json& profile) {
  std::vector<std::string> lines;
  for (const auto& [name, value] : profile.at("figures").items()) {
    const FigureWords words = figure_words(name, value);
    lines.push_back(words.subject + ": " + words.amount);
  }
  for (const auto& [name, text] : profile.at("facts").items())
    lines.push_back(as_words(name) + ": " + text.get<std::string>());
  return lines;
}

std::string finding_title(const json& finding) {
  const Figure stake = figure_at(finding, "seconds_at_stake");
  return finding.value("message", "") + (stake ? " (up to " + time_text(stake) + " at stake)" : "");
}

std::string trial_marks(const json& search, const json& trial) {
  std::vector<std::string> marks;
  for (const char* key : {"best", "current"}) {
    if (figure_at(search, key) == figure_at(trial, "threads")) marks.emplace_back(key);
  }
  return join(marks, ", ");
}

std::vector<std::string> profile_remarks(const json& profile) {
  std::vector<std::string> remarks;
  const json& layers = profile.at("layers");
  if (std::ranges::any_of(layers, [](const json& layer) { return layer.value("fallback", false); }))
    remarks.emplace_back(kFallbackLegend);
  if (profile.value("excerpt", false))
    remarks.emplace_back("This is an excerpt, not a whole run: shares are of the layers that it holds.");
  const Figure total = figure_at(profile, "total_seconds");
  if (total && layers.empty()) {
    remarks.emplace_back(
        "No layers were read, so the time cannot be split. To get them, run the program under `npudctl debug "
        "-- COMMAND`, and keep long lines whole.");
  }
  if (const double sum = layer_seconds(profile); sum > 0 && total > kUnexplainedFactor * sum) {
    remarks.push_back(fmt::format("These layers take {} of the total, and shares are of their {}.",
                                  share_text(sum, *total), format_seconds(sum)));
  }
  if (profile.at("figures").contains("partitions"))
    remarks.emplace_back("The model was split into partitions, and each one on the NPU is shown as a model.");
  if (const size_t models = profile.at("models"); models > 1) {
    remarks.push_back(fmt::format("This is model {} of {}, where 1 ran last. --model N picks another.",
                                  profile.at("model").get<size_t>(), models));
  }
  if (const auto untimed =
          std::ranges::count_if(layers, [](const json& layer) { return layer.at("seconds").is_null(); }))
    remarks.push_back("No time is given for " + counted(static_cast<size_t>(untimed), "layer") + ".");
  if (const size_t dropped = profile.at("dropped_layers"); dropped > 0)
    remarks.push_back("Left out beyond the limit: " + counted(dropped, "layer") + ".");
  if (profile.value("dropped_models", size_t{0}) > 0)
    remarks.emplace_back("The log has more models than can be kept, so earlier runs are left out.");
  remarks.emplace_back("Profiling itself slows a run: measure latency with it switched off.");
  return remarks;
}

std::string change_text(Figure seconds) {
  return (seconds > 0 ? "+" : "") + time_text(seconds);
}

std::string change_ratio_text(Figure ratio) {
  return ratio ? fmt::format("{:+.1f}%", 100 * *ratio) : "";
}

std::string target_change_text(const json& layer) {
  const std::string was = layer.value("baseline_target", layer.value("target", ""));
  return (was == layer.value("target", "") ? "" : was + ">") + target_text(layer);
}

std::string total_change_line(const json& comparison) {
  const auto total = [&comparison](const char* key) {
    return comparison.contains(key) ? time_text(figure_at(comparison, key)) : "unknown";
  };
  std::string line =
      fmt::format("Total: {} before, {} now", total("baseline_total_seconds"), total("total_seconds"));
  const Figure change = figure_at(comparison, "change_seconds");
  if (!change) return line;
  if (*change == 0) return line + ": no change";
  return fmt::format("{}: {} {} ({})", line, time_text(std::abs(*change)), *change > 0 ? "slower" : "faster",
                     change_ratio_text(figure_at(comparison, "change_ratio")));
}

std::vector<std::string> figure_change_lines(const json& comparison) {
  std::vector<std::string> lines;
  for (const auto& [name, change] : comparison.at("figures").items()) {
    if (change.at("value") == change.at("baseline_value")) continue;
    const FigureWords now = figure_words(name, change.at("value"));
    const std::string ratio = change_ratio_text(figure_at(change, "change_ratio"));
    lines.push_back(fmt::format("{}: {} before, {} now{}", now.subject,
                                figure_words(name, change.at("baseline_value")).amount, now.amount,
                                ratio.empty() ? "" : " (" + ratio + ")"));
  }
  return lines;
}

}  // namespace npud

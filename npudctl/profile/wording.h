#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "core/model/device.h"

// What the terminal and the page say alike about a profile's document.
namespace npud {

// These give empty text for what is unknown.
std::string time_text(Figure seconds);
std::string share_text(Figure part, double whole);

struct FigureWords {
  std::string subject;
  std::string amount;
};
// A figure's name ends in its unit.
FigureWords figure_words(std::string name, double value);

std::string counted(size_t count, std::string_view noun);  // "1 layer", "2 layers"
inline constexpr const char* kFallbackLegend =
    "cpu! marks a layer that falls back to the CPU. A layer with plain cpu is an input or output, which is "
    "normal.";
// "cpu", or "cpu!" for a fallback.
std::string target_text(const nlohmann::json& layer);
// The sum over the layers, which shares refer to.
double layer_seconds(const nlohmann::json& profile);

// "rockchip model 2 (33 layers, from InputOperator:images)"
std::string model_title(const nlohmann::json& profile);
std::string profile_title(const nlohmann::json& profile);
// The total with its spread, what casts doubt on it, then the warm-up.
std::vector<std::string> timing_lines(const nlohmann::json& profile);
// Figures and facts, as "name: value".
std::vector<std::string> fact_lines(const nlohmann::json& profile);
std::string finding_title(const nlohmann::json& finding);
// "best", "current" or both, for a trial of the thread search.
std::string trial_marks(const nlohmann::json& search, const nlohmann::json& trial);
// What limits the reading of it.
std::vector<std::string> profile_remarks(const nlohmann::json& profile);

// Of a comparison's document, or of one of its layers.
std::string change_text(Figure seconds);
std::string change_ratio_text(Figure ratio);
std::string target_change_text(const nlohmann::json& layer);  // "npu>cpu!"
std::string total_change_line(const nlohmann::json& comparison);
std::vector<std::string> figure_change_lines(const nlohmann::json& comparison);

}  // namespace npud

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "npudctl/profile/comparison.h"
#include "npudctl/profile/models.h"
#include "npudctl/profile/wording.h"
#include "npudctl/terminal/table.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

std::string render_changes(const std::vector<const json*>& layers, const std::string& title, Style style,
                           const Terminal& terminal) {
  constexpr size_t kMostChanges = 15;
  if (layers.empty()) return "";
  Table table{{{"ID", true},
               {"OPERATOR", false, 10},
               {"NAME", false, 10, true},
               {"TARGET"},
               {"BEFORE", true},
               {"NOW", true},
               {"CHANGE", true},
               {"%", true}}};
  for (size_t i = 0; i < std::min(layers.size(), kMostChanges); ++i) {
    const json& layer = *layers[i];
    table.rows.push_back({{layer.at("id").dump()},
                          {layer.value("op", "")},
                          {layer.value("name", "")},
                          {target_change_text(layer)},
                          {time_text(figure_at(layer, "baseline_seconds"))},
                          {time_text(figure_at(layer, "seconds"))},
                          {change_text(figure_at(layer, "change_seconds")), style},
                          {change_ratio_text(figure_at(layer, "change_ratio")), style}});
  }
  std::string text = "\n" + terminal.paint(title + ": " + counted(layers.size(), "layer"), Style::kBold) +
                     "\n" + table.render(terminal);
  if (layers.size() > kMostChanges)
    text += fmt::format("and {} more; --json lists every layer\n", layers.size() - kMostChanges);
  return text;
}

std::string render_model_changes(const json& model, const Terminal& terminal) {
  std::map<std::string, std::vector<const json*>> groups;
  for (const json& layer : model.at("layers")) groups[layer.value("change", "")].push_back(&layer);
  std::string text = terminal.paint(total_change_line(model), Style::kBold) + "\n";
  for (const std::string& line : figure_change_lines(model)) text += "  " + line + "\n";
  text += render_changes(groups["slower"], "Slower", Style::kBad, terminal);
  text += render_changes(groups["faster"], "Faster", Style::kGood, terminal);
  text += render_changes(groups["added"], "Added", Style::kWarning, terminal);
  text += render_changes(groups["removed"], "Removed", Style::kPlain, terminal);
  text += render_changes(groups["unknown"], "Without both times", Style::kPlain, terminal);
  if (!groups["same"].empty()) text += "\nUnchanged: " + counted(groups["same"].size(), "layer") + "\n";
  return text;
}

}  // namespace

std::string render_comparison(const json& comparison, const Terminal& terminal) {
  const auto models = models_of(comparison);
  std::string text;
  for (const json* model : models) {
    if (!text.empty()) text += "\n";
    if (models.size() > 1 || model->at("models") > 1)
      text += wrap("== " + model->value("title", ""), terminal.columns);
    text += render_model_changes(*model, terminal);
  }
  // A gate's verdict gives them.
  if (comparison.contains("gate") || comparison.at("doubts").empty()) return text;
  text += "\n" + terminal.paint("These times cannot be relied on", Style::kWarning) + "\n";
  for (const json& doubt : comparison.at("doubts"))
    text += wrap(doubt.get<std::string>(), terminal.columns, 2);
  return text;
}

}  // namespace npud

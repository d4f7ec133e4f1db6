#include "npudctl/profile/html_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "npudctl/profile/html_parts.h"
#include "npudctl/profile/models.h"
#include "npudctl/profile/wording.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

constexpr std::string_view kPage =
#include "report.html.inc"
    ;

std::string html_findings(const json& findings) {
  if (findings.empty()) return "<h2>Findings</h2><p>No findings.</p>\n";
  std::string html = "<h2>Findings</h2><ol id=\"findings\">\n";
  for (const json& finding : findings) {
    html += "<li><strong>" + escaped(finding_title(finding)) + "</strong>" +
            html_list("dim", finding.at("evidence"));
    if (finding.contains("fix")) html += "<p>Fix: " + escaped(finding.value("fix", "")) + "</p>";
    html += "</li>\n";
  }
  return html + "</ol>\n";
}

std::string bar_label(const json& layer) {
  const std::string name = layer.value("name", "");
  return escaped(fmt::format("Layer {}, {}: {}", layer.at("id").dump(),
                             name.empty() ? layer.value("op", "") : name,
                             time_text(figure_at(layer, "seconds"))));
}

// Where there are more layers than a screen has room for, a bar is the slowest of its neighbours.
std::string html_chart(const json& profile, double whole) {
  constexpr size_t kMostBars = 300;
  if (whole <= 0) return "";
  const json& layers = profile.at("layers");
  const auto seconds = [](const json* layer) { return figure_at(*layer, "seconds").value_or(0); };
  const size_t step = (layers.size() + kMostBars - 1) / kMostBars;
  std::vector<const json*> shown;
  for (size_t i = 0; i < layers.size(); ++i) {
    if (i % step == 0) shown.push_back(&layers[i]);
    if (seconds(&layers[i]) > seconds(shown.back())) shown.back() = &layers[i];
  }
  const auto tallest = std::ranges::max_element(shown, {}, seconds);
  const double longest = seconds(*tallest);
  // The label lies on the side of the bar that has more room.
  const double place =
      100 * (static_cast<double>(tallest - shown.begin()) + 0.5) / static_cast<double>(shown.size());
  std::string html = fmt::format(
      "<h2>Time by layer</h2><p class=\"dim\">In the order of the run{}.</p>\n"
      "<p id=\"tallest\" class=\"{}\" style=\"--at: {:.2f}%\">{}</p>\n"
      "<svg id=\"chart\" role=\"img\" aria-label=\"Time by layer\" viewBox=\"0 0 {} 100\" "
      "preserveAspectRatio=\"none\">\n",
      step > 1 ? fmt::format(", each bar the slowest of {} layers", step) : "", place < 50 ? "left" : "right",
      place, bar_label(**tallest), shown.size());
  for (size_t i = 0; i < shown.size(); ++i) {
    const json& layer = *shown[i];
    const double height = 100 * seconds(&layer) / longest;
    html += fmt::format(
        "<rect class=\"{}\" x=\"{}.1\" y=\"{:.2f}\" width=\"0.8\" "
        "height=\"{:.2f}\"><title>{}</title></rect>\n",
        escaped(layer.value("target", "")), i, 100 - height, height, bar_label(layer));
  }
  html += "</svg><ul class=\"legend\">";
  for (const json& group : profile.at("targets")) {
    const Figure time = figure_at(group, "seconds");
    html += fmt::format("<li><i class=\"{0}\"></i>{0} {1} <span class=\"dim\">{2}</span></li>",
                        escaped(group.value("target", "")), time_text(time), share_text(time, whole));
  }
  return html + "</ul>\n";
}

std::string count_text(double value) {
  return format_rounded(value, "");
}

// As their layers are marked, so that "cpu" means the same in both tables.
json marked_operators(const json& profile) {
  std::set<std::pair<std::string, std::string>> fallbacks;
  for (const json& layer : profile.at("layers")) {
    if (layer.value("fallback", false)) fallbacks.emplace(layer.value("op", ""), layer.value("target", ""));
  }
  json operators = profile.at("operators");
  for (json& group : operators)
    group["fallback"] = fallbacks.contains({group.value("op", ""), group.value("target", "")});
  return operators;
}

std::string html_tables(const json& profile, double whole) {
  const PageColumn op{"Operator", "op"};
  const PageColumn target{"Target", "target"};
  const PageColumn time{"Time", "seconds", time_text};
  const PageColumn share{"Share", "seconds", [whole](double value) { return share_text(value, whole); }};
  std::string html;
  if (!profile.at("layers").empty()) {
    html += "<h2>Time by operator</h2>" +
            html_table("operators", marked_operators(profile),
                       {op, target, {"Layers", "layers", count_text, Room::kWide}, time, share});
    html += "<h2>Layers</h2>" + html_table("layers", profile.at("layers"),
                                           {{"ID", "id", count_text},
                                            op,
                                            target,
                                            time,
                                            share,
                                            {"Name", "name", {}, Room::kWide},
                                            {"MAC use", "mac_utilization_ratio",
                                             [](double value) { return share_text(value, 1); }, Room::kWide},
                                            {"Traffic", "memory_traffic_bytes", format_bytes, Room::kWide},
                                            {"Type", "data_type", {}, Room::kWide},
                                            {"NPU cycles", "npu_cycles", count_text, Room::kOnRequest},
                                            {"DDR cycles", "ddr_cycles", count_text, Room::kOnRequest},
                                            {"Total cycles", "total_cycles", count_text, Room::kOnRequest},
                                            {"Idle cycles", "idle_cycles", count_text, Room::kOnRequest},
                                            {"Inputs", "input_shapes", {}, Room::kOnRequest},
                                            {"Outputs", "output_shapes", {}, Room::kOnRequest}});
  }
  if (!profile.contains("threads") || profile.at("threads").at("trials").empty()) return html;
  json trials = profile.at("threads").at("trials");
  for (json& trial : trials) trial["marks"] = trial_marks(profile.at("threads"), trial);
  return html + "<h2>Thread trials</h2>" +
         html_table("threads", trials, {{"Threads", "threads", count_text}, time, {"Note", "marks"}});
}

std::string html_model_changes(const json& model, size_t place) {
  std::string html =
      html_list("timing", {total_change_line(model)}) + html_list("dim", figure_change_lines(model));
  json changed = json::array();
  for (const json& layer : model.at("layers")) {
    if (layer.at("change") != "same") changed.push_back(layer);
  }
  if (!changed.empty()) {
    html += html_table(fmt::format("changes-{}", place), changed,
                       {{"ID", "id", count_text},
                        {"Operator", "op"},
                        {"Target", "target", {}, Room::kWide},
                        {"Name", "name", {}, Room::kWide},
                        {"Before", "baseline_seconds", time_text, Room::kWide},
                        {"Now", "seconds", time_text, Room::kWide},
                        {"Change", "change_seconds", change_text},
                        {"%", "change_ratio", change_ratio_text},
                        {"Is", "change", {}, Room::kWide}});
  }
  const size_t same = model.at("layers").size() - changed.size();
  return same == 0 ? html : html + html_list("dim", {"Unchanged: " + counted(same, "layer")});
}

std::string html_comparison(const json& comparison) {
  std::string html = "<h2>Compared with the baseline</h2>\n";
  if (comparison.contains("gate")) {
    const json& gate = comparison.at("gate");
    const bool passed = gate.at("passed");
    html += html_list(passed ? "verdict" : "verdict bad",
                      {(passed ? "Passed: " : "Failed: ") + gate.value("message", "")});
  } else {
    std::vector<std::string> doubts;
    for (const json& doubt : comparison.at("doubts"))
      doubts.push_back("Warning: " + doubt.get<std::string>());
    html += html_list("verdict bad", doubts);
  }
  const auto models = models_of(comparison);
  for (size_t i = 0; i < models.size(); ++i) {
    if (models.size() > 1) html += "<h3>" + escaped(models[i]->value("title", "")) + "</h3>";
    html += html_model_changes(*models[i], i + 1);
  }
  return html;
}

}  // namespace

std::string profile_html(const json& profile, const json* comparison) {
  const double whole = layer_seconds(profile);
  const std::string title = escaped(profile_title(profile));
  std::vector<std::string> remarks = profile_remarks(profile);
  std::erase(remarks, kFallbackLegend);  // It stands by each table that needs it.
  const std::string body = "<h1>" + title + "</h1>\n" + html_list("timing", timing_lines(profile)) +
                           html_list("legend dim", fact_lines(profile)) + html_list("dim", remarks) +
                           (comparison != nullptr ? html_comparison(*comparison) : "") +
                           html_chart(profile, whole) + html_findings(profile.at("findings")) +
                           html_tables(profile, whole);
  std::string page(kPage);
  const auto fill = [&page](std::string_view mark, const std::string& html) {
    page.replace(page.find(mark), mark.size(), html);
  };
  fill("<!--title-->", title);
  fill("<!--report-->", body);
  return page;
}

}  // namespace npud

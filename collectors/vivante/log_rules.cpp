#include "collectors/vivante/log_rules.h"

#include <algorithm>

#include "collectors/vivante/parsers.h"
#include "core/base/text.h"

namespace npud::vivante {
namespace {

constexpr std::string_view kRulesText =
#include "rules.yaml.inc"
    ;

struct OvxlibLine {
  LogLevel level;
  std::string_view function;
  std::string_view source_line;
  std::string_view whole;  // Without foreign prefixes.
};

bool is_name_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::optional<LogLevel> ovxlib_level(char letter) {
  if (letter == 'E') return LogLevel::kError;
  if (letter == 'W') return LogLevel::kWarning;
  if (letter == 'I') return LogLevel::kInfo;
  if (letter == 'D') return LogLevel::kDebug;
  return std::nullopt;
}

// "E [file:function:line]text", where the file is optional.
std::optional<OvxlibLine> parse_ovxlib_at(std::string_view whole, LogLevel level) {
  constexpr size_t kLongestTag = 400;
  std::string_view tag = whole.substr(3, kLongestTag);
  const size_t close = tag.find(']');
  if (close == std::string_view::npos) return std::nullopt;
  tag = tag.substr(0, close);
  const size_t colon = tag.rfind(':');
  if (colon == std::string_view::npos || contains(tag, " ")) return std::nullopt;
  const std::string_view number = tag.substr(colon + 1);
  std::string_view function = tag.substr(0, colon);
  function.remove_prefix(function.rfind(':') + 1);
  if (function.ends_with("()")) function.remove_suffix(2);
  if (function.starts_with('~')) function.remove_prefix(1);
  if (number.empty() || !std::ranges::all_of(number, is_digit) || function.empty() || is_digit(function[0]) ||
      !std::ranges::all_of(function, is_name_character)) {
    return std::nullopt;
  }
  // Other loggers have such tags too, but put a space after them.
  const std::string_view text = whole.substr(close + 4);
  if (text.starts_with(' ') && !contains(tag, "vsi_nn_")) return std::nullopt;
  return OvxlibLine{level, function, number, whole};
}

std::optional<OvxlibLine> parse_ovxlib(std::string_view line) {
  for (size_t open = line.find('[', 2); open != std::string_view::npos; open = line.find('[', open + 1)) {
    if (line[open - 1] != ' ' || (open > 2 && is_name_character(line[open - 3]))) continue;
    const auto level = ovxlib_level(line[open - 2]);
    if (!level) continue;
    if (auto parsed = parse_ovxlib_at(line.substr(open - 2), *level)) return parsed;
  }
  return std::nullopt;
}

bool read_ovxlib_header(const LogLine& line, LineHeader& header, HeaderContext& context) {
  const auto parsed = parse_ovxlib(line.text);
  if (!parsed) return false;
  context.count_line("ovxlib", parsed->level);
  if (parsed->level != LogLevel::kError) return true;
  header.form = "ovxlib";
  header.message = parsed->whole;
  header.facts = {{"function", std::string(parsed->function)},
                  {"line", std::string(parsed->source_line)},
                  {"text", std::string(parsed->whole)}};
  return true;
}

bool read_etnaviv_header(const LogLine& line, LineHeader& header, const HeaderContext& context) {
  const auto rest = after(line.text, "etnaviv-gpu ");
  const size_t colon = rest ? rest->find(": ") : std::string_view::npos;
  if (!rest || colon == std::string_view::npos) return false;
  const std::string bus_id = printable(rest->substr(0, colon), 64);
  // GPU and NPU cores print the same lines. Where no device is known yet, the node's name decides.
  if (context.knows_device(bus_id) || bus_id.ends_with(".npu") || bus_id.ends_with(".vipsi"))
    header.form = "etnaviv";
  header.message = trim(rest->substr(colon + 2));
  header.facts["device"] = bus_id;
  return true;
}

// The 1 of "GPU[1]", or of one vendor's "NP[1]".
std::optional<int64_t> core_index_in(std::string_view text) {
  for (const char* marker : {"GPU[", "NPU[", "NP["}) {
    if (const auto rest = after(text, marker)) return leading_integer(*rest);
  }
  return std::nullopt;
}

bool read_driver_header(const LogLine& line, LineHeader& header, HeaderContext& context) {
  if (read_etnaviv_header(line, header, context)) return true;
  const auto index = core_index_in(line.text);
  if (!index) return false;
  const std::string_view rest = after(line.text, "ChipModel=").value_or("");
  const auto model = parse_integer(rest.substr(0, rest.find(' ')), 16);
  const bool graphics =
      model ? !find_npu_core({Core{*index, model}}) : context.knows_device(graphics_core_alias(*index));
  header.form = graphics && !context.knows_device(own_core_alias(*index)) ? "graphics" : "core";
  header.message = line.text;
  header.facts["_core"] = std::to_string(*index);
  return true;
}

}  // namespace

LogRules log_rules() {
  return {.yaml = kRulesText, .read_header = read_ovxlib_header, .read_kernel_header = read_driver_header};
}

}  // namespace npud::vivante

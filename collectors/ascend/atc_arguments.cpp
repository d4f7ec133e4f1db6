#include "collectors/ascend/atc_arguments.h"

#include "core/base/text.h"

namespace npud::ascend {
namespace {

// The model outlives the run, so the default keeps the most files that leave it as fast as it was.
constexpr const char* kDefaultOpDebugLevel = "4";

bool runs_atc(const std::vector<std::string>& command) {
  return !command.empty() && (base_name(command[0]) == "atc" || base_name(command[0]) == "atc.bin");
}

void warn_of_op_debug_level(const std::string& level, DebugPlan& plan) {
  if (level == "1" || level == "2") {
    plan.warnings.push_back("--op_debug_level=" + level +
                            " slows the compiled model: compile it again without before you deploy it.");
  }
  if (level == "2") {
    plan.warnings.emplace_back(
        "--op_debug_level=2 turns off optimisation, which can make kernels too large to link (\"InputSection "
        "too large for range extension thunk\"). Use 1 if that happens.");
  }
}

}  // namespace

std::optional<std::string> atc_argument(const std::vector<std::string>& arguments,
                                        const std::string& option) {
  std::optional<std::string> value;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].starts_with(option + "=")) value = arguments[i].substr(option.size() + 1);
    if (arguments[i] == option) value = i + 1 < arguments.size() ? arguments[i + 1] : "";
  }
  return value;
}

MaybeError add_atc_arguments(const DebugRequest& request, DebugPlan& plan) {
  const auto option = request.options.find("op-debug-level");
  const bool asked = option != request.options.end() && !option->second.empty();
  const std::string level = asked ? option->second.back() : kDefaultOpDebugLevel;
  if (level.size() != 1 || level[0] < '0' || level[0] > '4')
    return Error{ErrorKind::kParse,
                 "--op-debug-level: expected 0 to 4; got \"" + printable(level, 60) + "\""};

  if (!runs_atc(request.command)) {
    if (!asked) return std::nullopt;
    if (!request.command.empty()) {
      return Error{ErrorKind::kParse,
                   "--op-debug-level: expected an atc command, since it is an argument of "
                   "that compiler and not a variable"};
    }
    plan.warnings.push_back("No variable sets the operators' debug level: give atc --op_debug_level=" +
                            level + " --debug_dir=" + request.folder);
    warn_of_op_debug_level(level, plan);
    return std::nullopt;
  }

  const auto own_level = atc_argument(request.command, "--op_debug_level");
  if (!own_level) {
    plan.command.push_back("--op_debug_level=" + level);
  } else if (asked && own_level != level) {
    plan.warnings.push_back("The command's own --op_debug_level=" + printable(*own_level, 60) +
                            " is kept, and overrides --op-debug-level.");
  }
  warn_of_op_debug_level(own_level.value_or(level), plan);

  if (const auto own_folder = atc_argument(request.command, "--debug_dir")) {
    plan.warnings.push_back("The command's own --debug_dir is kept: kernel_meta goes to " +
                            printable(*own_folder) + ".");
  } else {
    plan.command.push_back("--debug_dir=" + request.folder);
  }
  return std::nullopt;
}

}  // namespace npud::ascend

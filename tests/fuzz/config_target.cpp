// The input is read both as npud.yaml and as the web configuration. No file that it names is opened.
#include <nlohmann/json.hpp>

#include "collectors/registry.h"
#include "config/config_json.h"
#include "config/web_config.h"
#include "engine/api/reply_json.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/target.h"
#include "tests/support/files.h"

namespace npud::fuzz {
namespace {

bool run_config(std::string_view input) {
  const std::string file = "/etc/npud/input.yaml";
  const auto web = parse_web_config(input, file);
  if (web) {
    for (const auto& [name, value] : web->headers)
      require((name + value).find_first_of("\r\n") == std::string::npos, "a header is one line", value);
  } else {
    require(web.error().message.starts_with(file), "a refusal names the file", web.error().message);
  }

  const auto config = parse_config(input, file, builtin_collectors());
  if (!config) {
    require(config.error().message.starts_with(file), "a refusal names the file", config.error().message);
    return true;
  }
  // A bundle is replayed with this.
  const auto again = parse_config(json_text(config_json(*config)), file, builtin_collectors());
  require(static_cast<bool>(again), "the configuration in force is itself valid",
          again ? "" : again.error().message);
  return true;
}

}  // namespace

Target config_target() {
  return {"config", run_config, [] {
            return Inputs{{"defaults", config_json(default_config(builtin_collectors())).dump(1)},
                          {"shipped", testing::read_file(testing::source_path("config/npud.yaml"))}};
          }};
}

}  // namespace npud::fuzz

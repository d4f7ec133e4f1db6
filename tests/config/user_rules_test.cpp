#include "config/user_rules.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "collectors/registry.h"
#include "core/base/text.h"
#include "tests/support/files.h"

namespace npud {
namespace {

class RulesFolder : public ::testing::Test {
 protected:
  Result<UserRules> load() const { return load_user_rules(folder.path(), builtin_collectors()); }
  std::string refusal_of(const std::string& text) const {
    testing::write_file(folder / "a.yaml", text);
    const auto rules = load();
    return rules ? "accepted" : rules.error().message;
  }

  testing::TempFolder folder;
};

TEST_F(RulesFolder, TheManualsExampleIsValidHoweverItIsSaved) {
  const std::string page = testing::read_file(testing::source_path("docs/rules.md"));
  const std::string_view example = after(page, "```yaml\n").value();
  std::string windows = "\xef\xbb\xbf# My rules\r\n\r\n";
  for (const std::string_view line : split_lines(example.substr(0, example.find("```"))))
    windows += std::string(line) + "\r\n";
  testing::write_file(folder / "Mine.YML", windows);
  testing::write_file(folder / "empty.yaml", "");
  for (const char* ignored : {".#a.yaml", "a.yaml.dpkg-old", "README"})
    testing::write_file(folder / ignored, "[");
  const auto rules = load();
  ASSERT_TRUE(rules) << rules.error().message;
  EXPECT_EQ(rules->count, 2U);
}

TEST_F(RulesFolder, AMistakeIsNamedWithItsLine) {
  const std::string start = "- id: mine\n  examples: it broke\n";
  for (const auto& [rest, complaint] : std::map<std::string, std::string>{
           {"  match: 'broke('", "a.yaml:3: .*RE2's syntax; missing \\)"},
           {"  macth: broke", "a.yaml:3: .*did you mean .match"},
           {"  match: broke\n  kind: hung", "a.yaml:4: .*did you mean .hang"},
           {"  match: melted", "a.yaml:1: .*does not match its example 1"},
           {"  match: broke\n  explains: mien", "a.yaml:1: .*has the id \"mien\""},
           {"  match: broke\n  vendor: rokchip", "a.yaml:1: .*did you mean .rockchip"},
           {"  match: broke\n  health: {state: failed, reason: x}",
            "a.yaml:1: .*only a rule with `in: kernel`"},
           {"  match: broke\n- {id: mine, match: a, examples: a}", "a.yaml:4: .*an earlier rule has the id"},
           {"  match:\xc2\xa0'broke'", "a.yaml:3: .*no-break space"},
           {"  match: broke\n  follows: {after: mien}", "a.yaml:1: .*has the id \"mien\""},
           {"  match: (?P<what>broke)\n  fix: Mend {waht}.", "a.yaml:1: .*names a fact that none"},
           {"  match: broke\n  in: kernel\n  health: {state: failed, reason: x}",
            "a.yaml:1: .*the key for in health"},
           {R"(  match: "\d")", "a.yaml:3: .*single quotes"},
           {R"(  match: "\bbroke")", "a.yaml:3: .*single quotes"},
           {"  match: [broke", "a.yaml:[34]: "},
           {"  match: " + std::string(1001, 'a'), "a.yaml:3: .*at most 1000 bytes"}}) {
    EXPECT_THAT(refusal_of(start + rest), ::testing::ContainsRegex(complaint));
  }
}

TEST_F(RulesFolder, HasLimits) {
  std::string rules;
  for (int i = 0; i < 256; ++i)
    rules += fmt::format("- {{id: r{0}, match: '<{0}>', examples: '<{0}>'}}\n", i);
  EXPECT_EQ(refusal_of(rules), "accepted");
  EXPECT_THAT(refusal_of(rules + "- {id: more, match: a, examples: a}"),
              ::testing::ContainsRegex("a.yaml:257: .*at most 256 rules"));
  for (int i = 0; i < 64; ++i) testing::write_file(folder / fmt::format("{}.yaml", i), "");
  EXPECT_THAT(refusal_of(""), ::testing::HasSubstr("at most 64 files, found 65"));
}

}  // namespace
}  // namespace npud

// The parsers of one short text. Each is given the whole input.
#include <algorithm>

#include "analysis/logs/rule_book.h"
#include "collectors/registry.h"
#include "core/base/setting.h"
#include "core/base/shell.h"
#include "core/base/text.h"
#include "daemon/http/gzip.h"
#include "daemon/web/password_gate.h"
#include "daemon/web/routes.h"
#include "engine/logs/follow/log_names.h"
#include "engine/logs/follow/log_place.h"
#include "npudctl/bundle/pseudonyms.h"
#include "npudctl/bundle/secrets.h"
#include "npudctl/bundle/system_files.h"
#include "npudctl/doctor/port.h"
#include "npudctl/terminal/terminal.h"
#include "npudctl/terminal/typed_values.h"
#include "npudctl/terminal/units.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/memory_host.h"
#include "tests/fuzz/target.h"

namespace npud::fuzz {
namespace {

void read_as_request(const std::string& text) {
  Request request;
  parse_target(text, request);
  request.method = "GET";
  int outcomes = 0;
  serve_web(
      request, [&](const Response&) { ++outcomes; },
      [&](const Message& question, const auto&) {
        ++outcomes;
        require(question.body.size() <= sizeof(double), "npud gets nothing of a request but a number");
      });
  require(outcomes == 1, "a request is answered or passed on");
  accepts_gzip(text);
  if (const auto credentials = parse_basic_authorization(text)) {
    require(!contains(credentials->user, ":") && credentials->password.find('\0') == std::string::npos,
            "a password is checked whole");
  }
}

void read_as_typed_value(const std::string& text) {
  if (const auto duration = parse_duration(text)) {
    require(parse_duration(format_duration(*duration)) ==
                std::chrono::floor<std::chrono::milliseconds>(*duration),
            "a duration is read back", text);
  }
  if (const auto address = parse_listen_address(text))
    require(parse_listen_address(address->text()) == address, "an address is read back", text);
  if (const Figure moment = parse_moment(text)) check_plain_text(format_local_time(*moment));
  require(parse_percentage(text).value_or(0) >= 0, "a percentage is not negative", text);
  check_plain_text(suggest(text, {"interval", "timeout"}));
  for (const CollectorSpec& vendor : builtin_collectors()) {
    const auto explanation = explain(vendor, text);
    require(!explanation || !explanation->meaning.empty(), "a known code has a meaning", text);
  }
}

void read_as_file_name(const std::string& text) {
  require(name_before_rotation(text).size() <= text.size() && name_before_copying(text).size() <= text.size(),
          "rotation only adds to a name", text);
  LogPlace{.pids = {7}}.is_tied_to(text);
  const std::string_view half = std::string_view(text).substr(text.size() / 2);
  require(text == half || natural_less(text, half) != natural_less(half, text), "names have one order", text);
}

void read_as_system_file(const std::string& text) {
  check_plain_text(parse_os_name(text).value_or(""));
  static MemoryMachine machine(sim::draw_machine("empty"));
  MemoryHost host(machine);
  host.add_answer("read /proc/net/tcp", text);
  doctor::PortTrouble trouble{{"127.0.0.1", 19678}};
  doctor::name_listener(host, trouble);
}

void anonymise(const std::string& text) {
  require(!contains(without_secrets("password=hunter2 " + text), "password=hunter2 ") ||
              contains(text, "hunter2"),
          "a password is removed", text);
  Pseudonyms names;
  names.add(Pseudonyms::Kind::kUser, "margaret");
  for (const std::string_view person : parse_persons(text)) names.add(Pseudonyms::Kind::kUser, person);
  names.add(Pseudonyms::Kind::kHost, text.substr(0, text.find('\n')));
  names.add_found_in(text);
  require(!contains(names.replace_in(text + "\n/home/margaret/"), "/home/margaret/"), "a name is replaced",
          text);
  for (const std::string& word : names.words()) names.confine(word);
  names.replace_in(text, true);
  names.replace_whole(text);
}

void show_as_text(const std::string& text) {
  require(percent_decode(percent_encode(text)) == text, "encoded bytes are read back", text);
  const std::string clean = printable(text, 40);
  check_plain_text(clean);
  check_plain_text(wrap(text, 20, 4));
  require(display_width(clip(clean, 10)) <= 10, "clipped text fits", text);
  require(!shell_word(text).empty(), "any text is a shell word");
}

bool run_text(std::string_view input) {
  const std::string text(input);
  read_as_request(text);
  read_as_typed_value(text);
  read_as_file_name(text);
  read_as_system_file(text);
  anonymise(text);
  show_as_text(text);
  return true;
}

Inputs short_texts() {
  Inputs seeds;
  for (const char* text :
       {"/v1/events?kind=hang&device=rknpu%30",
        "http://localhost/status.json?history_seconds=60",
        "gzip;q=0.5, *;q=0",
        "Basic dXNlcjpwYXNzOndvcmQ=",
        "1h30m0.5s",
        "[::1]:19678",
        "localhost:0",
        "2026-03-01T14:00:00Z",
        "12.5%",
        "507015",
        "0x1a",
        "-6",
        "EZ9999",
        "synFail",
        "plog-7_20260301.1.log.old",
        "app-2026-03-01.log.2",
        "PRETTY_NAME=\"Some Linux 1\"\n",
        "demo:x:1000:1000::/home/demo:/bin/sh\n",
        "0: 0100007F:4CDE 00000000:0000 0A 00000000:00000000 00:00000000 00000000 1000 0 4711\n",
        "board.lan\ndemo@board:/home/demo Serial Number : AB12345678 5d1f0c1e-0000-4000-8000-000000000001",
        "--token abc \"api_key\": \"abc\" Authorization: Bearer abc https://demo:abc@localhost/",
        "-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----\n",
        "$2y$10$abcdefghijklmnopqrstuvwxyzabcdefg"}) {
    seeds.emplace("text-" + std::to_string(seeds.size()), text);
  }
  return seeds;
}

}  // namespace

Target text_target() {
  return {"text", run_text, short_texts};
}

}  // namespace npud::fuzz

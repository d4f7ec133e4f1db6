#include "tests/daemon/web/page/browser.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

namespace npud::testing {
namespace {

using nlohmann::json;

// Opened for both directions, so that neither side waits for the other to open it.
FileDescriptor make_pipe(const std::string& path) {
  if (::mkfifo(path.c_str(), 0600) != 0) throw std::runtime_error("cannot make " + path);
  return FileDescriptor(::open(path.c_str(), O_RDWR | O_CLOEXEC));
}

}  // namespace

bool Browser::is_installed() {
  return run({{"sh", "-c", "command -v chromium"}}).status == 0;
}

Browser::Browser() : commands_(make_pipe(folder_ / "commands")), answers_(make_pipe(folder_ / "answers")) {
  Launch launch{{"sh", "-c", R"(exec chromium "$@" 3<"$HOME/commands" 4>"$HOME/answers")", "sh", "--headless",
                 "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
                 "--user-data-dir=" + (folder_ / "profile")},
                {"HOME=" + folder_.path()}};
  if (::geteuid() == 0) launch.arguments.emplace_back("--no-sandbox");
  process_ = std::make_unique<Process>(launch);
  const json tab = command("Target.createTarget", {{"url", "about:blank"}});
  session_ =
      command("Target.attachToTarget", {{"targetId", tab["targetId"]}, {"flatten", true}})["sessionId"];
}

// The end of its commands makes Chromium leave with all its children.
Browser::~Browser() {
  commands_.reset();
  process_->wait();
}

json Browser::receive() {
  while (pending_.find('\0') == std::string::npos) {
    pollfd readable{.fd = answers_.get(), .events = POLLIN};
    std::array<char, 16384> buffer{};
    const ssize_t count =
        ::poll(&readable, 1, 90'000) == 1 ? ::read(answers_.get(), buffer.data(), buffer.size()) : 0;
    if (count <= 0) throw std::runtime_error("Chromium does not answer:\n" + process_->err());
    pending_.append(buffer.data(), static_cast<size_t>(count));
  }
  const size_t end = pending_.find('\0');
  json message = json::parse(pending_.substr(0, end));
  pending_.erase(0, end + 1);
  return message;
}

json Browser::command(const std::string& method, const json& parameters) {
  json request{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string bytes = request.dump() + '\0';
  if (::write(commands_.get(), bytes.data(), bytes.size()) < 0)
    throw std::runtime_error("cannot send " + method);
  json answer = receive();
  while (answer.value("id", 0) != last_id_) answer = receive();
  if (answer.contains("error")) throw std::runtime_error(method + ": " + answer["error"].dump());
  return answer["result"];
}

void Browser::set_minimized(bool minimized) {
  command("Browser.setWindowBounds",
          {{"windowId", command("Browser.getWindowForTarget", json::object())["windowId"]},
           {"bounds", {{"windowState", minimized ? "minimized" : "normal"}}}});
}

json Browser::evaluate(const std::string& expression) {
  json answer = command("Runtime.evaluate",
                        {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
  return answer.contains("exceptionDetails") ? json() : answer["result"]["value"];
}

bool Browser::reaches(const std::string& expression) {
  if (eventually([&] { return evaluate(expression) == true; })) return true;
  std::cerr << evaluate("document.body.innerText") << "\n";
  return false;
}

bool Browser::shows(const std::string& selector, const std::string& text) {
  return reaches("(node => node.checkVisibility() && node.innerText.includes(" + json(text).dump() +
                 "))(document.querySelector(" + json(selector).dump() + "))");
}

}  // namespace npud::testing

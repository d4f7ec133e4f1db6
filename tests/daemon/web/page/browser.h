#pragma once

#include <memory>
#include <nlohmann/json.hpp>

#include "core/base/file_descriptor.h"
#include "tests/support/process.h"

namespace npud::testing {

// One tab of headless Chromium, driven through the DevTools protocol on a pair of pipes.
class Browser {
 public:
  static bool is_installed();

  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  // Throws if the browser refuses the command or does not answer.
  nlohmann::json command(const std::string& method, const nlohmann::json& parameters);
  void open(const std::string& url) { command("Page.navigate", {{"url", url}}); }
  void set_minimized(bool minimized);

  // Null if the expression throws. A promise is awaited.
  nlohmann::json evaluate(const std::string& expression);
  // Whether the expression comes to be true.
  bool reaches(const std::string& expression);
  // Whether the first element that matches comes to show the text.
  bool shows(const std::string& selector, const std::string& text);

 private:
  nlohmann::json receive();

  TempFolder folder_;
  FileDescriptor commands_;
  FileDescriptor answers_;
  std::unique_ptr<Process> process_;
  std::string pending_;
  std::string session_;
  int last_id_ = 0;
};

}  // namespace npud::testing

#include "npudctl/terminal/locale.h"

#include <clocale>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

#include "core/base/text.h"

namespace npud {
namespace {

bool environment_names_utf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') continue;
    const std::string locale = lower_case(value);
    return contains(locale, "utf-8") || contains(locale, "utf8");
  }
  return false;
}

// The packages carry C.UTF-8 beside their loader, which is the process's executable.
void adopt_carried_locale() {
  std::error_code error;
  const auto loader = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) return;
  std::optional<std::string> before;
  if (const char* value = std::getenv("LOCPATH")) before = value;
  ::setenv("LOCPATH", (loader.parent_path() / "locale").c_str(), 1);
  std::setlocale(LC_CTYPE, "C.UTF-8");
  // `npudctl debug` hands the environment on.
  if (before) {
    ::setenv("LOCPATH", before->c_str(), 1);
  } else {
    ::unsetenv("LOCPATH");
  }
}

}  // namespace

void adopt_locale() {
  // ssh passes on a locale's name to boards that have not got that locale.
  if (std::setlocale(LC_CTYPE, "") != nullptr || !environment_names_utf8()) return;
  if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) adopt_carried_locale();
}

}  // namespace npud

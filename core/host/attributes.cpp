#include "core/host/attributes.h"

#include "core/base/text.h"

namespace npud {

std::string read_text(Host& host, const std::string& path) {
  const auto content = host.read(path);
  return content ? std::string(trim(*content)) : std::string();
}

std::optional<int64_t> read_integer(Host& host, const std::string& path, int base) {
  const auto content = host.read(path);
  return content ? parse_integer(*content, base) : std::nullopt;
}

Figure read_figure(Host& host, const std::string& path, double per_unit) {
  const auto value = read_integer(host, path);
  if (!value || *value < 0) return std::nullopt;
  return static_cast<double>(*value) / per_unit;
}

Figure read_celsius(Host& host, const std::string& path) {
  const auto millidegrees = read_integer(host, path);
  if (!millidegrees || *millidegrees <= -273'000 || *millidegrees >= 1'000'000) return std::nullopt;
  return static_cast<double>(*millidegrees) / 1000;
}

std::string link_name(Host& host, const std::string& path) {
  const auto target = host.link(path);
  return target && !base_name(*target).starts_with('.') ? std::string(base_name(*target)) : std::string();
}

bool exists(Host& host, const std::string& path) {
  return static_cast<bool>(host.stat(path));
}

std::vector<std::string> entries(Host& host, const std::string& path) {
  return host.list(path).value_or({});
}

std::vector<std::string> entries(Host& host, const std::string& path, MaybeError& failure) {
  auto names = host.list(path);
  if (!names && names.error().kind != ErrorKind::kNotFound && !failure) failure = names.error();
  return std::move(names).value_or({});
}

}  // namespace npud

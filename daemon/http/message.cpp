#include "daemon/http/message.h"

#include "core/base/text.h"

namespace npud {

void parse_target(std::string_view target, Request& request) {
  if (target.starts_with("http://")) {  // The form that proxies use.
    const size_t path = target.find('/', 7);
    target = path == std::string_view::npos ? "/" : target.substr(path);
  }
  request.path = percent_decode(target.substr(0, target.find('?')));
  for (const std::string_view parameter : split_words(after(target, "?").value_or(""), "&")) {
    const auto [key, value] = split_pair(parameter, '=').value_or(std::pair(parameter, ""));
    request.query[percent_decode(key)] = percent_decode(value);
  }
}

}  // namespace npud

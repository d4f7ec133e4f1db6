#include "core/model/metric.h"

#include <algorithm>

#include "core/base/text.h"

namespace npud {

std::string series_key(std::initializer_list<std::string_view> labels) {
  std::vector<std::string> parts(labels.begin(), labels.end());
  for (std::string& part : parts) std::ranges::replace(part, '/', '_');
  return join(parts, "/");
}

std::vector<std::string_view> labels_of_key(std::string_view key, size_t count) {
  std::vector<std::string_view> labels = count == 1 ? std::vector{key} : split(key, '/');
  labels.resize(count);
  return labels;
}

}  // namespace npud

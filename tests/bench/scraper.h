#pragma once

#include "core/base/file_descriptor.h"
#include "tests/bench/basics.h"

namespace npud::bench {

struct Exposition {
  std::string text;
  double seconds = 0;  // From sending the request to the reply's last byte.

  // Of the metric's series whose labels contain all the parts.
  std::vector<double> values(const std::string& metric, const std::vector<std::string>& parts = {}) const;
  double sum(const std::string& metric, const std::vector<std::string>& parts = {}) const;
  // Requires exactly one such series.
  double only(const std::string& metric, const std::vector<std::string>& parts = {}) const;
};

// Scrapes as Prometheus does: over one kept connection, and compressed with gzip.
class Scraper {
 public:
  explicit Scraper(uint16_t loopback_port);

  Exposition scrape();

 private:
  void receive_more();
  std::string take(size_t size);
  std::string take_through(std::string_view end);

  FileDescriptor socket_;
  std::string pending_;
};

}  // namespace npud::bench

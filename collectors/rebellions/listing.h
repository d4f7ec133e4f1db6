#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/device.h"

// What rbln-smi prints, in either of its two forms.
namespace npud::rebellions {

inline constexpr size_t kMostDevices = 1024;
inline constexpr size_t kMostContexts = 16384;

struct ListedDevice {
  std::string name;            // "rbln5"; empty if garbled.
  std::optional<int64_t> npu;  // Not unique: it can restart in each RSD group.
  std::string card;            // The same for the dies of one card; empty is a card of its own.
  std::string group;
  std::string status;
  std::optional<int> pstate;
  Identity identity;
  Measurements values;  // The power is the whole card's.
};

struct Context {
  int pid = 0;
  std::optional<int64_t> id;
  std::optional<int64_t> npu;
  std::string command;
  Figure memory_bytes;
};

struct Listing {
  std::string driver_version;
  std::vector<ListedDevice> devices;
  std::vector<Context> contexts;
  uint64_t over_limit = 0;  // Rows left out.
  bool cut_off = false;     // The table ends where no whole one does, and holds only its whole rows.
  // The table ends after a card. Only contexts would prove that no card follows.
  bool lacks_context_table = false;

  // Rows that name nothing, such as the table's row of N/A, are ignored.
  void add(ListedDevice device);
  void add(Context context);
};

// Nothing if the text is not such output at all.
std::optional<Listing> parse_json(std::string_view text);
std::optional<Listing> parse_table(std::string_view text);

}  // namespace npud::rebellions

#pragma once

#include "config/listen_address.h"
#include "core/host/host.h"

namespace npud::doctor {

struct PortTrouble {
  ListenAddress address;
  Error error;
  // Of the listener, as far as the caller may know.
  int pid = 0;
  std::string command;
  std::string user;
};

// Why a daemon could not listen there. It binds for a moment, and neither listens nor connects.
std::optional<PortTrouble> find_port_trouble(const ListenAddress& address);

// Fills in who listens on the trouble's port.
void name_listener(Host& host, PortTrouble& trouble);

}  // namespace npud::doctor

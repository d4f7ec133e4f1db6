#include <fmt/core.h>

#include "core/base/shell.h"
#include "core/base/text.h"
#include "npudctl/client.h"
#include "npudctl/doctor/checks.h"

namespace npud::doctor {
namespace {

void check_configuration(const Facts& facts, Findings& findings) {
  if (!facts.config_error) return;
  const auto mistakes = split_lines(facts.config_error->message);
  findings.add({"config_invalid",
                Severity::kError,
                facts.from_daemon ? "npud would refuse its configuration at the next reload or start"
                                  : "npud cannot start with this configuration",
                {mistakes.begin(), mistakes.end()},
                std::string("Correct the file, then check it.") +
                    (facts.from_daemon ? "" : " The other checks used the defaults."),
                "npud --check-config" +
                    (facts.config_file.empty() ? "" : " --config.file " + shell_word(facts.config_file))});
}

void check_port(const Facts& facts, Findings& findings) {
  // A daemon that hangs or refuses the caller has a port, which a flag may have chosen.
  if (!facts.port || (facts.daemon_error && !Client::means_no_daemon(*facts.daemon_error))) return;
  const PortTrouble& port = *facts.port;
  if (port.error.code != EADDRINUSE) {
    findings.add({"listen_address_unusable",
                  Severity::kError,
                  "npud cannot listen on " + port.address.text(),
                  {port.error.message},
                  "Set web.listen_address to an address of this host, or to :PORT for all. To list them:",
                  "ip -brief address"});
    return;
  }
  const bool held_by_npud = port.command == "npud" || (port.command.empty() && port.user == "npud");
  if (held_by_npud && !facts.daemon_error) return;  // A daemon that was not asked holds its own port.
  std::string holder;
  if (port.pid != 0)
    holder = fmt::format("{} (pid {}) of user {} listens there", port.command, port.pid, port.user);
  if (port.pid == 0 && !port.user.empty()) holder = "a process of user " + port.user + " listens there";
  findings.add({"port_taken",
                Severity::kError,
                fmt::format("Port {} is taken", port.address.port),
                {port.error.message, holder,
                 "this does not matter if npud is started with another --web.listen-address"},
                held_by_npud
                    ? "An npud runs with another control socket: name that with --socket, or stop it."
                    : "Stop that program, or set web.listen_address to a free port. To see the listener:",
                fmt::format("sudo ss -ltnp 'sport = :{}'", port.address.port)});
}

void check_connection(const Facts& facts, Findings& findings) {
  if (!facts.daemon_error) return;
  const Error& error = *facts.daemon_error;
  if (Client::means_no_daemon(error)) {
    findings.add(
        {"daemon_down",
         Severity::kError,
         "npud is not running",
         {error.message, error.code == ECONNREFUSED ? "its socket was left behind, as after a crash" : ""},
         "Start it; the journal says why if it stops again. Without systemd, run npud itself.",
         "sudo systemctl start npud || sudo journalctl -u npud -n 20 --no-pager"});
  } else if (error.code == EAFNOSUPPORT) {
    findings.add({"daemon_unreachable",
                  Severity::kError,
                  "npudctl cannot use this address",
                  {error.message},
                  "On the host that is meant, run:",
                  "env -u NPUD_SOCKET npudctl doctor"});
  } else if (error.kind == ErrorKind::kPermission) {
    findings.add({"daemon_unreachable",
                  Severity::kError,
                  "This user may not reach npud's socket",
                  {error.message},
                  "The socket's folder must be open to this user. Meanwhile:",
                  "sudo " + facts.npudctl("doctor")});
  } else {
    findings.add({"daemon_unreachable",
                  Severity::kError,
                  "npud does not answer",
                  {error.message},
                  "Check that this is the path of npud's socket. If so, restart it:",
                  "sudo systemctl restart npud"});
  }
}

}  // namespace

void check_daemon(const Facts& facts, Findings& findings) {
  check_configuration(facts, findings);
  check_port(facts, findings);
  check_connection(facts, findings);
}

}  // namespace npud::doctor

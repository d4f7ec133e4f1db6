# shellcheck shell=bash

readonly CAPABILITIES="CAP_DAC_READ_SEARCH CAP_SYS_PTRACE CAP_SYSLOG"

process_field() { awk -v name="$1:" '$1 == name {print $2}' "/proc/${2:-$(main_pid)}/status"; }
load_is_known() { npu_has '.utilization_ratio != null'; }
load_is_refused() { npu_has '.utilization_ratio == null and any(.gaps[]; .needs_privilege)'; }
jobs_are_hidden() { status_has '.unreadable_processes > 0 and (.processes | length) == 0'; }

# Prints the output of a shell command that systemd runs with all of the unit's settings.
in_sandbox() {
  printf '[Service]\nExecStartPre=-/bin/sh -c "exec >/var/lib/npud/output 2>&1; %s"\n' "$1" | restart_with
  cat /var/lib/npud/output
  rm /var/lib/npud/output
}

restart_without() {
  printf '[Service]\nAmbientCapabilities=~%s\n' "$1" | restart_with
  eventually npudctl poll rockchip processes
}

it_runs_as_its_own_user_with_three_capabilities_and_limits() {
  equal "$(process_field Uid)" "$(id -u npud)"
  equal "$(process_field CapEff)" 0000000400080004
  equal "$(process_field CapBnd)" 0000000400080004
  equal "$(process_field NoNewPrivs)" 1
  equal "$(process_field Seccomp)" 2
  equal "$(</sys/fs/cgroup/system.slice/npud.service/memory.max)" $((1 << 30))
  equal "$(</sys/fs/cgroup/system.slice/npud.service/pids.max)" 1024
  fails as alice ls /var/lib/npud
}

its_port_is_held_by_a_child_without_capabilities() {
  local web socket set
  web=$(web_pid)
  socket=$(awk '$2 == "0100007F:4CDE" && $4 == "0A" {print $10}' /proc/net/tcp)
  equal "$(find "/proc/$web/fd" "/proc/$(main_pid)/fd" -lname "socket:?$socket?" -printf '%h\n' || true)" "/proc/$web/fd"
  for set in CapInh CapPrm CapEff CapAmb; do equal "$(process_field $set "$web")" 0000000000000000; done
  equal "$(process_field Seccomp_filters "$web")" $(($(process_field Seccomp_filters) + 1))
  fails as npud cat "/proc/$web/environ"
  says '^process_open_fds' scrape
}

its_exposure_is_under_four() { systemd-analyze security --threshold=39 npud.service; }

a_vendor_tool_needs_the_device_group() {
  configure 'collectors: {rebellions: {tool: /usr/local/bin/vendor-tool, timeout: 60s}}'
  eventually sees alice doctor 'any(.findings[]; .id == "tool_refused")'
  usermod -aG accelerators npud
  restart
  eventually status_has 'any(.devices[]; .name == "rbln0" and .temperature_celsius.npu == 39)'
}

a_vendor_tool_runs_without_capabilities() {
  equal "$(grep -c '^Cap.*\s0000000000000000$' /var/log/vendor/rights)" 4
  says 'rknpu/load: Permission denied' cat /var/log/vendor/rights
}

a_vendor_tool_that_leaks_memory_dies_alone() {
  trap 'rm -f /run/vendor-tool-leaks; systemctl set-property --runtime npud MemoryMax=1G' EXIT
  local pid
  pid=$(main_pid)
  systemctl set-property --runtime npud MemoryMax=64M # An emulator takes minutes to fill the real limit.
  touch /run/vendor-tool-leaks
  eventually says 'Memory cgroup out of memory: Killed process [0-9]+ \(tail\)' dmesg
  rm /run/vendor-tool-leaks
  eventually npudctl poll rebellions
  equal "$(main_pid)" "$pid"
}

the_filter_refuses_tracing_and_its_kin() {
  trap 'restart_with </dev/null' EXIT
  forget_devices_of rebellions
  local job calls=(ptrace process_vm_readv process_vm_writev pidfd_getfd open_by_handle_at syslog)
  job=$(pgrep -x detector)
  equal "$(systemd-run --quiet --pipe --uid=npud -p AmbientCapabilities="$CAPABILITIES" try_calls "$job")" \
    "$(printf 'allowed %s\n' "${calls[@]}")"
  equal "$(in_sandbox "try_calls $job")" "$(printf 'refused %s\n' "${calls[@]}")"
  says 'Permission denied' in_sandbox "true >/proc/$job/mem"
}

the_sandbox_hides_disks_and_grants_no_write() {
  trap 'restart_with </dev/null' EXIT
  says 'Operation not permitted' in_sandbox 'head -c 1 /dev/vda'
  equal "$(in_sandbox 'touch /etc/npud/file /home/bob/file /proc/sys/vm/swappiness' | grep -c 'Permission denied')" 3
}

each_capability_buys_what_the_manual_says() {
  trap 'restart_with </dev/null' EXIT
  restart_without CAP_DAC_READ_SEARCH
  load_is_refused
  jobs_are_hidden
  eventually collector_is kernel ok

  restart_without CAP_SYS_PTRACE
  load_is_known
  jobs_are_hidden
  eventually collector_is kernel ok

  restart_without CAP_SYSLOG
  load_is_known
  job_is_seen detector
  eventually status_has 'any(.collectors[]; .name == "kernel" and (.error // "" | contains("CAP_SYSLOG")))'
}

the_drop_in_runs_it_with_no_capability() {
  trap 'restart_with </dev/null' EXIT
  restart_with </usr/share/npud/systemd/no-capabilities.conf
  equal "$(process_field CapPrm)" 0000000000000000
  equal "$(process_field CapBnd)" 0000000000000000
  eventually npu_has '.temperature_celsius.npu == 52 and .frequency_hertz == 1e9'
  load_is_refused
  eventually jobs_are_hidden
  sees alice doctor 'any(.findings[]; .id == "debugfs_unreadable") and all(.findings[]; .severity != "error")'
  kernel_timeouts_are 2
  systemctl reload npud
  configure 'collectors: {rebellions: {tool: /usr/local/bin/vendor-tool, timeout: 60s}}'
  eventually npudctl poll rebellions
  forget_devices_of rebellions
}

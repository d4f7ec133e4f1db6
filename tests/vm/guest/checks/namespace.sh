# shellcheck shell=bash

readonly NAMESPACES=/var/log/vendor/npu-smi-namespaces

plug_in_ascend() {
  install npu_smi.sh /usr/local/bin/npu-smi
  mknod -m 666 /dev/davinci0 c 1 5
}

unplug_ascend() {
  rm -f /usr/local/bin/npu-smi /dev/davinci0 $NAMESPACES
  forget_devices_of ascend
  restart_with </dev/null
}

npu_smi_ran_in_the_hosts_namespace() {
  eventually status_has 'any(.devices[]; .name == "ascend0.0" and .temperature_celsius.npu == 44)'
  equal "$(sort -u $NAMESPACES)" "$(readlink /proc/1/ns/mnt)"
}

npu_smi_is_held_back() {
  eventually says 'mount namespace' as alice npudctl status
  says 'mount namespace' as alice npudctl doctor
  fails npudctl poll ascend
  fails test -e $NAMESPACES
}

npu_smi_runs_in_the_hosts_mount_namespace() {
  trap unplug_ascend EXIT
  plug_in_ascend
  equal "$(readlink "/proc/$(main_pid)/ns/mnt")" "$(readlink /proc/1/ns/mnt)"
  npu_smi_ran_in_the_hosts_namespace
  restart_with </usr/share/npud/systemd/no-capabilities.conf
  npu_smi_ran_in_the_hosts_namespace
}

a_drop_in_with_a_mount_namespace_keeps_npu_smi_from_running() {
  trap unplug_ascend EXIT
  printf '[Service]\nPrivateTmp=yes\n' | restart_with
  plug_in_ascend
  npu_smi_is_held_back
  configure 'collectors: {ascend: {tool: /usr/local/bin/npu-smi}}'
  npu_smi_is_held_back
  { cat /usr/share/npud/systemd/no-capabilities.conf && echo ProtectHome=read-only; } | restart_with
  npu_smi_is_held_back
}

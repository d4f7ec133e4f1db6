# shellcheck shell=bash

history_is_kept() {
  local before
  before=$(jq -c '[.events[] | {id, kind, message}]' /var/events-before-reboot.json)
  (($(jq length <<<"$before") >= 5))
  sees root events "[.events[] | {id, kind, message}][:($before | length)] == $before"
}

installing_starts_the_service() {
  dpkg -i npud.deb
  systemctl is-enabled npud
  eventually systemctl is-active npud
}

it_starts_at_boot_and_finds_a_driver_that_loads_later() {
  eventually collector_is rockchip idle
  load_driver
  eventually npu_has '.core_utilization_ratio["0"] == 0.6 and .health == "ok"'
  equal "$(service_property NRestarts)" 0
}

history_survives_a_reboot() {
  history_is_kept
  kernel_timeouts_are 2
}

a_reinstall_keeps_history_and_configuration() {
  local pid
  pid=$(main_pid)
  configure 'collectors: {devfreq: {enabled: false}}'
  dpkg -i npud.deb
  eventually runs_with_another_pid_than "$pid"
  history_is_kept
  kernel_timeouts_are 3
  collector_is devfreq disabled
}

removing_and_installing_keeps_them_too() {
  dpkg --remove npud
  fails pgrep -u npud
  dpkg -i npud.deb
  eventually systemctl is-active npud
  history_is_kept
  collector_is devfreq disabled
  says accelerators id npud
}

purging_leaves_only_the_users_files() {
  echo mine >/etc/npud/server.key
  dpkg --purge npud
  rm /etc/npud/server.key
  rmdir /etc/npud
  fails scrape
  equal "$(service_property LoadState)" not-found
  equal "$(find /etc /usr /var/lib /run/npud -name '*npud*' 2>/dev/null)" ""
}

# shellcheck shell=bash

reload_applies_a_good_file_and_fails_on_a_bad_one() {
  local pid
  pid=$(main_pid)
  configure 'web: {listen_address: "127.0.0.1:19679"}'
  says '^npu_present' scrape 19679
  fails configure 'web: {listen_adress: "127.0.0.1:19680"}'
  says '^npud_config_last_reload_successful 0$' scrape 19679
  eventually says 'listen_adress' journalctl -u npud
  configure '{}'
  says '^npud_config_last_reload_successful 1$' scrape
  equal "$(main_pid)" "$pid"
}

only_the_npud_group_may_make_changes() {
  fails as alice npudctl pause rockchip
  eventually collector_is rockchip ok
  useradd -m -G npud carol
  as carol npudctl pause rockchip
  collector_is rockchip paused
  as carol npudctl resume rockchip
  sees carol events 'any(.events[]; .path == "/home/bob/detector.log")'
}

flags_come_from_the_defaults_file_and_a_wrong_one_stops_restarts() {
  trap 'sed -i /^NPUD_ARGS/d /etc/default/npud; restart' EXIT
  echo 'NPUD_ARGS=--log.level=debug --web.listen-address=127.0.0.1:19681' >>/etc/default/npud
  restart
  says '^npu_present' scrape 19681
  echo 'NPUD_ARGS=--no-such-flag' >>/etc/default/npud
  fails restart
  equal "$(service_property SubState)" failed
}

the_watchdog_restarts_a_frozen_daemon() {
  local pid
  pid=$(main_pid)
  kill -STOP "$pid"
  eventually runs_with_another_pid_than "$pid"
  says 'Watchdog timeout' journalctl -u npud
  eventually npu_has '.present'
}

a_killed_daemon_is_restarted() {
  local pid
  pid=$(main_pid)
  kill -KILL "$pid"
  eventually runs_with_another_pid_than "$pid"
  eventually npu_has '.present'
  kernel_timeouts_are 2
}

a_killed_web_process_is_replaced() {
  local pid web
  pid=$(main_pid) web=$(web_pid)
  kill -KILL "$web"
  eventually says '^npu_present' scrape
  fails equal "$(web_pid)" "$web"
  equal "$(main_pid)" "$pid"
  its_port_is_held_by_a_child_without_capabilities
}

systemd_and_the_kernel_have_no_complaint() {
  equal "$(systemd-analyze verify npud.service 2>&1)" ""
  says 'found rknpu0' journalctl -u npud -p info..info
  fails says 'BUG:|WARNING:|Oops|segfault' dmesg
}

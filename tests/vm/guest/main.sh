#!/bin/bash
# Runs as root in the virtual machine, at each of its two boots. Checks build on those before them.
set -u
cd "$(dirname "$0")" || exit
# shellcheck source=/dev/null
for file in helpers.sh checks/*.sh; do source "$file"; done

prepare_machine() (
  set -e
  install try_calls runtime_needs /usr/local/bin
  install vendor_tool.sh /usr/local/bin/vendor-tool
  install -d -m 1777 /var/log/vendor

  groupadd accelerators
  useradd -m alice
  useradd -m -G accelerators bob
  chmod 700 /home/*
  echo 'KERNEL=="rknpu", GROUP="accelerators", MODE="0660"' >/etc/udev/rules.d/50-rknpu.rules
  udevadm control --reload
  load_driver
)

first_boot() {
  check installing_starts_the_service
  check it_runs_as_its_own_user_with_three_capabilities_and_limits
  check its_port_is_held_by_a_child_without_capabilities
  check its_exposure_is_under_four

  check an_ordinary_user_gets_the_status
  check a_scrape_follows_debugfs_devfreq_and_the_thermal_zone
  check doctor_finds_nothing_wrong_and_then_a_capped_clock

  check another_users_process_is_found
  check its_log_in_a_private_home_is_read_and_shown_only_to_its_owner
  check a_log_in_a_jobs_private_tmp_is_read
  check a_jobs_output_in_the_journal_is_read
  check a_watched_log_on_a_later_mount_is_read
  check debug_works_for_an_ordinary_user

  check a_kernel_fault_becomes_one_event
  check a_fault_while_npud_is_stopped_is_counted_once
  check an_ordinary_users_bundle_replays_and_lacks_other_users_text

  check reload_applies_a_good_file_and_fails_on_a_bad_one
  check only_the_npud_group_may_make_changes
  check flags_come_from_the_defaults_file_and_a_wrong_one_stops_restarts

  check npu_smi_runs_in_the_hosts_mount_namespace
  check a_drop_in_with_a_mount_namespace_keeps_npu_smi_from_running
  check a_vendor_tool_needs_the_device_group
  check a_vendor_tool_runs_without_capabilities
  check a_vendor_tool_that_leaks_memory_dies_alone
  check a_read_that_blocks_in_the_kernel_is_interrupted
  check a_read_that_cannot_be_interrupted_stalls_nothing

  check the_filter_refuses_tracing_and_its_kin
  check the_sandbox_hides_disks_and_grants_no_write
  check each_capability_buys_what_the_manual_says
  check the_drop_in_runs_it_with_no_capability

  check the_module_can_be_unloaded_and_comes_back
  check the_watchdog_restarts_a_frozen_daemon
  check a_killed_daemon_is_restarted
  check a_killed_web_process_is_replaced
  check systemd_and_the_kernel_have_no_complaint
  npudctl events --json >/var/events-before-reboot.json
}

second_boot() {
  check it_starts_at_boot_and_finds_a_driver_that_loads_later
  check history_survives_a_reboot
  check a_fault_after_the_reboot_is_a_new_event
  check a_reinstall_keeps_history_and_configuration
  check removing_and_installing_keeps_them_too
  check purging_leaves_only_the_users_files
}

if [[ -e /var/events-before-reboot.json ]]; then
  second_boot
  echo "All checks have run."
  systemctl poweroff
else
  echo "Linux $(uname -r), $(systemctl --version | head -n 1)"
  prepare_machine
  # shellcheck disable=SC2181 # As a condition, the function would ignore its own failures.
  (($? == 0)) || exit
  first_boot
  systemctl reboot
fi

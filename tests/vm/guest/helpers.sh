# shellcheck shell=bash

readonly PATIENCE_SECONDS=120

# check FUNCTION: passes if every command in it succeeds. Its name is the description.
check() {
  (
    set -Eeo pipefail
    trap '((BASH_SUBSHELL > 1)) || echo "${BASH_SOURCE[0]##*/}:$LINENO: failed in ${FUNCNAME[*]}"' ERR
    "$1"
  ) >/run/check.log 2>&1
  local status=$?
  if ((status == 0)); then
    echo "pass  ${1//_/ }"
    return
  fi
  echo "FAIL  ${1//_/ }"
  {
    tail -n 40 /run/check.log
    npudctl status
    journalctl -u npud -n 12 --no-pager
  } 2>&1 | sed 's/^/      /'
}

eventually() {
  local give_up=$((SECONDS + PATIENCE_SECONDS))
  until "$@" >/run/attempt.log 2>&1; do
    if ((SECONDS >= give_up)); then
      echo "never became true: $*"
      cat /run/attempt.log
      return 1
    fi
    sleep 1
  done
}

# `! COMMAND` would not end a check.
fails() {
  if "$@"; then
    echo "should have failed: $*"
    return 1
  fi
}

equal() {
  [[ $1 == "$2" ]] || {
    echo "expected \"$2\", got \"$1\""
    return 1
  }
}

# says PATTERN COMMAND...: whatever its exit status.
says() {
  local output
  output=$("${@:2}" 2>&1) || true
  grep -qE -- "$1" <<<"$output" || {
    echo "no \"$1\" in: $(tail -n 20 <<<"$output")"
    return 1
  }
}

as() { setpriv --reuid="$1" --regid="$1" --init-groups --reset-env env -C "$(getent passwd "$1" | cut -d: -f6)" "${@:2}"; }

# sees USER COMMAND FILTER: jq's verdict on that user's `npudctl COMMAND --json`.
sees() {
  local answer
  answer=$(as "$1" npudctl "$2" --json) || true
  [[ -n $answer ]] && jq -e "$3" <<<"$answer" >/dev/null && return
  echo "$1 does not see $3 in $2: $(tr -s " \n" " " <<<"$answer" | cut -c1-2500)"
  return 1
}

status_has() { sees alice status ".source == \"daemon\" and ($1)"; }
npu_has() { status_has "any(.devices[]; .name == \"rknpu0\" and ($1))"; }
collector_is() { status_has "any(.collectors[]; .name == \"$1\" and .state == \"$2\")"; }
kernel_timeouts_are() {
  sees root events "[.events[] | select(.source == \"kernel\" and .kind == \"job_timeout\") | .count] | add // 0 | . == $1"
}

scrape() { curl -fsS --max-time 20 "http://127.0.0.1:${1:-19678}/metrics"; }
service_property() { systemctl show npud --value -p "$1"; }
main_pid() { service_property MainPID; }
web_pid() { pgrep -x -P "$(main_pid)" npud-web; }
runs_with_another_pid_than() { [[ $(main_pid) != "$1" ]] && systemctl is-active npud; }
set_driver() { echo "$2" >"/sys/module/rknpu/parameters/$1"; }
driver_has() { equal "$(<"/sys/module/rknpu/parameters/$1")" "$2"; }

load_driver() {
  modprobe governor_simpleondemand
  insmod rknpu.ko "$@"
  udevadm settle
}

restart() {
  systemctl reset-failed npud # The checks restart it more often than systemd lets anyone.
  systemctl restart npud
}

# Restarts with a drop-in from standard input. An empty one leaves the unit as shipped.
restart_with() {
  mkdir -p /run/systemd/system/npud.service.d
  cat >/run/systemd/system/npud.service.d/check.conf
  systemctl daemon-reload
  restart
}

configure() {
  echo "$1" >/etc/npud/npud.yaml
  systemctl reload npud
}

# Else the devices of a vendor that a check has taken away stay lost until the next boot.
forget_devices_of() {
  configure "collectors: {$1: {enabled: false}}"
  eventually status_has "all(.devices[]; .vendor != \"$1\")"
  configure '{}'
}

# start_job NAME [REDIRECTION]: a service of bob's that holds the NPU and prints what `job_prints` sends it.
start_job() {
  ln -sf /bin/cat "/usr/local/bin/$1"
  mkfifo -m 666 "/run/$1.input"
  systemd-run --quiet --unit="$1" --uid=bob "${@:3}" sh -c "exec $1 3</dev/rknpu 0<>/run/$1.input ${2:-}"
}

job_prints() { echo "$2" 1<>"/run/$1.input"; }
job_fails() { job_prints "$1" "E RKNN: [10:00:00.000] failed to submit!, op id: 7, op name: Conv:$1, flags: 0x5"; }
job_is_seen() { status_has "any(.processes[]; .command == \"$1\" and .user == \"bob\" and .device == \"rknpu0\")"; }
job_failures_are() {
  sees bob events "[.events[] | select(.source == \"$1\" and (.message | contains(\"Conv:$1\"))) | .count] | add // 0 | . == $2"
}

#!/usr/bin/env bash
# Usage: unit_test.sh SOURCE_DIR PROGRAM_DIR. Judges the unit, alone and with its drop-in, without running it.
set -euo pipefail

readonly HIGHEST_EXPOSURE_TENTHS=39
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unit=$work/npud.service
# Through a link, as the build folder's name may have spaces.
ln -s "$2" "$work/bin"
sed "s|@NPUD_BINDIR@|$work/bin|" "$1/systemd/npud.service.in" >"$unit"

judge() {
  # It exits with 0 after a warning, such as an unknown key or system call.
  local complaints
  if ! complaints=$(systemd-analyze verify --man=no --recursive-errors=no "$unit" 2>&1) ||
    [[ $complaints == *npud.service* ]]; then
    echo "$complaints"
    return 1
  fi
  systemd-analyze security --offline=true --threshold=$HIGHEST_EXPOSURE_TENTHS "$unit"
}

# All that make systemd give a service a mount namespace.
readonly NAMESPACE_SETTINGS='Protect(System|Home|Proc|Kernel[A-Za-z]*|ControlGroups)|Private(Tmp|Devices|Mounts|IPC|PIDs)'\
'|[A-Za-z]*Paths|ProcSubset|Root(Directory|Image)|Mount[A-Za-z]*|TemporaryFileSystem|DynamicUser|LogNamespace'
if grep -E "^($NAMESPACE_SETTINGS)=" "$unit"; then exit 1; fi

judge
mkdir "$unit.d"
cp "$1/systemd/no-capabilities.conf" "$unit.d"
report=$(judge) || {
  echo "$report"
  exit 1
}
grep 'Service has no ptrace() debugging abilities' <<<"$report"
grep 'Service process does not receive ambient capabilities' <<<"$report"

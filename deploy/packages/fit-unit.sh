#!/bin/sh
# Usage: fit-unit [--remove]
# An old systemd misreads parts of the unit. This writes the drop-in that its version needs, or removes it.
set -eu
umask 022

folder=/etc/systemd/system/npud.service.d
file=$folder/00-npud-old-systemd.conf
version=$(systemctl --version 2>/dev/null | sed -n '1s/^systemd \([0-9][0-9]*\).*/\1/p')

if [ "${1:-}" = --remove ] || [ "${version:-240}" -ge 240 ]; then
  [ -e $file ] || exit 0
  rm $file
  rmdir $folder 2>/dev/null || true
  exit 0
fi

mkdir -p $folder
{
  cat <<END
# Written for systemd $version at each installation of npud. Put your own settings in another file.
[Service]
# "char-*" would mean only the drivers that are loaded when npud starts.
DevicePolicy=auto
DeviceAllow=
END
  [ "$version" -ge 239 ] || cat <<'END'
# "@system-service" is unknown, and would leave an allow list without even read and open.
SystemCallFilter=
SystemCallFilter=~@privileged @debug process_vm_readv process_vm_writev kcmp userfaultfd syslog
SystemCallFilter=capset
END
} >$file

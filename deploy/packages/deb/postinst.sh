#!/bin/sh
set -e

case $1 in
  configure | abort-upgrade | abort-deconfigure | abort-remove)
    /usr/lib/npud/create-user
    /usr/lib/npud/fit-unit
    # True on the first installation too. A service that the administrator disabled stays so.
    if deb-systemd-helper --quiet was-enabled npud.service; then
      deb-systemd-helper enable npud.service >/dev/null || true
    else
      deb-systemd-helper update-state npud.service >/dev/null || true
    fi
    if [ -d /run/systemd/system ]; then
      systemctl --system daemon-reload >/dev/null || true
      deb-systemd-invoke restart npud.service >/dev/null || true
    fi
    ;;
esac

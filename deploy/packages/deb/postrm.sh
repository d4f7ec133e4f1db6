#!/bin/sh
set -e

if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
  systemctl --system daemon-reload >/dev/null || true
fi
if [ "$1" = purge ]; then
  deb-systemd-helper purge npud.service >/dev/null || true
  # Only what npud made. dpkg removes the configuration files, and /etc/npud if nothing else is in it.
  rm -rf /var/lib/npud/npud.db* /var/lib/npud/var/log
  rmdir /var/lib/npud/var 2>/dev/null || true
  rmdir /var/lib/npud 2>/dev/null || true
fi

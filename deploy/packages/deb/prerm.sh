#!/bin/sh
set -e

if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
  deb-systemd-invoke stop npud.service >/dev/null || true
fi
if [ "$1" = remove ]; then /usr/lib/npud/fit-unit --remove; fi

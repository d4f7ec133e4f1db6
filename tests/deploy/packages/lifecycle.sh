#!/usr/bin/env bash
# Usage: lifecycle.sh SYSTEM WORK ARCH DEB RPM
# Installs, upgrades and removes each package in throw-away copies of SYSTEM, a small Debian tree.
# WORK/tarball is the unpacked tarball. Needs its own namespaces.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=tests/deploy/packages/expect.sh
. "$here/expect.sh"
system=$1 work=$2 arch=$3 deb=$4 rpm=$5
export PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C
ip link set lo up

inside() { chroot "$root" "$@"; }
quietly() { expect_output '' "$@"; }

new_root() {
  echo "$arch: install, upgrade and removal: $1"
  root=$(mktemp -d -p "$work")
  chmod 755 "$root"
  mkdir -p "$root"/{dev,etc,proc,run,tmp,var/lib}
  echo 'root:x:0:0::/root:/bin/sh' >"$root/etc/passwd"
  echo 'root:x:0:' >"$root/etc/group"
  touch "$root/dev/null"
  mount --bind /dev/null "$root/dev/null"
  mount -t proc proc "$root/proc"
}

# No systemd runs here: systemctl really enables and disables, and only notes the rest in /calls.
add_debian() {
  cp -a "$system"/{bin,etc,lib*,sbin,usr} "$root/"
  mkdir -p "$root/run/systemd/system"
  mv "$root/bin/systemctl" "$root/bin/systemctl.real"
  install -m 755 /dev/stdin "$root/bin/systemctl" <<'END'
#!/bin/sh
[ "$1" != --version ] || exec echo "systemd $(cat /systemd-version 2>/dev/null || echo 252) (stand-in)"
echo "$*" >>/calls
case $* in *enable* | *disable* | *preset*) exec systemctl.real --root=/ "$@" ;; esac
END
}

add_busybox() {
  install -D "$system/bin/busybox" "$root/bin/busybox"
  inside /bin/busybox --install -s /bin
  mkdir -p "$root/etc/init.d"
  touch "$root/etc/init.d/rcS"
}

told_systemd() {
  expect "systemd was not told to $1 npud" grep -qE "(^| )$1 .*npud.service" "$root/calls"
  rm "$root/calls"
}

enabled() { [[ -L $root/etc/systemd/system/multi-user.target.wants/npud.service ]]; }

expect_installed() {
  expect_output '^uid=[1-9][0-9]{0,2}\(npud\) gid=[0-9]+\(npud\)' inside id npud
  expect_output '/etc/npud/npud.yaml' inside npud --check-config
  expect "no /etc/default/npud" grep -q ^NPUD_ARGS= "$root/etc/default/npud"
}

use_it() {
  echo '# edited' | tee -a "$root/etc/npud/npud.yaml" >>"$root/etc/default/npud"
  mkdir -p "$root/var/lib/npud/var/log"
  echo history | tee "$root/var/lib/npud/var/log/tool.log" >"$root/var/lib/npud/npud.db.kept"
}

# expect_kept [SUFFIX OF THE CONFIGURATION FILES]
expect_kept() {
  for file in etc/npud/npud.yaml etc/default/npud; do expect "$file was lost" grep -q '# edited' "$root/$file${1:-}"; done
  expect "the state was lost" test -s "$root/var/lib/npud/npud.db.kept"
}

expect_upgraded() {
  expect "the new version is not there" test -e "$root$1/share/npud/added"
  refute "a file of the old version stayed" test -e "$root$1/share/npud/systemd"
  expect_installed
  expect_kept
}

# expect_gone FOLDER...
expect_gone() {
  refute "the files above were left" grep . <(cd "$root" && find "$@" -iname '*npud*' 2>/dev/null)
}

settings_in() { grep '^[A-Z]' "$1" | paste -sd' '; }

# expect_fitted INSTALL COMMAND...: leaves it fitted to systemd 237.
expect_fitted() {
  local drop_in=$root/etc/systemd/system/npud.service.d/00-npud-old-systemd.conf
  echo 239 >"$root/systemd-version"
  "$@"
  expect_output '^DevicePolicy=auto DeviceAllow=$' settings_in "$drop_in"
  echo 252 >"$root/systemd-version"
  "$@"
  refute "a new systemd kept the drop-in" test -e "${drop_in%/*}"
  echo 237 >"$root/systemd-version"
  "$@"
  expect_output '^DevicePolicy=auto DeviceAllow= SystemCallFilter= SystemCallFilter=~@privileged ' \
    settings_in "$drop_in"
}

add_own_files() {
  echo mine | tee "$root/etc/npud/server.key" >"$root/var/lib/npud/npud.backup"
}

# Removes them, so that expect_gone shows whatever else is left.
expect_own_files() {
  expect "a purge took the user's files" rm "$root/etc/npud/server.key" "$root/var/lib/npud/npud.backup"
  expect "a purge left files of npud's" rmdir "$root/etc/npud" "$root/var/lib/npud"
}

cp -a "$work/tarball" "$work/next"
touch "$work/next/share/npud/added"
rm -r "$work/next/share/npud/systemd"
for format in deb rpm; do "$here/../../../deploy/packages/$format/pack.sh" "$work/next" 999 "$arch" "$work"; done

new_root ".deb"
add_debian
dpkg=(quietly dpkg --root="$root" --log=/dev/null)
"${dpkg[@]}" --install "$deb"
expect_installed
expect "the service is not enabled" enabled
told_systemd restart
use_it
"${dpkg[@]}" --install "$work"/npud_999_*.deb
expect_upgraded /usr
told_systemd restart
inside systemctl --quiet disable npud.service
"${dpkg[@]}" --install "$work"/npud_999_*.deb
refute "an upgrade enabled a disabled service" enabled
inside systemctl --quiet enable npud.service
expect_fitted "${dpkg[@]}" --install "$work"/npud_999_*.deb
"${dpkg[@]}" --remove npud
told_systemd stop
expect_gone usr lib
expect_kept
add_own_files
"${dpkg[@]}" --purge npud
expect_own_files
expect_gone etc var/lib

new_root ".rpm, with useradd"
add_debian
rm "$root/bin/systemd-sysusers"
rpm_in_root=(quietly rpm --root="$root" --dbpath=/rpmdb --nodeps --quiet)
"${rpm_in_root[@]}" --install "$rpm"
expect_installed
expect "the service is not enabled" enabled
told_systemd start
use_it
"${rpm_in_root[@]}" --upgrade "$work"/npud-999-*.rpm
expect_upgraded /usr
expect "the upgrade disabled the service" enabled
told_systemd try-restart
expect_fitted "${rpm_in_root[@]}" --upgrade --force "$work"/npud-999-*.rpm
"${rpm_in_root[@]}" --erase npud
told_systemd stop
expect_gone usr lib etc/systemd
expect_kept .rpmsave

new_root "install.sh, with systemd"
add_debian
cp -a "$work"/{tarball,next} "$root/tmp/"
expect_refusal 'absolute path' inside /tmp/tarball/install.sh --prefix opt
expect_refusal 'not installed' inside /tmp/tarball/install.sh --uninstall
expect_output Installed inside /tmp/tarball/install.sh
expect_installed
expect "the service is not enabled" enabled
expect_output '^ExecStart=/usr/local/bin/npud ' cat "$root/usr/local/lib/systemd/system/npud.service"
told_systemd restart
use_it
expect_output Installed inside /tmp/next/install.sh
expect_upgraded /usr/local
told_systemd restart
expect_fitted expect_output Installed inside /tmp/next/install.sh
expect_output kept inside /usr/local/lib/npud/install.sh --uninstall
told_systemd stop
expect_gone usr etc/systemd
expect_kept
expect_output Installed inside /tmp/tarball/install.sh --prefix /opt/monitor --no-start
refute "--no-start enabled the service" enabled
expect_output 'Installed .* in /opt/monitor' inside /tmp/next/install.sh
expect "the service in /opt is not enabled" enabled
expect "the upgrade missed /opt" test -e "$root/opt/monitor/share/npud/added"
expect_refusal 'not in /usr/local' inside /tmp/tarball/install.sh --prefix /usr/local
expect_refusal 'not in /usr/local' inside /tmp/tarball/install.sh --prefix /usr/local --purge
expect_kept
add_own_files
expect_output 'Kept /etc/npud' inside /opt/monitor/lib/npud/install.sh --purge
expect_own_files
expect_gone opt etc var/lib

new_root "install.sh, with only BusyBox"
add_busybox
cp -a "$work"/{tarball,next} "$root/tmp/"
expect_output Installed inside /tmp/tarball/install.sh
expect_installed
expect "nothing starts npud at boot" inside test -x /etc/init.d/S90npud
expect_output '^npud_build_info' curl -sf --noproxy '*' http://127.0.0.1:19678/metrics
first=$(<"$root/run/npud.pid")
expect_output '^Uid:\s+999\s' cat "/proc/$first/status"
use_it
expect_output Installed inside /tmp/next/install.sh
expect_upgraded /usr/local
refute "the upgrade did not restart npud" test "$first" = "$(<"$root/run/npud.pid")"
expect_output 'is running' inside /etc/init.d/npud status
inside /etc/init.d/npud stop
expect_output Installed inside /tmp/next/install.sh
expect_refusal 'is not running' inside /etc/init.d/npud status
inside /etc/init.d/npud start
expect_output Removed inside /usr/local/lib/npud/install.sh --purge
refute "npud still runs" curl -sf --noproxy '*' http://127.0.0.1:19678/-/healthy
expect_gone usr etc var

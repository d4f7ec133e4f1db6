# pack.sh supplies the finished tree. Nothing here may need a distribution's macros.
%global __os_install_post %{nil}
%global _build_id_links none
%global _binary_payload w6.gzdio
%global debug_package %{nil}

Name: npud
Version: %{npud_version}
Release: 1
Summary: Vendor-neutral NPU monitoring daemon
License: Unspecified
# The carried libraries are private: neither needed from the host nor offered to it.
AutoReqProv: no
Requires(post): coreutils grep sed

%description
%(cat '%{npud_sources}/description')

%install
'%{npud_sources}/system-tree.sh' '%{npud_tree}' '%{buildroot}'

%post
/usr/lib/npud/create-user || exit
/usr/lib/npud/fit-unit || exit
if [ "$1" = 1 ] && command -v systemctl >/dev/null; then
  systemctl --quiet enable npud.service || :
fi
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload || :
  if [ "$1" = 1 ]; then systemctl start npud.service || :; else systemctl try-restart npud.service || :; fi
fi

%preun
if [ "$1" = 0 ] && command -v systemctl >/dev/null; then
  if [ -d /run/systemd/system ]; then systemctl stop npud.service || :; fi
  systemctl --quiet disable npud.service || :
  /usr/lib/npud/fit-unit --remove || :
fi

%postun
if [ -d /run/systemd/system ]; then systemctl daemon-reload || :; fi

%files
%defattr(-,root,root,-)
%dir /etc/npud
%config(noreplace) /etc/npud/npud.yaml
%config(noreplace) /etc/default/npud
/usr/bin/*
/usr/lib/npud
/usr/lib/systemd/system/npud.service
/usr/lib/sysusers.d/npud.conf
/usr/share/bash-completion/completions/*
%doc /usr/share/doc/npud
/usr/share/man/man*/*
/usr/share/npud
/usr/share/zsh/site-functions/*

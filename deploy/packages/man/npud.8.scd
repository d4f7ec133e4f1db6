npud(8) "npud"

# NAME

npud - monitor NPUs, and serve Prometheus metrics and a control API

# SYNOPSIS

*npud* [_options_]

# DESCRIPTION

npud polls the NPUs of a Linux host, follows their logs and the kernel's, and
serves what it finds as metrics, as a status page, and to *npudctl*(1). It needs
no configuration: each collector detects its hardware, also when it appears
later. It writes to no driver, opens no NPU and wakes none.

It stays in the foreground and logs to standard error. The service takes further
flags from *NPUD_ARGS* in _/etc/default/npud_. Flags win over the file.

# OPTIONS

*--config.file* _FILE_
	See *npud.yaml*(5). Default: _/etc/npud/npud.yaml_ if it exists.

*--web.listen-address* _ADDRESS_
	Where _/metrics_ and the status page are served. Default: 127.0.0.1:19678.
	:19678 is every interface.

*--web.config.file* _FILE_
	TLS and passwords for that address, with the keys of the Prometheus
	exporter-toolkit.

*--control.socket* _PATH_
	Default: _/run/npud/npud.sock_, or in *XDG_RUNTIME_DIR* for an ordinary user.

*--path.rootfs* _DIR_
	Prefix for _/sys_, _/proc_, _/dev_ and the vendors' tools and logs.

*--tools.chroot*
	Run the vendors' tools with *--path.rootfs* as their root, as a container
	must. Takes CAP_SYS_CHROOT.

*--path.state* _DIR_
	Holds log positions and the event history. Default: _/var/lib/npud_, or in
	*XDG_STATE_HOME* for an ordinary user.

*--log.level* _LEVEL_
	debug, info (the default), warning, error or off.

*--once*
	Poll once, print the metrics and exit. Opens no socket and keeps no state.

*--replay* _BUNDLE_
	Run on the input recorded by *npudctl bundle* instead of this machine.

*--check-config*
	Check the configuration and the rules in _rules.d_, and exit.

*--version*
	Print the version.

*-h*, *--help*
	Print the options.

# SIGNALS

SIGHUP applies the configuration again; a bad file changes nothing. SIGTERM and
SIGINT end npud.

# EXIT STATUS

0 for success, 1 for failure, 2 for wrong usage or configuration.

# FILES

_/etc/npud/rules.d/\*.yaml_
	Your own log rules. The folder stands beside the configuration file.

_/usr/share/npud_
	Prometheus rules, Grafana dashboards, and a drop-in that runs the service
	without capabilities.

_/usr/share/doc/npud_
	The manual.

# SEE ALSO

*npudctl*(1), *npud.yaml*(5)

npud.yaml(5) "npud"

# NAME

npud.yaml - configuration of the NPU monitoring daemon

# DESCRIPTION

*npud*(8) reads _/etc/npud/npud.yaml_ if it exists. Every key is optional, and an
unknown or repeated one is refused. Durations need a unit: 500ms, 5s, 1m30s.

*npud --check-config* reports all mistakes, and *npudctl reload* applies the
file. A bad file changes nothing.

# SECTIONS

## web

*listen_address*
	Default: "127.0.0.1:19678". ":19678" is every interface.

## logs

*discover*
	Follow the vendors' default folders, and the logs of processes that hold an
	NPU. Default: true.

*watch*
	A list of further logs. Each has a *path* (a file, a folder or a glob), and
	may have a *name* for the source label and a *format* (auto, or a vendor).

## artifacts

*interval*
	Time between searches for debug dumps. Default: 1m.

*paths*
	Further folders to search, six levels down.

## collectors

Holds a section for each of *rockchip*, *vivante*, *ascend*, *gaudi*,
*rebellions*, *accel*, *devfreq*, *processes* and *kernel*. All take:

*enabled*
	auto (the default) reports once hardware is found, true makes finding none
	an error, and false reads nothing.

*interval*
	Default: 1s for rockchip and accel, else 5s.

*timeout*
	A longer poll is interrupted and reported as stuck. Default: 20s for
	ascend, 10s for gaudi and rebellions, else 2s.

Some take more:

*tool* (ascend, gaudi, rebellions)
	The path of the vendor's tool. If set, it is run even when no device was
	detected.

*expected_devices* (ascend, gaudi, rebellions)
	Chips that should be there, on a host where this vendor was seen.

*slow_interval* (ascend)
	How often each card is asked for its clock, ECC counts, firmware and error
	codes. Default: 1m.

*read_load* (vivante)
	Read gc/load where nothing else gives a load. It wakes the cores.
	Default: false.

*core* (vivante)
	The NPU's index in gc/info, if its model is not recognised.

*include* (devfreq)
	Nodes to export besides NPUs, GPUs and memory controllers: names or globs.

*npus* (devfreq)
	Nodes that are NPUs although their names do not say so.

*load_from* (devfreq)
	Nodes besides GPUs whose load file is to be read.

*labels* (processes)
	false keeps pids, commands and users out of the metrics. Default: true.

# EXAMPLE

```
web: {listen_address: ":19678"}
collectors:
  ascend: {interval: 10s, expected_devices: 8}
logs:
  watch: [{path: /var/log/myapp, name: detector}]
```

# SEE ALSO

*npud*(8), *npudctl*(1)

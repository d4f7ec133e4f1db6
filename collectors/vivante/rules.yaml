# ovxlib (also inside TIM-VX), the TensorFlow Lite delegate, the shader compiler, and the galcore and
# etnaviv drivers. See docs/rules.md.
# Forms: ovxlib for its errors. In the kernel log: etnaviv for an NPU's lines; core for a line of galcore
# that names a core, or graphics if that core is known not to be the NPU.
writer: device
within: {lines: 6, time: 5s}

shared:
  # Each caller logs a failure in turn, with no clock and no id, so nearness ties the lines. The same first
  # line again is the next failure, and so is anything after the outermost caller's line, except the
  # status checks that unwind a demo program.
  - &callers
    - {after: event, only_newest: true, not_after: [vx-delegate-*, vx-demo], repeats: unless_first, within: {pause: 30s}}
    - {after: event, if: '\]CHECK ', repeats: unless_first, within: {pause: 30s}}
  - &delegate {form: plain, counts_as: {component: delegate, level: error}, follows: *callers}
  - &fix_shader
    see the compiler's lines above; if cl_viv_vx_ext.h is missing, set VIVANTE_SDK_DIR to the folder that
    holds include/CL/cl_viv_vx_ext.h
  - &fix_graph run with VSI_NN_LOG_LEVEL=5 to see which operator is refused
  - &fix_run look for a hang or an MMU fault of the same time in npudctl events
  # A dump has thousands of lines, on a serial console.
  - &in_dump {after: galcore-dump, within: {time: 5m}, repeats: always}
  - &dump_and_hang [galcore-dump, galcore-hang, galcore-gpu-hang]
  - &burst {time: 2s}
  - &bus_error ['^[0-9:.\[\]! ]*AXI BUS ERROR', 'galcore.*AXI BUS ERROR', '^GPU\[.*AXI BUS ERROR']
  - &address 'MMU *\d.*: exception address = *(?P<address>.*\S)'
  - &recovery_done '\[galcore\].*recovery done'
  - &etnaviv_resets {state: degraded, reason: 'the NPU hung, and etnaviv resets it', for: 5m}

rules:
  - id: vx-shader
    form: plain
    match: '(?:ERROR|^E tflite): +(?P<text>Failed to compile vx shader.*)'
    kind: compile_failure
    message: A shader did not compile.
    fix: *fix_shader
    counts_as: {component: shader_compiler, level: error}
    examples: 'ERROR: Failed to compile vx shader. (error: FFFFFFFF)'
  - id: vx-program
    form: ovxlib
    match: '^[^\]]*\]Build program fail'
    kind: compile_failure
    fix: *fix_shader
    follows: *callers
    examples: 'E [kernel/vsi_nn_kernel.c:_gpu_register:612]Build program fail.'
  - id: vx-kernel
    form: ovxlib
    match: '^[^\]]*\]Register client kernel'
    kind: compile_failure
    follows: *callers
    examples: 'E [vsi_nn_kernel_create_node:935]Register client kernel com.vivantecorp.extension.resize fail with -1.'
  - id: vx-node
    form: ovxlib
    match: ['^[^\]]*\]Create node\[', '^[^\]]*\]Setup node\[']
    kind: compile_failure
    message: An operator of the graph was refused.
    fix: *fix_graph
    follows: *callers
    examples: 'E [vsi_nn_graph.c:setup_node:481]Setup node[12] RESHAPE fail'
  - id: vx-error
    form: ovxlib
    match: .
    message: Any other error of ovxlib.
    follows: *callers
    examples: 'E [vnn_ProcessGraph:190]CHECK STATUS(-1:A generic error code, used when no other describes the error.)'

  # Any program prints "ERROR: ", so only whole known messages count.
  - id: vx-delegate-compile
    <<: *delegate
    match:
      - '(?:ERROR|^E tflite): +(?P<text>Failed to verify graph[.!]*)\s*$'
      - '(?:ERROR|^E tflite): +(?P<text>compile to binary failed[.!]*)\s*$'
    kind: compile_failure
    message: The delegate could not compile the graph.
    fix: *fix_graph
    examples: 'ERROR: Failed to verify graph'
  - id: vx-delegate-run
    <<: *delegate
    match: '(?:ERROR|^E tflite): +(?P<text>Failed to run graph[.!]*)\s*$'
    message: An inference failed.
    fix: *fix_run
    examples: 'ERROR: Failed to run graph'
  - id: vx-delegate-input
    <<: *delegate
    match: '(?:ERROR|^E tflite): +(?P<text>Failed to copy input tensor[.!]*)\s*$'
    message: An input did not reach the NPU.
    examples: 'ERROR: Failed to copy input tensor!'
  - id: vx-demo
    form: plain
    match: '(?P<text>Run graph the +\d.* time fail)\s*$'
    fix: *fix_run
    follows: *callers
    examples: 'Run graph the 3 time fail'

  - id: vx-next-model
    role: notice
    form: plain
    match: 'INFO: Vx delegate: '
    counts_as: {component: delegate, level: info}
    forgets: vx-*
    examples: 'INFO: Vx delegate: allowed_cache_mode set to 0.'
  - id: vx-next-model-unmarked
    role: notice
    form: plain
    match: 'Vx delegate: '
    forgets: vx-*
    examples: 'Vx delegate: device num set to 0.'
  - id: vx-fallback
    role: notice
    form: plain
    match: 'WARNING: Fallback unsupported op '
    counts_as: {component: delegate, level: warning}
    examples: 'WARNING: Fallback unsupported op 32 to TfLite'

  # A dump is no event: only the line after it says that there was a hang, and how it ended.
  - id: galcore-dump
    in: kernel
    role: hint
    match: GPU DRV CONFIG
    follows: *in_dump
    examples: '***   GPU DRV CONFIG   ***'
  - id: galcore-dump-version
    in: kernel
    role: detail
    match: 'Galcore version '
    follows: {after: galcore-dump, last: galcore-dump, within: *burst, repeats: always}
    examples: |
      ***   GPU DRV CONFIG   ***
      Galcore version 6.4.9.123456
  - id: galcore-loaded
    in: kernel
    role: notice
    match: 'Galcore version '
    recovers: [hang, memory_error, throttle]
    forgets: galcore-*
    examples: 'Galcore version 6.4.9.123456'
  # A dump of all cores does not say which one hung, so the NPU may have.
  - id: galcore-core
    in: kernel
    role: hint
    form: core
    match: &chip_model '\]\(ChipModel=0x'
    set: {core: '{_core}'}
    follows:
      - {after: [galcore-bus, galcore-mmu], within: *burst, repeats: always}
      - *in_dump
    examples: 'GPU[1](ChipModel=0x8000 ChipRevision=0x8002):'
  - id: galcore-gpu-dump
    in: kernel
    role: detail
    form: graphics
    match: *chip_model
    set: {_graphics: '{_core} (GPU)'}
    follows: *in_dump
    examples: |
      ***   GPU DRV CONFIG   ***
      GPU[0](ChipModel=0x7000 ChipRevision=0x6204):
  - id: galcore-gpu
    in: kernel
    role: hint
    form: graphics
    match: *chip_model
    examples: 'GPU[0](ChipModel=0x7000 ChipRevision=0x6204):'

  - id: galcore-gpu-hang
    in: kernel
    role: hint
    form: graphics
    match: &hang '\[galcore\].* hang, automatic recovery'
    set: {_graphics: '{_core} (GPU)'}
    forgets: galcore-dump
    example_devices: beside-gpu0
    examples: '[galcore]: GPU[0] hang, automatic recovery.'
  - id: galcore-hang
    in: kernel
    match: *hang
    kind: hang
    message: The NPU hung, and galcore resets it.
    set: {core: '{_core}'}
    health: {state: degraded, reason: 'the NPU hung, and the driver is resetting it', for: 5m}
    forgets: galcore-dump
    examples: '[galcore]: GPU[1] hang, automatic recovery.'
  # Whichever core hung, the driver serves none from now on.
  - id: galcore-stopped
    in: kernel
    match: '\[galcore\].*Stop driver to keep scene'
    kind: hang
    message: A core hung, and galcore stopped.
    set: {outcome: driver stopped, core: ['{core}', '{_graphics}']}
    fix: reboot or reload galcore; with its option recovery=1 it resets a hung core itself
    health: {state: failed, reason: galcore stopped after a hang; reboot or reload it}
    follows:
      - {after: [galcore-hang, galcore-gpu-hang], within: {time: 5m}}
      - *in_dump
    forgets: *dump_and_hang
    examples: '[galcore]: Stop driver to keep scene.'
  - id: galcore-gpu-recovered
    in: kernel
    role: detail
    match: *recovery_done
    follows: {after: [galcore-gpu-hang, galcore-gpu-dump], lacks: core, within: {time: 5m}}
    forgets: [galcore-dump, galcore-gpu-hang]
    example_devices: beside-gpu0
    examples: |
      [galcore]: GPU[0] hang, automatic recovery.
      [galcore]: recovery done
  # With the module's stuckDump option, a dump takes the place of the line that says "hang".
  - id: galcore-recovered
    in: kernel
    role: consequence
    match: *recovery_done
    kind: hang
    set: {outcome: recovered, text: 'a core hung, and galcore reset it'}
    follows:
      - {after: galcore-hang, within: {time: 5m}}
      - *in_dump
    recovers: [hang, memory_error]
    forgets: *dump_and_hang
    examples: |
      [galcore]: GPU[1] hang, automatic recovery.
      [galcore]: recovery done
  - id: galcore-recovered-alone
    in: kernel
    role: notice
    match: *recovery_done
    recovers: [hang, memory_error]
    examples: '[galcore]: recovery done'

  - id: galcore-gpu-fault
    in: kernel
    role: notice
    form: graphics
    match: [*bus_error, MMU exception is detected]
    example_devices: beside-gpu0
    examples: 'GPU[0]: AXI BUS ERROR'
  - id: galcore-gpu-address
    in: kernel
    role: detail
    match: 'MMU *\d.*: exception address = '
    follows: {after: [galcore-core, galcore-gpu*], last: galcore-gpu*, within: *burst, repeats: always}
    examples: |
      GPU[0](ChipModel=0x7000 ChipRevision=0x6204):
      MMU0: exception address = 0x00C41000
  - id: galcore-address
    in: kernel
    match: *address
    kind: memory_error
    set: {core: '{core}'}
    health: &mmu_fault {state: degraded, reason: MMU fault, for: 5m}
    within: *burst
    follows:
      - after: [galcore-bus, galcore-mmu]
      - {after: galcore-address, if: 'MMU[1-9]', last: galcore-address, repeats: with_new_text}
      - {after: galcore-core, last: galcore-core, own_event: true, repeats: always}
    examples: 'MMU0: exception address = 0x00C41000'
  - id: galcore-bus
    in: kernel
    match: *bus_error
    kind: memory_error
    message: The NPU caused a bus error.
    health: {state: degraded, reason: AXI bus error, for: 5m}
    follows: {after: memory_error, within: *burst}
    examples: 'GPU[1]: AXI BUS ERROR'
  - id: galcore-mmu
    in: kernel
    match: MMU exception is detected
    kind: memory_error
    message: The NPU touched memory that is not mapped.
    health: *mmu_fault
    follows: {after: memory_error, within: *burst}
    examples: 'GPU[1]: MMU exception is detected!'

  # Each further step of the clock belongs to the same spell of heat.
  - id: galcore-heat
    in: kernel
    match: ['System is too hot\. GPU3D', 'System is a little hot\. GPU3D']
    capture: 'work at (?P<clock>\S+)'
    kind: throttle
    message: The SoC is too hot, and the NPU's clock is divided.
    fix: improve the board's cooling, or lower its load
    health: {state: degraded, reason: "the SoC is too hot, and the NPU's clock is divided", for: 1h}
    follows: {after: galcore-heat, within: {time: 1h}, repeats: always}
    examples: 'System is too hot. GPU3D will work at 2/64 clock.'
  - id: galcore-cooled
    in: kernel
    role: notice
    match: 'Hot alarm is canceled\. GPU3D'
    recovers: throttle
    forgets: galcore-heat
    examples: 'Hot alarm is canceled. GPU3D clock will return to 64/64'

  # An MMU fault stalls the core, which the driver then resets: one hang, whichever line comes first.
  - id: etnaviv-mmu
    in: kernel
    form: etnaviv
    match: '^MMU fault status (?P<mmu_status>.*)'
    kind: hang
    health: *etnaviv_resets
    explains: etnaviv-hang
    examples: 'etnaviv-gpu 38500000.npu: MMU fault status 0x00000002'
  - id: etnaviv-hang
    in: kernel
    form: etnaviv
    match: ^recover hung GPU!
    kind: hang
    message: The NPU hung, and etnaviv resets it.
    health: *etnaviv_resets
    examples: 'etnaviv-gpu 38500000.npu: recover hung GPU!'
  # Of a task only the name: the arguments that follow are one user's, and the event is not.
  - id: etnaviv-detail
    in: kernel
    role: detail
    form: etnaviv
    match: ['^MMU .*? addr (?P<address>.*)', '^offending task: (?P<task>.*?)(?: \(|$)']
    follows: {after: etnaviv-*, repeats: always}
    examples: |
      etnaviv-gpu 38500000.npu: recover hung GPU!
      etnaviv-gpu 38500000.npu: offending task: detect (./detect --camera 2)

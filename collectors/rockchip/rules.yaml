# The RKNN and RKLLM runtimes, the rknpu and rocket drivers, and the NPU's IOMMU. See docs/rules.md.
# Forms: error and other, by a runtime line's level; rknpu, rocket and iommu in the kernel log.
#
# Both report a failure from its cause outwards, a line for each layer, with no id to tie them.
within: {lines: 40, time: 5s}  # Room for a Python traceback.

shared:
  - &free_memory "free memory or use a smaller model; if the NPU's IOMMU is off, turn it on or enlarge the CMA pool"
  - &memory
    form: error
    kind: out_of_memory
    capture: ['size: *(?P<bytes>[^,]*[^, ])', '(?P<_files>Too many open files)']
    fix: ['{?_files}raise the limit on open files (ulimit -n)', *free_memory]
  - &open_device load the rknpu driver, and give this user or container access to its /dev/dri node or /dev/rknpu
  - &replace_operator update the runtime, or replace the operator or register it as a custom one
  # The driver sleeps 100 ms before it aborts a job.
  - &job {in: kernel, form: rknpu, within: {time: 1s}}
  - &allocation {in: kernel, form: rknpu, kind: out_of_memory, within: {time: 100ms}, fix: *free_memory}
  # Neither driver says that it has recovered: the reset after a time-out happens whether or not it helps.
  - &timed_out {state: degraded, reason: a job timed out, for: 5m}
  - &by_signal {reason: a signal interrupted the program; the NPU is not at fault}

rules:
  - id: rknn-submit
    form: error
    match: failed to submit
    capture: ['op id: *(?P<op_id>[^,]*[^, ])', 'op name: *(?P<op_name>[^,]*[^, ])']
    message: The driver did not finish an inference.
    fix: look for a time-out in the kernel log; update the driver and the runtime, and convert the model again
    examples: 'E RKNN: [09:14:02.117] failed to submit!, op id: 7, op name: Conv:stem, flags: 0x5, task start: 0'

  - id: rknn-memory-handle
    <<: *memory
    match: failed to allocate handle
    message: The runtime got no memory for the NPU.
    explains: [rknn-memory-descriptor, rknn-memory-buffer, rknn-load-*]
    examples: 'E RKNN: [09:14:02.117] failed to allocate handle, ret: -1, errno: 12, errstr: Cannot allocate memory'
  - id: rknn-memory-descriptor
    <<: *memory
    match: [failed to allocate fd, failed to convert handle]
    explains: [rknn-memory-buffer, rknn-load-*]
    examples: 'E RKNN: [09:14:02.117] failed to convert handle(1021) to fd, ret: -1, errno: 24, errstr: Too many open files'
  - id: rknn-memory-buffer
    <<: *memory
    match: failed to malloc npu memory
    explains: rknn-load-*
    examples: 'E RKNN: [09:14:02.117] failed to malloc npu memory, size: 52428800, flags: 0x2'

  - id: rknn-no-driver
    form: error
    match: need to insmod rknpu
    message: The runtime cannot open the NPU.
    fix: *open_device
    explains: [rknn-no-device, rknn-load-*]
    examples: 'E RKNN: [09:14:02.117] failed to open rknpu module, need to insmod rknpu dirver!'
  - id: rknn-no-device
    form: error
    match: failed to open rknn device
    fix: *open_device
    explains: rknn-load-*
    examples: 'E RKNN: [09:14:02.117] failed to open rknn device!'
  - id: rknn-old-driver
    form: error
    match: Mismatch driver version
    message: The driver is older than the runtime needs.
    fix: update the rknpu driver to the version that the message names
    explains: [rknn-no-device, rknn-load-*]
    examples: 'E RKNN: [09:14:02.117] Mismatch driver version, librknnrt version: 2.1.0 requires driver version >= 0.7.2'

  - id: rknn-model-version
    form: error
    match: Invalid RKNN model version
    message: The model is newer than the runtime.
    fix: use a runtime at least as new as the toolkit that converted the model
    explains: [rknn-model-format, rknn-load-*]
    examples: 'E RKNN: [09:14:02.117] Invalid RKNN model version 7'
  - id: rknn-model-format
    form: error
    match: Invalid RKNN format
    message: The file is not a whole model.
    fix: check that the file is a whole .rknn model, converted for this runtime
    explains: rknn-load-*
    examples: 'E RKNN: [09:14:02.117] parseRKNN from buffer: Invalid RKNN format!'

  - id: rknn-operator
    form: error
    match: Unsupport CPU op
    message: The runtime lacks one of the model's operators.
    fix: *replace_operator
    explains: [rknn-operator-fallback, rknn-load-*]
    examples: 'E RKNN: [09:14:02.117] Unsupport CPU op: GridSample in this librknnrt.so'
  - id: rknn-operator-fallback
    form: error
    match: fallback cpu failed
    fix: *replace_operator
    explains: rknn-load-*
    examples: 'E RKNN: [09:14:02.117] Op type:GridSample, name: warp, fallback cpu failed. please try updating'

  # These end a failed load, whatever its cause.
  - id: rknn-load-import
    form: error
    match: Import rknn model failed
    explains: [rknn-load-file, rknn-load-init, rknn-load-llm]
    examples: 'E RKNN: [09:14:02.117] Import rknn model failed!'
  - id: rknn-load-file
    form: error
    match: load model file error
    explains: [rknn-load-init, rknn-load-llm]
    examples: 'E RKNN: [09:14:02.117] load model file error!'
  - id: rknn-load-init
    form: error
    match: rknn_init, load model failed
    message: A model could not be loaded.
    explains: rknn-load-llm
    examples: 'E RKNN: [09:14:02.117] rknn_init, load model failed!'
  - id: rknn-load-llm
    form: error
    match: rkllm_init failed
    examples: 'E rkllm: rkllm_init failed'

  # A complaint of a call is a failure only if the application then says so.
  - id: rknn-call
    role: hint
    form: error
    match: ^rknn_
    follows: {after: event, repeats: always}
    examples: 'E RKNN: [09:14:02.117] rknn_inputs_set, param input size(100) < model input size(150528)'
  # The application repeats the runtime's failure in words of its own, so this alone is no event.
  - id: rknn-return-code
    role: consequence
    form: plain
    match:
      - '(?P<code>RKNN_ERR_[A-Z_]+)'
      - 'rknn_.*?(?:ret|code|error|fail)[^-]{0,7}[=: (](?P<code>-\d+)'
      - 'rkllm_.*?(?:ret|code|error|fail)[^-]{0,7}[=: (](?P<code>-\d+)'
    listed_code: true
    message: The application reports the code of a call that the runtime complained of.
    follows:
      - {after: rknn-*, unless: rknn_init}
      - {after: rknn-*, not_after: rknn-submit, only_newest: true}
    forgets: rknn-*
    examples: |
      E RKNN: [09:14:02.117] rknn_inputs_set, param input size(100) < model input size(150528)
      rknn_inputs_set fail! ret=-5
  - id: rknn-next-load
    role: notice
    form: other
    match: ['^RKNN Runtime Information', '^rkllm-runtime version']
    forgets: rknn-*
    examples: |
      E RKNN: [09:14:02.117] Invalid RKNN model version 7
      I RKNN: [09:14:02.300] RKNN Runtime Information, librknnrt version: 2.1.0

  - id: rknpu-timeout
    <<: *job
    match: ^job timeout
    kind: job_timeout
    message: A job did not finish in time.
    fix: if one model always causes it, update the driver and the runtime and convert it again
    health: *timed_out
    explains: rknpu-timeout-core
    examples: 'RKNPU: job timeout, flags: 0x0:'
  - id: rknpu-timeout-core
    <<: *job
    role: detail
    match: '^core (?P<core>\d+).* irq status:'
    examples: |
      RKNPU: job timeout, flags: 0x0:
      RKNPU: core 2 irq status: 0x0, raw status: 0x0, require mask: 0x300
  - id: rknpu-reset
    <<: *job
    match: '^soft reset(?:$|, num:)'
    kind: reset
    message: The driver reset the NPU.
    examples: 'RKNPU: soft reset, num: 4'

  # A signal can also fail the commit of a job that waits its turn, and only the last line tells.
  - id: rknpu-signal
    <<: *job
    role: hint
    match: '^failed to wait job.*ret = -512'
    set: *by_signal
    follows: {after: rknpu-commit, not_after: rknpu-abort*}
    examples: 'RKNPU: failed to wait job, task counter: 0, flags: 0x5, ret = -512, elapsed time: 900us'
  - id: rknpu-commit
    <<: *job
    match: ^job commit failed
    kind: job_abort
    follows: {after: rknpu-signal, not_after: rknpu-abort*}
    examples: 'RKNPU: job commit failed'
  - id: rknpu-abort-by-signal
    <<: *job
    match: '^job abort.*ret: -512'
    kind: job_abort
    message: A signal interrupted the program.
    set: *by_signal
    follows: {after: [rknpu-commit, rknpu-signal], not_after: rknpu-abort*}
    examples: 'RKNPU: job abort, flags: 0x0, ret: -512, elapsed time: 1200us'
  - id: rknpu-abort-unstarted
    <<: *job
    role: consequence
    match: ^job abort
    kind: job_abort
    message: The driver could not start a job.
    health: {state: degraded, reason: the driver could not start a job, for: 5m}
    follows: {after: rknpu-commit, not_after: [rknpu-signal, rknpu-abort*]}
    examples: |
      RKNPU: job commit failed
      RKNPU: job abort, flags: 0x0, ret: -22, elapsed time: 1200us
  - id: rknpu-abort
    <<: *job
    match: ^job abort
    kind: job_abort
    message: The driver gave a job up.
    follows: {after: rknpu-signal, not_after: rknpu-abort*}
    examples: 'RKNPU: job abort, flags: 0x0, ret: -22, elapsed time: 1200us'

  - id: rknpu-interrupt
    <<: *job
    match: ^invalid irq status
    message: A core raised an unexpected interrupt.
    health: {state: degraded, reason: a core raised an unexpected interrupt, for: 5m}
    examples: 'RKNPU: invalid irq status: 0x4, raw status: 0x4, require mask: 0x300, task counter: 0x1'
  - id: rknpu-domain
    <<: *job
    match: ^switch iommu domain time out
    message: Switching the IOMMU domain timed out.
    health: {state: degraded, reason: switching the IOMMU domain timed out, for: 5m}
    examples: 'RKNPU fdab0000.npu: RKNPU: switch iommu domain time out, failed to switch iommu domain, id: 2'

  - id: rknpu-address-space
    <<: *allocation
    match: failed to allocate IOVA
    message: The NPU's address space is full.
    fix: "the NPU's address space is full: unload a model or use a smaller one"
    explains: [rknpu-pages, rknpu-buffer]
    examples: 'RKNPU fdab0000.npu: RKNPU: failed to allocate IOVA: -12'
  - id: rknpu-pages
    <<: *allocation
    match: failed to get pages
    explains: rknpu-buffer
    examples: 'RKNPU fdab0000.npu: RKNPU: failed to get pages: -12'
  - id: rknpu-buffer
    <<: *allocation
    match: 'failed to allocate (?P<bytes>\d+).* buffer\.$'
    message: The driver got no memory for a buffer.
    examples: 'RKNPU fdab0000.npu: RKNPU: failed to allocate 52428800 buffer.'

  - id: rocket-timeout
    in: kernel
    form: rocket
    match: NPU job timed out
    kind: job_timeout
    message: A job did not finish in time, under the mainline driver.
    set: {core: '{likely_device}'}
    health: *timed_out
    examples: 'rocket fdac0000.npu: NPU job timed out'
  - id: rknpu-page-fault
    in: kernel
    form: iommu
    match: '^Page fault at (?P<address>\S*)'
    capture: 'of type (?P<access>[^,]*[^, ])'
    kind: memory_error
    message: The NPU touched memory that is not mapped.
    fix: check that the program's buffers are large enough, and not freed while a job runs
    health: {state: degraded, reason: the NPU's IOMMU reported a page fault, for: 5m}
    examples: 'rk_iommu fdab9000.iommu: Page fault at 0x00000000ffe41000 of type write'

# "INCOMPATILE" is how rknn_api.h spells it.
codes:
  - {code: '-1', name: RKNN_ERR_FAIL, meaning: The call failed; the code does not say why.,
     next: 'Read the `E RKNN:` lines before it. After `failed to submit`, look for a time-out in the kernel log.'}
  - {code: '-2', name: RKNN_ERR_TIMEOUT, kind: job_timeout, meaning: The inference did not finish in time.,
     next: 'Look for `RKNPU: job timeout` in the kernel log. If one operator always causes it, update the driver and the runtime and convert the model again.'}
  - {code: '-3', name: RKNN_ERR_DEVICE_UNAVAILABLE, meaning: The runtime cannot reach the NPU.,
     next: Check that the rknpu driver is loaded and that this user or container may open its /dev/dri node or /dev/rknpu.}
  - {code: '-4', name: RKNN_ERR_MALLOC_FAIL, kind: out_of_memory, meaning: Memory could not be allocated.,
     next: "Free memory or use a smaller model. If the NPU's IOMMU is off, turn it on or enlarge the CMA pool."}
  - {code: '-5', name: RKNN_ERR_PARAM_INVALID, meaning: An argument of the call is invalid.,
     next: 'Compare sizes, indexes and types with what rknn_query reports, and build against the rknn_api.h of the installed runtime.'}
  - {code: '-6', name: RKNN_ERR_MODEL_INVALID,
     meaning: 'The model could not be loaded: it is damaged, newer than the runtime, or did not fit in memory.',
     next: "Read the `E RKNN:` lines before it. Check the file's checksum, and use a runtime at least as new as the toolkit that converted it."}
  - {code: '-7', name: RKNN_ERR_CTX_INVALID, meaning: The context is invalid.,
     next: Check that rknn_init succeeded and that the context is not used after rknn_destroy.}
  - {code: '-8', name: RKNN_ERR_INPUT_INVALID, meaning: An input is invalid.,
     next: "Compare each input's index, size, type and layout with RKNN_QUERY_INPUT_ATTR."}
  - {code: '-9', name: RKNN_ERR_OUTPUT_INVALID, meaning: An output is invalid.,
     next: Compare the number of outputs and the sizes of their buffers with RKNN_QUERY_OUTPUT_ATTR.}
  - {code: '-10', name: RKNN_ERR_DEVICE_UNMATCH, meaning: The runtime does not match the NPU's driver or firmware.,
     next: Install a runtime and a driver from the same SDK release.}
  - {code: '-11', name: RKNN_ERR_INCOMPATILE_PRE_COMPILE_MODEL, meaning: The model was pre-compiled for another driver.,
     next: 'Convert the model again without pre-compiling it, or with the toolkit that matches this driver.'}
  - {code: '-12', name: RKNN_ERR_INCOMPATILE_OPTIMIZATION_LEVEL_VERSION,
     meaning: This driver does not support the model's optimization level.,
     next: 'Update the driver, or convert the model again with a lower optimization_level.'}
  - {code: '-13', name: RKNN_ERR_TARGET_PLATFORM_UNMATCH, meaning: The model was converted for another chip.,
     next: Convert it again with target_platform set to this board's SoC.}

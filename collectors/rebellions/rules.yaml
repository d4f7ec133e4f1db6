# The RBLN runtime and compiler, which report failures as Python exceptions. See docs/rules.md.
# Forms: compiler for an error of its logger.
#
# A traceback has no clock, so only its structure tells which lines are one failure. Workers share one
# console, and their tracebacks interleave.
writer: _writer
within: {lines: 1000}

shared:
  - &writer {_writer: ['pid {_pid}', 'rank {_rank}', any]}
  # Tracebacks quote a program's source.
  - &source_code ['^[^"]*(?:"[^"]*"[^"]*)*"[^"]*$', '''$', '\\n$', 'raise ', 'except ', '\(f?''', ' # ']
  - &compiling [RBLNCompileError, 'RuntimeError: Error occurred while compiling the model']
  - &unfinished ':\s*$'
  - &number_and_name
    - '(?:^|[ \t:,.;()\[\]''"])(?P<code_name>(?:LOADING|INIT|RUN|SYS|RCCL)_[A-Z0-9_]{0,23}[A-Z0-9]|DEVICE_GRAPH_CONVERSION)(?:$|[ \t:,.;()\[\]''"])'
    - 'code=(?P<code>-?\d{1,4})\b'
    - 'Inference failed: (?P<code>-?\d{1,4})\b'
    # "(code: N)" is the driver's number. The runtime's own, where the name has one, comes first.
    - '\b(?P<code>INIT_INTERNAL|SYS_BUSY|SYS_TASK_ABORTED)\b'
    - '\(code: (?P<code>-?\d{1,4})\b'
  - &value 'deploy build \(raw: "(?P<value>[^"]*)'
  - &facts
    - *number_and_name
    - '(?P<text>(?:\w*Error:|environment variable RBLN_|\bRBLN_\w* is dev-only|Failed to create RBLN runtime|\bSYS_\w+:|code=-?\d).*)'
    - 'Error: (?P<_said>.{1,200})'
    - 'ERROR|(?P<_raised>Error:|Failed to create RBLN runtime)'
    - '\b(?P<variable>RBLN_\w*) is dev-only'
    - *value
    - 'Device (?P<requested_npu>-?\d{1,4})\b.* is not a valid NPU device'
    - '(?P<_invalid> is not a valid NPU device)'
    - '(?P<_changed>RBLN_DEVICES environment variable changed)'
  - &awaiting [rbln-link, rbln-next-traceback]
  - &failure
    # Names such as INIT_FAILED are common in other software, so their form alone is not enough.
    match:
      - 'RBLN\w*Error:'
      - 'RBLN_\w* is dev-only'
      - Failed to create RBLN runtime
      - 'RuntimeError: Error occurred while compiling the model'
      - 'Error: Device .* is not a valid NPU device'
      - '\bSYS_[A-Z0-9_]{0,27}[A-Z0-9]:.*\(code: -?\d{1,4}\b'
      - 'code=(?:201\b.*\bINIT_INTERNAL|502\b.*\bSYS_BUSY|504\b.*\bSYS_TASK_ABORTED|-16\b.*\bSYS_EBUSY|-12\b.*\bSYS_ENOMEM)\b'
      - 'RuntimeError: (?:INIT_INTERNAL|SYS_(?:EBUSY|ENOMEM|BUSY|TASK_ABORTED))\b'
    unless_before: *source_code
    # vLLM's engine quoting a worker, which has reported it already.
    unless: check the stack trace above
    capture: *facts
    set: {<<: *writer, pid: '{_pid}', code: '{code_name}', _signature: ['{code}', '{_said}', '{text}']}
    fix:
      - >-
        Unset {variable} and run again: release builds of the SDK refuse it. To use it, ask Rebellions for a
        development build.
      - >-
        {?_invalid}Choose an NPU that rbln-smi lists where the job runs; a container numbers its own from 0. To
        compile without an NPU, pass rbln_create_runtimes=False.
      - '{?_changed}Set RBLN_DEVICES before the process imports rebel, and do not change it later.'
      - '{_next}'
    follows:
      # Logged, and now raised again.
      - {if: ['Error:', Failed to create RBLN runtime], unless: 'ERROR.*(?:Error:|Failed to create RBLN runtime)',
         after: event, lacks: _raised, same: _signature, within: {lines: 200}, repeats: always}
      - {after: event, last: *awaiting, repeats: always}
      # The rest of a message names no exception, unless it is the very next line.
      - {after: event, last: rbln-opening*, within: {lines: 1}, repeats: always}
      - {after: event, last: rbln-opening*, within: {lines: 32}, unless: 'Error:', repeats: always}
      # An aborted task fails every request that was queued behind it.
      - {if: INIT_INTERNAL, after: job_abort, within: {lines: 200}, repeats: always}
  - &compile
    <<: *failure
    kind: compile_failure
    capture: [*facts, ': \[(?P<code_name>[A-Z_]{4,32})\b']
  - &structure {role: detail, set: *writer}
  - &unclosed [rbln-opening*, rbln-compile, rbln-memory, rbln-failure, rbln-value, rbln-link, rbln-next-*]
  - &exception
    <<: *structure
    match: ['Error:', 'Exception:', 'Failed:']
    unless_before: *source_code
    follows: {after: event, last: *awaiting, repeats: always}

rules:
  # An exception whose message is on the next line.
  - id: rbln-opening-compile
    <<: *compile
    if: ['RBLNCompileError.*:\s*$', 'RuntimeError: Error occurred while compiling the model.*:\s*$']
    examples: 'rebel.core.exception.RBLNCompileError:'
  - id: rbln-compile
    <<: *compile
    if: *compiling
    message: A model did not compile.
    examples: 'rebel.core.exception.RBLNCompileError: Graph Optimization: [DEVICE_GRAPH_CONVERSION]'
  - id: rbln-memory
    <<: *failure
    if: Lack of device memory
    kind: out_of_memory
    message: A model does not fit in the device's memory.
    examples: 'RBLNRuntimeError: Lack of device memory for this model'
  - id: rbln-opening
    <<: *failure
    if: *unfinished
    examples: 'RuntimeError: Failed to create RBLN runtime:'
  - id: rbln-failure
    <<: *failure
    message: The runtime raised an exception or logged a code. The code gives the kind.
    examples:
      - 'RuntimeError: SYS_TASK_ABORTED: the task was given up (code: -125)'
      - 'RuntimeError: Device 3 is not a valid NPU device'
      - 'RuntimeError: environment variable RBLN_DEBUG_LEVEL is dev-only and cannot be used in a deploy build (raw: "2")'

  - id: rbln-value
    <<: *structure
    match: *value
    follows: {after: event, last: *unclosed, within: {lines: 1}, repeats: always}
    examples: |
      RuntimeError: environment variable RBLN_DEBUG_LEVEL is dev-only and cannot be used
      in a deploy build (raw: "2")
  - id: rbln-link
    <<: *structure
    match: [The above exception was the direct cause, During handling of the above exception]
    follows: {after: event, last: *unclosed, repeats: always}
    examples: &chained |
      RBLNRuntimeError: LOADING_FAILED
      The above exception was the direct cause of the following exception:
      Traceback (most recent call last):
      ValueError: the model is unusable
      During handling of the above exception, another exception occurred:
      Traceback (most recent call last):
      OSError:
      Traceback (most recent call last):
  - id: rbln-next-traceback
    <<: *structure
    match: &traceback 'Traceback \(most recent call last\)'
    follows: {after: event, last: rbln-link, repeats: always}
    examples: *chained
  - id: rbln-other-traceback
    <<: *structure
    match: *traceback
    follows: {after: event, last: *unclosed, repeats: always}
    examples: *chained
  - id: rbln-opening-next
    <<: *exception
    if: *unfinished
    examples: *chained
  - id: rbln-next-exception
    <<: *exception
    examples: *chained

# The prefix of a name tells the stage, also of one that is not listed.
codes:
  - {code: '-16', name: SYS_EBUSY,
     meaning: 'The driver could not give the model what it needs, usually for lack of free device memory.',
     next: &free_memory_step 'See in `npudctl status` who holds the memory, then stop that job, choose a free NPU with RBLN_DEVICES, or compile for a smaller batch or more devices. To compile only, pass rbln_create_runtimes=False.'}
  - {code: '-12', name: SYS_ENOMEM, kind: out_of_memory, meaning: The model does not fit in the device's memory.,
     next: *free_memory_step}
  - {code: '201', name: INIT_INTERNAL,
     meaning: 'The runtime failed while setting up a model or a batch, often as a result of an aborted task.',
     next: 'Look for an earlier failure of this process in `npudctl events`, and restart the process.'}
  - {code: '501', meaning: An inference failed in the device or its driver.,
     next: &check_device_step 'Check the device in `npudctl status` and the kernel log, let earlier jobs exit, and run again.'}
  - {code: '502', name: SYS_BUSY, meaning: The device was busy and did not take or finish the task., next: *check_device_step}
  - {code: '504', name: SYS_TASK_ABORTED, kind: job_abort,
     meaning: "The device gave up a running task, for example after the driver's time limit or a bad memory access.",
     next: 'Restart the process and check the kernel log. If one model always does it, compile that model again; if one device always does it, report the device to Rebellions.'}
  - {code: LOADING_FAILED, name: LOADING_FAILED, meaning: The compiled model could not be loaded.,
     next: &recompile_step 'Check that the .rbln file is complete, and compile it again with the installed rebel-compiler.'}
  - {code: LOADING_FILE_NOT_FOUND, name: LOADING_FILE_NOT_FOUND, meaning: There is no compiled model at the given path.,
     next: 'Correct the path of the .rbln file; in a container, check that its folder is mounted.'}
  - {code: DEVICE_GRAPH_CONVERSION, name: DEVICE_GRAPH_CONVERSION, kind: compile_failure,
     meaning: The compiler could not turn the model's graph into operations of the NPU.,
     next: 'Compile parts of the model to find the operator, and replace it or make its shapes static. RBLN_DEBUG_LEVEL=1 writes a dump for Rebellions, on builds that accept it.'}
  - {family: 'LOADING_[A-Z0-9_]{0,24}', name: '{code}',
     meaning: 'In the RBLN runtime, a name that starts with LOADING_ is a failure while reading a compiled model.',
     next: *recompile_step}
  - {family: 'INIT_[A-Z0-9_]{0,27}', name: '{code}',
     meaning: 'In the RBLN runtime, a name that starts with INIT_ is a failure while setting up a model.',
     next: 'Check that the model was compiled for this NPU and this number of devices, and check RBLN_DEVICES.'}
  - {family: 'RUN_[A-Z0-9_]{0,28}', name: '{code}',
     meaning: 'In the RBLN runtime, a name that starts with RUN_ is a failure during an inference.',
     next: Compare the inputs' shapes and types with those given when compiling.}
  - {family: 'SYS_[A-Z0-9_]{0,28}', name: '{code}',
     meaning: 'In the RBLN runtime, a name that starts with SYS_ is a failure in the device or its driver.',
     next: *check_device_step}
  - {family: 'RCCL_[A-Z0-9_]{0,27}', name: '{code}',
     meaning: 'In the RBLN runtime, a name that starts with RCCL_ is a failure in the communication between devices.',
     next: "Check that all of the job's devices are healthy and in one RSD group, and look for a worker that failed first."}

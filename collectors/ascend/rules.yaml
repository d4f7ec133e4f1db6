# CANN's logs, and what it and torch_npu print on a console. See docs/rules.md.
# Forms: error, warning and info for a stamped line; report for one that opens with a code such as EZ9999.
#
# No one field is on every line of a failure. An error climbs through the libraries within 2 s, but dumps
# are written between the lines of a core fault. The keys for other logs hold neither pid nor time, because
# the console's copy of a failure has none.
writer: pid
within: {lines: 100, time: 1m}

shared:
  - &at_once {time: 2s}
  - &however_late {lines: 10000, time: 1d}
  - &report_code
    - 'module_name=(?P<_report_code>E[ZEHIKL124]\d{4})(?:[, \[]|$)'
    - '(?:^|[ \t(\]:])(?P<_report_code>E[ZEHIKL124]\d{4})(?::|\[PID|\):| .*\[FUNC:)'
    - '(?:^|[ \t(\]:])(?P<_report_code>E[ZEHIKL124]9999) '
  - &device_id 'device_id= *(?P<_id>\d{1,6})'
  - &reason
    - 'errorStr: *(?P<reason>.*?) *(?:dump info:|fixp_error0|subErrType|\[FUNC:|$)'
    - 'error string = *(?P<reason>.*?) *(?:dump info:|fixp_error0|subErrType|\[FUNC:|$)'
  - &heading [module_name=, Inner Error, Internal Error]
  - &prelude [happen error, exception]

  # These say only that something else failed.
  - &vague [..9999, '507011', '507899']
  - &ends_core_fault ['5070(?:11|14|15|16|34|35|36)', EZ2001]
  # Every later call on the broken stream or device returns these again.
  - &sticky [*ends_core_fault, '5070(?:10|17|18|53|54|56)']

  # What was said of a failure before the line that makes it an event.
  - &announced {after: [cann-task, cann-python, cann-heading*, cann-prelude], not_after: event, repeats: always}
  - &announced_here {<<: *announced, agrees: logical_device}
  - &announced_alike {<<: *announced, agrees: [logical_device, code]}
  - &unexplained {after: [cann-core-result, cann-model-result, cann-hardware-report, cann-python],
                  not_after: [cann-core, cann-kernel], only_newest: true, within: *at_once, repeats: always}
  - &core_or_kernel [cann-core, cann-kernel]
  - &latest {only_newest: true, repeats: always}
  - &again
    - {<<: *latest, code_in: *sticky, after: core_fault, lacks: result}
    - {<<: *latest, code_in: *sticky, after: *core_or_kernel, same: _result, within: *however_late}
    - {<<: *latest, code_in: '507011', after: *core_or_kernel, same: result, within: *however_late}
    - {<<: *latest, code_in: *sticky, after: event, same: code}
  - &caller {after: event, only_newest: true, not_after: core_fault, within: *at_once, repeats: unless_first}
  - &callers_result
    - {<<: *caller, code_in: *vague}
    - {<<: *caller, same: _result}
    - {<<: *caller, lacks: _result, agrees: kind}
  - &passed_on
    - {<<: *latest, after: core_fault, without: &codes [code, code_name, report_code, _report_code]}
    - {<<: *caller, without: *codes}
  - &after_core_fault {<<: *latest, after: core_fault, agrees: kind, within: *at_once}

  # Sizes and ids have six digits too, so the words before the number decide.
  - &result
    form: [error, report, plain]
    match:
      - '(?:ErrCode|result|[cC]ode|code is|ErrorNo|ret|return)[ =:\[]+(?P<code>[125]07\d{3})\b'
      - 'failed, reason=\[?(?P<code>the model stream execute failed|aicore exception|vector core exception)(?:[\[\]]|$)'
    plain_needs: ['\[FUNC:', NPU, ACL, acl, ErrCode, runtime result, ge result]
    capture: [*report_code, *device_id]
    set: &exact_result {result: '{code}', _result: '{code}', report_code: '{_report_code}', logical_device: 'device-{_id}'}
    copies: &by_code {key: ['{_same_as}', '{code}']}
    follows:
      - *again
      - {<<: *latest, code_in: [*vague, *ends_core_fault], after: core_fault}
      - {<<: *after_core_fault, form: [error, report]}
      - {<<: *after_core_fault, form: plain, unless: error code}
      - *callers_result
      - *announced_alike
  - &vague_result {result: '{code}', report_code: '{_report_code}', logical_device: 'device-{_id}'}
  # Another log may have only some of a core fault's core line, kernel line and result: a console, or the
  # next file after a rotation.
  - &core_result {key: core fault, side: result}
  - &report
    form: [error, report]
    match: *report_code
    capture: *device_id
    set: {code: '{_report_code}', report_code: '{code}', _report: '{code}', logical_device: 'device-{_id}'}
    copies: *by_code
    follows:
      - {<<: *latest, code_in: *sticky, after: core_fault, without: [code, code_name]}
      - {<<: *after_core_fault, without: [code, code_name]}
      - {<<: *caller, form: error, same: _report}
      - {<<: *caller, lacks: _report, agrees: kind}
      - *announced_alike
  - &hint
    role: hint
    form: [error, report]
    match: 'E[ZEHIKL124]9999'
    capture: *report_code

rules:
  # One line for each core that faulted. The same opening reports SDMA, AI CPU and wait errors.
  - id: cann-core
    form: [error, report, plain]
    match: '[dD]evice\((?P<likely_device>[^)]{1,40})\).*[sS]erial number is (?P<_serial>[^, \[]{0,20})[^,]*, [^,]*(?i:aicore|aivec)'
    capture:
      - *report_code
      - *reason
      - 'evice\( *(?P<_id>\d{1,6})'
      - '(?i)core id is (?P<core>[^, \[]+)'
      - '(?i)error code = (?P<core_error>[^, \[]+)'
    kind: core_fault
    message: A kernel faulted on an AI Core or a vector core.
    set: {_core: '{likely_device} {_serial?}', report_code: '{_report_code}', logical_device: 'device-{_id}'}
    follows:
      - {after: cann-core, same: _core, within: {lines: 10000}, repeats: always}
      - *unexplained
      - *announced
    copies: {key: 'core {_core}'}
    pairs: {key: core fault, side: core}
    examples: >-
      [ERROR] RUNTIME(4120,python3):2025-03-04-09:14:02.117.250 [device_error_proc.cc:1402]4188 ProcessStarsCoreErrorInfo:
      The error from device(chipId:2, dieId:0), serial number is 9, there is an aivec error exception, core id is 17,
      error code = 0x800000, dump info: pc start: 0x1240
  - id: cann-kernel
    form: [error, report, plain]
    match: '(?i:aicore kernel execute|fftsplus task execute|ai core kernel execution) failed, device_id='
    capture:
      - *report_code
      - *device_id
      - ' stream_id=(?P<stream>[^, \[]+)'
      - ' task_id=(?P<task>[^, \[]+)'
      - 'flip_num=(?P<_flip>[^, \[]+)'
      - 'kernel_name=(?P<_name>[^,\[]{1,200})'
      - '(?:func_name|kernel info ext)=(?:none\b|\(null\)|(?P<_function>[^, \[]+))'
    kind: core_fault
    set:
      _kernel: '{_id?} {stream?} {task?} {_flip?} {_name?}'
      kernel: ['{_function}', '{_name}']
      node: '{_name!kernel}'
      report_code: '{_report_code}'
      logical_device: 'device-{_id}'
    follows:
      - {form: error, if: GetError, after: cann-kernel, same: _kernel, within: *however_late, repeats: always}
      - {after: cann-core, not_after: cann-kernel, agrees: logical_device}
      - {after: cann-kernel, same: _kernel, within: {lines: 10000}, repeats: always}
      - *unexplained
      - *announced_here
    copies: {key: 'kernel {_kernel}'}
    pairs: {key: core fault, side: kernel}
    examples: >-
      Aicore kernel execute failed, device_id=2, stream_id=7, report_stream_id=7, task_id=31, flip_num=0,
      fault kernel_name=GatherV2_high_precision_1, program id=4[FUNC:GetError][FILE:stream.cc][LINE:1512]
  - id: cann-core-detail
    role: detail
    form: [error, warning, info, report, plain]
    match:
      - The extend info
      - 'Fault RAS occurs.*event_id:(?P<hardware_event>[^\]]*)'
      - '\[AIC_INFO\] dev_func:(?P<function>[^, \[]+)'
    capture: *reason
    follows: {after: *core_or_kernel, repeats: always}
    examples: |
      EZ9999: The error from device(2), serial number is 9, there is an aicore error, core id is 1, error code = 0x10
      The extend info: errcode:(0x10, 0, 0) errorStr: Illegal instruction. fixp_error0 info: 0x0[FUNC:PrintCoreErrorInfo]

  # The linker complains of each section.
  - id: cann-linker
    form: [error, report, plain]
    match: InputSection too large for range extension thunk
    capture: *report_code
    kind: compile_failure
    message: An operator's unoptimised code is too large to link.
    set: {report_code: '{_report_code}', code: '{_report_code}'}
    fix: >-
      Compile without --op_debug_level=2: its unoptimised code is too large to link. Level 1 still gives the
      source and the line map.
    follows:
      - {after: compile_failure, within: *at_once, repeats: always}
      - {after: runtime_error, lacks: [result, _report], within: *at_once, repeats: always}
      - *announced
    copies: {key: linker}
    examples: 'ld.lld: error: InputSection too large for range extension thunk te_conv_1.o:(.text)'

  # A task failed, for a reason still to come.
  - id: cann-task
    role: hint
    form: error
    match: [Task run failed, ask exception!]
    capture: *device_id
    set: {logical_device: 'device-{_id}'}
    follows: *announced_here
    examples: '[ERROR] RUNTIME(4120,python3):2025-03-04-09:14:02.117.250 [engine.cc:1020]4188 Task run failed, device_id=2, stream_id=7'
  # torch_npu names the result before it prints CANN's report.
  - id: cann-python
    <<: *result
    role: hint
    form: plain
    if: error code
    unless: '\[FUNC:'
    code_in: *ends_core_fault
    follows: [*again, *callers_result, *announced_alike]
    pairs: *core_result
    examples: 'RuntimeError: ACL stream synchronize failed, error code:507035'

  - id: cann-model-result
    <<: *result
    code_in: '507011'
    set: *vague_result
    pairs: *core_result
    examples: 'synchronize stream failed, runtime result = 507011[FUNC:ReportCallError][FILE:log_inner.cpp][LINE:161]'
  - id: cann-driver-result
    <<: *result
    code_in: '507899'
    set: *vague_result
    examples: 'set device failed, runtime result = 507899[FUNC:ReportCallError][FILE:log_inner.cpp][LINE:161]'
  - id: cann-core-result
    <<: *result
    code_in: *ends_core_fault
    pairs: *core_result
    examples: 'rtStreamSynchronize execute failed, reason=[vector core exception][FUNC:FuncErrorReason]'
  - id: cann-result
    <<: *result
    message: A call failed with a result such as 207001. The code gives the kind.
    examples: '[ERROR] RUNTIME(4120,python3):2025-03-04-09:14:02.117.250 [api_c.cc:1105]4188 rtMalloc:ErrCode=207001, desc=[driver error:out of memory]'

  - id: cann-follow-up
    <<: *hint
    role: notice
    match: 'E[ZEHIKL124]8888'
    examples: 'EE8888: Inner Error!'
  # After a failure on a console it may as well head the next one, whose own lines will tell.
  - id: cann-heading-next
    <<: *hint
    role: detail
    form: report
    match: EZ9999
    if: *heading
    follows:
      - {<<: *latest, after: core_fault, own_event: true}
      - {<<: *caller, own_event: true}
    examples: |
      EL0004: Failed to allocate memory.
      EZ9999: Inner Error!
  # Its message follows on the next line.
  - id: cann-heading
    <<: *hint
    match: ['E[ZEHIKL124]9999', EZ2001]
    if: *heading
    follows: [*passed_on, *announced]
    examples: 'EZ9999: Inner Error!'
  - id: cann-prelude
    <<: *hint
    if: *prelude
    follows: [*passed_on, *announced]
    examples: 'EZ9999: Kernel task happen error, retCode=0x31, [vector core exception].[FUNC:PreCheckTaskErr]'
  - id: cann-vague-report
    <<: *report
    code_in: ..9999
    set: {code: '{_report_code}', report_code: '{code}', logical_device: 'device-{_id}'}
    follows: [*passed_on, *announced_here]
    examples: 'EZ9999: The input 0 of the operator has no shape.[FUNC:InferShape]'
  - id: cann-hardware-report
    <<: *report
    code_in: EZ2001
    pairs: {key: core fault, side: report}
    examples: 'Execution_Error(EZ2001): An error occurred on an AI Core.'
  - id: cann-report
    <<: *report
    message: CANN reported an error with a code such as EL0004. The code gives the kind.
    examples: 'EL0004: Failed to allocate memory.'

  - id: cann-heading-prelude
    role: detail
    form: [error, plain]
    match: *prelude
    plain_needs: '\[FUNC:'
    follows: &under_heading {after: cann-heading, not_after: event, last: cann-heading, repeats: always}
    examples: |
      EZ9999: Inner Error!
      Kernel task happen error, retCode=0x31.[FUNC:PreCheckTaskErr]
  - id: cann-message
    role: consequence
    form: [error, plain]
    match: .
    plain_needs: '\[FUNC:'
    set: {code: '{_report_code}', report_code: '{_report_code}'}
    follows: *under_heading
    copies: *by_code
    examples: |
      EZ9999: Inner Error!
      The input 0 of the operator has no shape.[FUNC:InferShape]

notes:
  - {family: W.*, text: A code that starts with W is only a warning.}
  - {family: ..9999, text: 9999 marks an internal error.}
  - {family: .*, text: npud knows only this code's family.}

# Results of the runtime, report codes, the codes of npu-smi, and then families.
codes:
  - {code: '107001', name: ACL_ERROR_RT_INVALID_DEVICEID, meaning: The device id does not exist for this process.,
     next: "Count from 0 within ASCEND_RT_VISIBLE_DEVICES, or within the container's devices."}
  - {code: '207001', name: ACL_ERROR_RT_MEMORY_ALLOCATION, kind: out_of_memory, same_as: memory,
     meaning: Out of memory on the device.,
     next: &free_memory "See who holds the device's memory with `npudctl status`; stop them, or reduce the batch or cache size."}
  - {code: '507010', name: ACL_ERROR_RT_LOST_HEARTBEAT, kind: device_failure, meaning: The device's heartbeat was lost.,
     next: &check_chip "Find CARD by the device's bus id in `npu-smi info`, since card ids can differ by user. Run `npu-smi info -t health -i CARD -c CHIP` (no -c on a 950), and export the device's logs with msnpureport before a reset."}
  - {code: '507011', name: ACL_ERROR_RT_MODEL_EXECUTE, also: the model stream execute failed,
     meaning: 'The model failed, because one of its tasks did.',
     next: &read_first_error "Read the first ERROR line of the job's plog, by default in ~/ascend/log/debug/plog."}
  - {code: '507014', name: ACL_ERROR_RT_AICORE_TIMEOUT, kind: job_timeout, meaning: 'AI Core timeout: a kernel ran too long.',
     next: &inspect_slow_kernel "Find the operator in the job's plog, and try smaller inputs to tell a slow kernel from an endless one."}
  - {code: '507015', name: ACL_ERROR_RT_AICORE_EXCEPTION, also: aicore exception, kind: core_fault,
     meaning: 'AI Core exception: a kernel faulted, often on a bad address.',
     next: &inspect_kernel "Find the kernel with `npudctl events --kind core_fault` and check its inputs' shapes and indices. With torch_npu, ASCEND_LAUNCH_BLOCKING=1 makes the traceback point at the operator."}
  - {code: '507016', name: ACL_ERROR_RT_AICORE_TRAP_EXCEPTION, kind: core_fault,
     meaning: 'AI Core trap: a kernel stopped itself.',
     next: *inspect_kernel}
  - {code: '507017', name: ACL_ERROR_RT_AICPU_TIMEOUT, kind: job_timeout, meaning: 'AI CPU timeout: an operator ran too long.',
     next: *inspect_slow_kernel}
  - {code: '507018', name: ACL_ERROR_RT_AICPU_EXCEPTION, meaning: "AI CPU exception: an operator failed on the device's CPU.",
     next: "Read the job's device log, in debug/device-<id> beside its plog, for the operator and the input it refused."}
  - {code: '507033', name: ACL_ERROR_RT_DEV_SETUP_ERROR, kind: device_failure, meaning: Setting up the device failed.,
     next: 'Check with `npu-smi info` that the chip is healthy, and that no other container holds it.'}
  - {code: '507034', name: ACL_ERROR_RT_VECTOR_CORE_TIMEOUT, kind: job_timeout,
     meaning: 'Vector core timeout: a kernel ran too long.',
     next: *inspect_slow_kernel}
  - {code: '507035', name: ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, also: vector core exception, kind: core_fault,
     meaning: 'Vector core exception: a kernel faulted, often on a bad index.',
     next: *inspect_kernel}
  - {code: '507036', name: ACL_ERROR_RT_VECTOR_CORE_TRAP_EXCEPTION, kind: core_fault,
     meaning: 'Vector core trap: a kernel stopped itself.',
     next: *inspect_kernel}
  - {code: '507046', name: ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, kind: job_timeout, meaning: Stream synchronization timeout.,
     next: &find_late_task 'Look for an earlier failure in this job and its other ranks; if the work is only slow, raise the timeout.'}
  - {code: '507053', name: ACL_ERROR_RT_DEVICE_MEM_ERROR, kind: memory_error, meaning: A memory error on the device.,
     next: &check_ecc "Find CARD by the device's bus id in `npu-smi info`, since card ids can differ by user. Run `npu-smi info -t ecc -i CARD`. If double-bit errors recur, take the card out of service."}
  - {code: '507054', name: ACL_ERROR_RT_HBM_MULTI_BIT_ECC_ERROR, kind: memory_error, meaning: A multi-bit ECC error in HBM.,
     next: *check_ecc}
  - {code: '507056', name: ACL_ERROR_RT_LINK_ERROR, kind: device_failure, meaning: A link between devices failed.,
     next: &check_peers 'Find the rank that failed first, then check the links and addresses with hccn_tool.'}
  - {code: '507899', name: ACL_ERROR_RT_DRV_INTERNAL_ERROR, meaning: An internal error of the driver.,
     next: "Read the DRV lines of the job's plog, and check that driver, firmware and CANN versions match."}
  - {code: EE1001, name: Invalid_Argument, meaning: The runtime was given a bad argument.,
     next: Correct the argument that the message names.}
  - {code: EE1002, name: Stream_Synchronize_Timeout, kind: job_timeout, meaning: Stream synchronization timeout.,
     next: *find_late_task}
  - {code: EE8888, name: Follow_Up, meaning: A runtime call passes on an earlier error., next: *read_first_error}
  - {code: EI0002, name: Peer_Timeout, kind: job_timeout, meaning: Timeout while a collective waited for a peer.,
     next: *check_peers}
  - {code: EI0006, name: Socket_Timeout, kind: job_timeout, meaning: Timeout while connecting a socket to a peer.,
     next: *check_peers}
  - {code: EL0004, name: Memory_Allocation_Failed, kind: out_of_memory, same_as: memory,
     meaning: The driver's memory allocation failed.,
     next: *free_memory}
  - {code: EZ2001, name: Execution_Error, kind: core_fault, meaning: An AI Core error that came with a hardware event.,
     next: *check_chip}
  - {code: EZ3002, name: Unsupported_Operator, kind: compile_failure, meaning: An unsupported operator.,
     next: 'Install the operator package for this chip, or change the operator or its data types.'}
  - {code: EZ9999, name: Internal_Error, meaning: 'An internal error of an operator. Alone, it does not prove an AI Core fault.',
     next: 'Read the lines after it: an AI Core fault names a core or a kernel, and ends in a result such as 507035.'}
  - {code: '-8001', also: '8001', meaning: 'DCMI: a bad argument.', next: Check the card and chip ids against `npu-smi info -m`.}
  - {code: '-8002', also: '8002', meaning: 'DCMI: not permitted.',
     next: "Run as root or in the driver's group, usually HwHiAiUser."}
  - {code: '-8005', also: '8005', meaning: 'DCMI: an internal error, usually for lack of access to the device.',
     next: &check_access 'Check that the driver is loaded, and that this user and container can open /dev/davinci*.'}
  - {code: '-8006', also: '8006', meaning: 'DCMI: a timeout.', next: *check_chip}
  - {code: '-8007', also: '8007', meaning: 'DCMI: a bad device id.',
     next: 'Take the ids from `npu-smi info -m`: they are not indexes.'}
  - {code: '-8008', also: '8008', meaning: 'DCMI: no such device.', next: *check_access}
  - {code: '-8009', also: '8009', meaning: 'DCMI: a call to the driver failed.',
     next: 'Read the kernel log and var/log/nputools_*.log, which is under / for root and under the home of any other user.'}
  - {code: '-8012', also: '8012', meaning: 'DCMI: the device is not ready.', next: 'Wait for it to start, and try again.'}
  - {code: '-8013', also: '8013', meaning: 'DCMI: not possible in a container.', next: Run the query on the host.}
  - {code: '-8017', also: '8017', meaning: 'DCMI: the device is being upgraded.', next: Wait for the upgrade to end.}
  - {code: '-8020', also: '8020', meaning: 'DCMI: the device is occupied.',
     next: 'Stop the container that holds it, or use another device.'}
  - {code: '-8255', also: '8255', meaning: 'DCMI: this chip does not support the query.',
     next: See `npu-smi info -h` for what it supports.}
  - {family: '107\d{3}', meaning: The runtime refused an argument or a call., next: *read_first_error}
  - {family: '207\d{3}', meaning: The runtime lacks a resource or a feature., next: *read_first_error}
  - {family: '507\d{3}', meaning: An error inside the runtime or the device., next: *read_first_error}
  - {family: '[EW]Z\d{4}', meaning: An error from an operator., next: *read_first_error}
  - {family: '[EW]E\d{4}', meaning: An error from the runtime., next: *read_first_error}
  - {family: '[EW]1\d{4}', meaning: An error from the graph engine., next: Check the option or graph node that the message names.}
  - {family: '[EW]2\d{4}', kind: compile_failure, meaning: An error from operator compilation.,
     next: &check_compilation Check the named operator's types and shapes; --op_debug_level=1 keeps its generated source.}
  - {family: '[EW]4\d{4}', kind: compile_failure, meaning: An error from operator compilation., next: *check_compilation}
  - {family: '[EW]H\d{4}', meaning: An error from the ACL interface., next: *read_first_error}
  - {family: '[EW]I\d{4}', meaning: An error from collective communication (HCCL)., next: *check_peers}
  - {family: '[EW]K\d{4}', meaning: An error from profiling., next: Check the profiling options and their output folder.}
  - {family: '[EW]L\d{4}', meaning: An error from the driver., next: *check_chip}

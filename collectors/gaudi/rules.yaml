# Intel's libraries, the exceptions that they raise, failure dumps (DFA), and the habanalabs driver.
# See docs/rules.md.
# Forms: error for a logged error; dump for a failure dump's line, or dump-text if it has no header;
# driver in the kernel log.
writer: [_rank, device]

shared:
  - &status
    - 'synStatus[=: ]+(?P<code>[1-9]\d{0,8})(?:\D|$)'
    - 'synapse error[=: ]+(?P<code>[1-9]\d{0,8})(?:\D|$)'
    - '(?:^|\D)(?P<code>[1-9]\d{0,8})\[syn[A-Z]'
  - &fatal 'FATAL ERROR :: MODULE:'
  - &rank '\[[rR]ank:(?P<rank>[[:xdigit:]]{1,16})\]'
  # Callers pass a status on as it is, or as the catch-all 26.
  - &callers
    # A failure climbs through several libraries on one thread.
    - {form: error, after: error, agrees: [_thread, code], within: {time: 1s}, repeats: with_new_text}
    - {form: error, code_in: '26', after: error, agrees: _thread, within: {time: 1s}, repeats: with_new_text}
    # The further lines of an exception.
    - &exception {form: plain, unless: 'Error: ', after: plain, within: {lines: 30}, repeats: with_new_text,
                  last: synapse-thread, agrees: code}
    - {<<: *exception, code_in: '26', agrees: []}
    - {<<: *exception, code_in: '26', last: [], lacks: code}
    # With the console on, a failure is logged and then raised. Each logged one takes one exception, and
    # several ranks' backtraces can come between.
    - &logged {form: plain, after: error, not_after: plain, oldest: true, within: {lines: 300}, repeats: always,
               code_in: .+, agrees: code}
    - {<<: *logged, code_in: '26', agrees: []}
  - &uncoded {<<: *logged, code_in: ^$}
  - &call
    form: [error, plain]
    plain_needs: [*status, *fatal]
    capture: [*status, *rank]
    set: {rank: '{_rank}'}
    numbers_vary: true
    # Each library has its own file. With the console off, the status is all that a logged failure and
    # its exception share.
    copies: {key: 'thread {_thread}', within: 1s, by_clock: true}
    pairs: {key: 'status {code}', side: '{form}', within: 10s}
    follows: [*callers, {<<: *uncoded, after: runtime_error}]
  - &memory
    <<: *call
    kind: out_of_memory
    capture: [*status, *rank, 'size ?:: *(?P<requested_bytes>\d+)']
    fix: lower the batch size or sequence length, or spread the model over more cards
    follows: [*callers, {<<: *uncoded, after: out_of_memory}]
  - &compile
    <<: *call
    kind: compile_failure
    follows: [*callers, {<<: *uncoded, after: compile_failure}]
  # Jobs with no rank share the dump's file. A later reason can come from another thread, with no new begin.
  - &in_dump
    - {after: dump, same: _thread, within: {time: 1d}, repeats: always}
    - {after: dump, within: {time: 1d}, repeats: always}
  - &no_progress '{?_stalled}look for an earlier failure of any rank, such as lack of memory: it stalls all the others'
  - &driver {in: kernel, form: driver}
  - &given_up
    in: kernel
    kind: device_failure
    set: {reason: the driver gave the card up, card: '{device}'}
    fix: reload the habanalabs driver; if that fails, power-cycle the host
    health: {state: failed, reason: the driver gave the card up}
    follows: {after: device_failure, repeats: with_new_text}

rules:
  - id: synapse-device-error
    form: [error, plain, dump-text]
    match: Synapse detected a device critical error
    capture:
      - 'critical error.*?\(hl: *(?P<_index>\d{1,4})'
      - 'critical error.*?[ \[\]](?P<log_time>\d\d:\d\d:\d\d)'
      - 'critical error[^\[]*\[(?P<cause>[^\]]*)'
      - '(?P<_stalled>No progress error)'
    kind: device_failure
    message: The runtime ends the job after a failure of the card.
    set: {device: 'hl{_index}', card: 'hl{_index}'}
    fix: *no_progress
    follows: {after: synapse-dump-reason, same: log_time, within: {lines: 10000, time: 10m}}
    copies: {key: 'notice {log_time} {card?}', within: 12h}
    # The second of the failure is all that a dump and its notice are sure to share.
    pairs: {key: 'dfa {log_time}', side: notice, within: 10m}
    examples: >-
      Synapse detected a device critical error that requires a restart. Killing process in 5 seconds
      (hl: 2) 09:14:02 [No progress error]
  - id: synapse-dump
    role: hint
    form: dump
    match: '#DFA begin'
    examples: '[09:14:02.000117][SYN_DEV_FAIL][error][tid:1F4] #DFA begin'
  # Ctrl-C, SIGTERM and a crash write a dump too.
  - id: synapse-dump-reason
    form: dump
    match: '#DFA reason:[ \t(]*(?P<reason>[[:alnum:]]{1,40})(?:[ \t()]|$)'
    unless: '#DFA reason:[ \t(]*signal\b'
    capture:
      - '#DFA reason:[ \t(]*\w+[ \t()]+code[ \t]+(?:0x)?0*(?P<_number>[1-9a-f][0-9a-f]{0,14})\b'
      - '(?P<_stalled>scalTdrFailed)'
    kind: device_failure
    message: The runtime wrote a failure dump.
    set: {code: '0x{_number}', code_name: '{?_number}{reason}'}
    fix: *no_progress
    follows: *in_dump
    copies: {key: 'dump {_stamp} {_thread}', within: 12h}
    pairs: {key: 'dfa {log_time}', side: dump, within: 10m}
    examples: '[09:14:02.000131][SYN_DEV_FAIL][error][tid:1F4] #DFA reason: scalTdrFailed (code 0x200000)'
  - id: synapse-dump-card
    role: hint
    form: dump
    match: '#device name:.*?hl(?P<_index>\d{1,4})'
    set: {device: 'hl{_index}', card: 'hl{_index}'}
    follows: *in_dump
    examples: '[09:14:02.000140][SYN_DEV_FAIL][info ][tid:1F4] #device name: hl2'

  - id: synapse-host-memory
    <<: *call
    match: *status
    code_in: '3'
    kind: out_of_memory
    message: The host ran out of memory.
    examples: '[09:14:02.000117][SYN_API][error][tid:1F4] synHostMalloc failed, synStatus 3'
  - id: synapse-allocation
    <<: *memory
    match: [Allocation failed for size, PT_DEVMEM Allocation failed, 'workspace Allocation of size.*failed']
    message: The card ran out of memory.
    examples: 'RuntimeError: [Rank:0] FATAL ERROR :: MODULE:PT_DEVMEM Allocation failed for size::1073741824 (1024)MB'
  - id: synapse-memory-status
    <<: *memory
    match: *status
    code_in: ['4', '14']
    examples: '[09:14:02.000117][SYN_API][error][tid:1F4] synDeviceMalloc failed, synStatus 4'
  - id: synapse-kernel
    <<: *compile
    match: Failed to load tpc kernel
    capture: [*status, *rank, 'GUID: [ .,]*(?P<kernel>[^ .,]+)']
    message: This release has no kernel for an operator.
    fix: check that this release supports the operator for these types and shapes
    follows:
      # One compilation can miss many kernels.
      - {form: error, after: error, agrees: _thread, lacks: code, within: {time: 1s}, repeats: always}
      - *callers
      - {<<: *uncoded, after: compile_failure}
    examples: '[09:14:02.000117][TPC_NODE][error][tid:1F4] Failed to load tpc kernel for node: n7, GUID: gather_i64. Got error: 3'
  - id: synapse-compile
    <<: *compile
    match: [Graph compile failed, Can not compile, Graph optimization failed]
    message: A graph did not compile.
    examples: 'RuntimeError: Graph compile failed. synStatus=synStatus 26 [Generic failure].'
  - id: synapse-compile-status
    <<: *compile
    match: *status
    if: [synGraphCompile, compileGraph]
    examples: '[09:14:02.000117][SYN_API][error][tid:1F4] synGraphCompile failed with 26[synFail]'
  # Its cause is on a later line.
  - id: synapse-thread
    <<: *call
    match: 'FATAL ERROR :: MODULE:.*Exception in .* thread'
    follows: [*callers, *uncoded]
    examples: 'RuntimeError: [Rank:0] FATAL ERROR :: MODULE:PT_BRIDGE Exception in Launch thread...'
  - id: synapse-status
    <<: *call
    match: [*status, *fatal]
    message: A call failed with a synStatus, or with a fatal error.
    examples: 'RuntimeError: synStatus=8 [Device not found] Device acquire failed.'

  - id: habanalabs-given-up
    <<: *given_up
    form: driver
    match: [Device is NOT usable, Consecutive fatal errors]
    message: The driver gave the card up.
    examples: 'habanalabs hl2: Failed to reset! Device is NOT usable'
  # A card that never started is not among the known ones.
  - id: habanalabs-never-started
    <<: *given_up
    form: plain
    match: 'accel (?P<device>accel\d+)(?: .*?)?: .*Device is NOT usable'
    examples: 'accel accel2: Failed to initialize accel2. Device is NOT usable!'
  # Each such cause explains one reset, which then says nothing of the card's health.
  - id: habanalabs-reset-after-job
    <<: *driver
    role: consequence
    match: Going to reset device
    kind: reset
    set: {reason: the driver is resetting the card, cause: a job that failed or was interrupted}
    follows: {after: [job_abort, core_fault], within: {time: 1m}, own_event: true}
    examples: |
      habanalabs hl2: User process closed FD but device still in use
      habanalabs hl2: Going to reset device
  - id: habanalabs-reset
    <<: *driver
    match: Going to reset device
    kind: reset
    message: The driver resets the card.
    set: {reason: the driver is resetting the card}
    health: {state: degraded, reason: the driver is resetting the card, for: 10m}
    examples: 'habanalabs hl2: Going to reset device'
  - id: habanalabs-reset-victim
    <<: *driver
    role: detail
    match: 'Killing user process pid= *(?P<pid>\d{1,9})\b'
    follows: {after: reset, within: {time: 10m}, repeats: always}
    examples: |
      habanalabs hl2: Going to reset device
      habanalabs hl2: Killing user process pid=4120
  # A dead firmware is noticed in two ways.
  - id: habanalabs-heartbeat
    <<: *driver
    match: [Device heartbeat failed, EQ heartbeat event was not received]
    kind: hang
    message: The firmware stopped answering.
    set: {reason: the firmware stopped answering}
    health: {state: failed, reason: the firmware stopped answering, for: 10m}
    follows: {after: hang, repeats: with_new_text}
    examples: 'habanalabs hl2: Device heartbeat failed!'
  - id: habanalabs-ecc
    <<: *driver
    match: ECC error detected
    kind: memory_error
    message: An ECC error was detected.
    set: {reason: an ECC error was detected}
    fix: if it recurs after a reset, have the card replaced
    health: {state: degraded, reason: an ECC error was detected, for: 10m}
    examples: 'habanalabs hl2: ECC error detected. address: 0x1000. Syndrome: 0x4. block id 3. critical 1.'
  # One stall times out every submission in the queue.
  - id: habanalabs-timeout
    <<: *driver
    match: 'ommand submission.*has not finished in'
    kind: job_timeout
    message: Submitted work timed out.
    set: {reason: submitted work timed out}
    health: {state: degraded, reason: submitted work timed out, for: 5m}
    follows: {after: job_timeout, repeats: with_new_text}
    examples: 'habanalabs hl2: Command submission 812 has not finished in 30 seconds!'
  - id: habanalabs-heat
    <<: *driver
    match: Clock throttling due to overheating
    kind: throttle
    message: The card is throttled by heat.
    set: {reason: throttled by heat}
    fix: check the fans and the inlet temperature
    health: {state: degraded, reason: throttled by heat, for: 10m}
    examples: 'habanalabs hl2: Clock throttling due to overheating'
  # Reaching the power limit is what a busy card does.
  - id: habanalabs-power
    <<: *driver
    match: Clock throttling due to power consumption
    kind: throttle
    message: The card is throttled by its power limit.
    set: {reason: throttled by the power limit}
    examples: 'habanalabs hl2: Clock throttling due to power consumption'
  - id: habanalabs-assertion
    <<: *driver
    match: Received TPC assert
    kind: core_fault
    message: A job's kernel failed an assertion.
    set: {reason: a job's kernel failed an assertion}
    examples: 'habanalabs hl2: Received TPC assert'
  - id: habanalabs-interrupt
    <<: *driver
    match: Received unexpected user error interrupt
    message: A job raised an error interrupt.
    set: {reason: a job raised an error interrupt}
    examples: 'habanalabs hl2: Received unexpected user error interrupt'
  - id: habanalabs-abandoned
    <<: *driver
    match: User process closed FD but device still in use
    kind: job_abort
    message: A job ended with work on the card.
    set: {reason: a job ended with work on the card}
    examples: 'habanalabs hl2: User process closed FD but device still in use'
  - id: habanalabs-context
    <<: *driver
    match: Failed to create context -12
    kind: out_of_memory
    message: The host's memory is too fragmented to open the card.
    set: {reason: host memory is fragmented}
    fix: free or compact the host's memory; the card is fine
    examples: 'habanalabs hl2: Failed to create context -12'

  - id: habanalabs-loaded
    <<: *driver
    role: notice
    match: Successfully added device
    recovers: [throttle, reset, hang, memory_error, job_timeout, device_failure]
    examples: 'habanalabs hl2: Successfully added device 0000:4d:00.0 to habanalabs driver'
  - id: habanalabs-reset-done
    <<: *driver
    role: notice
    match: Successfully finished resetting the
    recovers: [reset, hang, memory_error, job_timeout, device_failure]
    examples: 'habanalabs hl2: Successfully finished resetting the 0000:4d:00.0 device'
  - id: habanalabs-cooled
    <<: *driver
    role: notice
    match: Thermal envelop is safe
    recovers: throttle
    examples: 'habanalabs hl2: Thermal envelop is safe, back to optimal clock'

# The values of synStatus, then the reasons of a failure dump.
codes:
  - {code: '0', name: synSuccess, meaning: the call succeeded, next: nothing needs doing}
  - {code: '1', name: synInvalidArgument, meaning: a call was given a bad parameter,
     next: 'rerun with LOG_LEVEL_ALL=4: synapse_runtime.log names the parameter'}
  - {code: '2', name: synCbFull, meaning: the command buffer has no room left,
     next: 'submit smaller graphs, or synchronize more often'}
  - {code: '3', name: synOutOfHostMemory, meaning: the host ran out of memory,
     next: "check free RAM, huge pages and the container's memory limit"}
  - {code: '4', name: synOutOfDeviceMemory, meaning: the card ran out of memory,
     next: 'lower the batch size or sequence length, or use more cards'}
  - {code: '5', name: synObjectAlreadyInitialized, meaning: an object was set up twice, next: remove the second initialization}
  - {code: '6', name: synObjectNotInitialized, meaning: an object was used before it was set up,
     next: check that its creation ran and succeeded}
  - {code: '7', name: synCommandSubmissionFailure, meaning: the driver refused a command buffer,
     next: look for a reset at that time in npudctl events}
  - {code: '8', name: synNoDeviceFound, meaning: 'there is no card, or none is free',
     next: 'see who holds the cards in npudctl status, and check HABANA_VISIBLE_MODULES'}
  - {code: '9', name: synDeviceTypeMismatch, meaning: the work was built for another generation of Gaudi,
     next: clear the recipe cache and compile on this card}
  - {code: '10', name: synFailedToInitializeCb, meaning: a command buffer could not be set up,
     next: check free host memory and the kernel log}
  - {code: '11', name: synFailedToFreeCb, meaning: a command buffer could not be released,
     next: &read_the_log rerun with LOG_LEVEL_ALL=4 and read the first error in synapse_runtime.log}
  - {code: '12', name: synFailedToMapCb, meaning: a command buffer could not be mapped,
     next: check free host memory and the locked-memory limit (ulimit -l)}
  - {code: '13', name: synFailedToUnmapCb, meaning: a command buffer could not be unmapped, next: *read_the_log}
  - {code: '14', name: synFailedToAllocateDeviceMemory, meaning: an allocation on the card was refused,
     next: "lower the job's use of card memory, starting with the batch size"}
  - {code: '15', name: synFailedToFreeDeviceMemory, meaning: card memory could not be released,
     next: check for an address that is freed twice or was never allocated}
  - {code: '16', name: synFailedNotEnoughDevicesFound, meaning: fewer cards are free than were asked for,
     next: compare the number of ranks with the free cards in npudctl status}
  - {code: '17', name: synDeviceReset, meaning: the card is being reset,
     next: 'wait until it is operational, restart the job, and find the cause in npudctl events'}
  - {code: '18', name: synUnsupported, meaning: this card or release does not offer the feature,
     next: check the release's list of supported operators and types}
  - {code: '19', name: synWrongParamsFile, meaning: a recipe file could not be read,
     next: delete the cached recipe so that it is compiled again}
  - {code: '20', name: synDeviceAlreadyAcquired, meaning: 'the card is taken: it has one owner at a time',
     next: 'find the holder in npudctl status, and end it or choose another card'}
  - {code: '21', name: synNameIsAlreadyUsed, meaning: two tensors have one name, next: give each tensor of the graph its own name}
  - {code: '22', name: synBusy, meaning: the work was not done within the wait,
     next: 'wait longer; if it never ends, look for a time-out in npudctl events'}
  - {code: '23', name: synAllResourcesTaken, meaning: no event slots are left, next: destroy events that are no longer needed}
  - {code: '24', name: synUnavailable, meaning: "an item, or an event's time, cannot be obtained",
     next: 'check that the event was recorded with timing on, and has completed'}
  - {code: '25', name: synInvalidTensorDimensions, meaning: a node cannot take a tensor of that rank,
     next: reshape the tensor to a rank that the operator supports}
  - {code: '26', name: synFail, meaning: 'the catch-all failure: the cause is in an earlier message',
     next: rerun with LOG_LEVEL_ALL=4 and read the first error in synapse_log.txt or synapse_runtime.log}
  - {code: '27', name: synOutOfResources, meaning: the runtime's own pools are exhausted,
     next: 'keep fewer streams, events and recipes alive'}
  - {code: '28', name: synUninitialized, meaning: a call was made before the library was started,
     next: 'call synInitialize first, and make no call after synDestroy'}
  - {code: '29', name: synAlreadyInitialized, meaning: the library was started twice,
     next: call synInitialize once in each process}
  - {code: '30', name: synFailedSectionValidation, meaning: a launch's memory sections do not match the recipe,
     next: compare the launch's tensor addresses with the compiled sections}
  - {code: '31', name: synSynapseTerminated, meaning: the runtime is shutting down after a fatal error,
     next: 'read the reason in dfa_log.txt, then restart the process'}
  - {code: '32', name: synAssertAsync, meaning: an assertion fired on the card,
     next: 'check the inputs of the operator, such as indexes out of range'}
  - {code: '33', name: synInvalidEventHandle, meaning: an event handle is not valid,
     next: check for an event that is used after it was destroyed}
  - {code: '34', name: synMappingNotFound, meaning: an address is not mapped to the card,
     next: 'map the host buffer before the copy, and keep it mapped until that ends'}
  - {code: '35', name: synFailedDynamicPatching, meaning: a recipe could not be patched for a dynamic shape,
     next: 'keep shapes within the compiled range, or pad them to fixed sizes'}
  - {code: '36', name: synFailedStaticPatching, meaning: a recipe could not be patched with its addresses,
     next: check that the launch supplies every tensor of the recipe}
  - {code: '37', name: synFailedToSubmitWorkload, meaning: work could not be queued on the card,
     next: look for a reset or time-out at that time in npudctl events}
  - {code: '38', name: synInvalidSectionsDefinition, meaning: a tensor's or section's address is wrong or missing,
     next: check the addresses that the launch passes}
  - {code: '39', name: synInvalidTensorProperties, meaning: a tensor's attributes are wrong,
     next: 'check its type, shape and strides'}
  - {code: '40', name: synFailHccl, meaning: the collective library failed,
     next: 'read hcl.log of each rank, and check the ports with hl-smi -n link'}
  - {code: '41', name: synFailedToCollectTime, meaning: a timing could not be gathered,
     next: 'create the events with timing on, and wait for them first'}
  - {code: '42', name: synTimeout, meaning: the driver reported a time-out, next: read dfa_log.txt for the work that was stuck}
  - {code: '43', name: synResourceBadUsage, meaning: a resource was misused, next: *read_the_log}
  - {code: '44', name: synNullPtr, meaning: a null pointer was passed (judging by the name), next: *read_the_log}
  - {code: '45', name: synFailFuser, meaning: the kernel fuser failed (judging by the name),
     next: rerun with LOG_LEVEL_ALL=4 and find the node in synapse_log.txt}
  - {code: '46', name: synFailComplexGuid, meaning: a compound operator could not be expanded (judging by the name),
     next: rerun with ENABLE_CONSOLE=1 and read the COMPLEXGUID_LIB errors}
  - {code: '47', name: synFailTpcKernels, meaning: the TPC kernel library failed (judging by the name),
     next: check that GC_KERNEL_PATH names the library of this release}
  - {code: '0x1', name: tdrFailed, meaning: compute or DMA work timed out,
     next: find the oldest work of each stream in dfa_log.txt}
  - {code: '0x10000', name: usrEngineErr, meaning: an engine reported an error in the job's work,
     next: read dfa_dmesg.txt for the driver's account}
  - {code: '0x20000', name: hclFailed, meaning: the collective library failed, next: read hcl.log and dfa_nic_info.txt}
  - {code: '0x40000', name: csTimeout, meaning: the driver timed out a command submission,
     next: find the stuck recipe in dfa_recipes.txt}
  - {code: '0x80000', name: razwi, meaning: an engine accessed an address where nothing is,
     next: check the job's indexes and custom kernels}
  - {code: '0x100000', name: mmuPageFault, meaning: the card accessed memory that is not mapped,
     next: 'check for buffers freed while in use, and indexes out of range'}
  - {code: '0x200000', name: scalTdrFailed, meaning: 'the card made no progress, often while waiting for another rank',
     next: 'look for an earlier failure of any rank, such as lack of memory'}
  - {code: '0x1000000', name: criticalHwError, meaning: the hardware reported a critical error,
     next: read dfa_dmesg.txt for the driver's account; take the card out of service if it recurs}
  - {code: '0x2000000', name: criticalFirmwareError, meaning: the firmware reported a critical error,
     next: "check that the firmware matches the driver, and read dfa_dmesg.txt for the driver's account"}
  - {code: '0x4000000', name: signal, meaning: 'the process got a signal, which is no fault of the card',
     next: find what ended or crashed the process}
  - {code: '0x40000000', name: deviceReset, meaning: the card was reset under the job,
     next: read dfa_dmesg.txt for the driver's account}
  - {family: '\d+', name: unknown}

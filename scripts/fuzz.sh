#!/usr/bin/env bash
# Usage: fuzz.sh [--time SECONDS] [TARGET...]
# Fuzzes each target in turn; see docs/development.md. `./dev fuzz` builds what this needs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly FUZZER=build-fuzz/bin/npud-fuzz WORK=build-fuzz/fuzz
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
export ASAN_OPTIONS=${ASAN_OPTIONS:-allow_addr2line=1:malloc_context_size=2:quarantine_size_mb=32}

refuse() {
  echo "dev fuzz: $1" >&2
  exit 2
}

seconds=120
targets=()
mapfile -t known < <("$FUZZER" --list)
while (($#)); do
  if [[ $1 == --time ]]; then
    seconds=${2:-}
    [[ $seconds =~ ^[1-9][0-9]*$ ]] || refuse "--time: expected a number of seconds, found \"$seconds\""
    shift
  else
    [[ " ${known[*]} " == *" $1 "* ]] || refuse "no target \"$1\"; there are: ${known[*]}"
    targets+=("$1")
  fi
  shift
done
((${#targets[@]})) || targets=("${known[@]}")

rm -rf "$WORK/seeds"
if [[ " ${targets[*]} " =~ \ (logs|profiles)\  ]]; then
  # The vendors' tests hand over the lines that they use, whether or not they pass.
  for name in "${known[@]}"; do
    [[ ! -x build/tests/bin/${name}_tests ]] ||
      NPUD_SEED_DIR=$WORK/seeds "build/tests/bin/${name}_tests" >/dev/null 2>&1 || true
  done
fi

status=0
for target in "${targets[@]}"; do
  log=$WORK/$target.log
  mkdir -p "$WORK"/{corpus,findings}/"$target"
  "$FUZZER" --target="$target" --seeds="$WORK/seeds/$target"
  outcome="nothing found"
  longest=8192
  [[ $target != bundle ]] || longest=32768 # Holds a whole real one.
  "$FUZZER" --target="$target" -max_total_time="$seconds" -max_len="$longest" -timeout=20 -print_final_stats=1 \
    -entropic_scale_per_exec_time=1 -artifact_prefix="$WORK/findings/$target/" \
    "$WORK"/{corpus,seeds}/"$target" >"$log" 2>&1 || {
    outcome="FAILED on $(sed -n 's/.*Test unit written to //p' "$log"); see $log"
    status=1
  }
  printf '%-11s %8s inputs, %s\n' "$target" "$(sed -n 's/^stat::number_of_executed_units: *//p' "$log")" "$outcome"
done
exit "$status"

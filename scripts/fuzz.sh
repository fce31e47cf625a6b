#!/usr/bin/env bash
# Fuzzes the graph reader and the expression parser at once, under ASan and UBSan: scripts/fuzz.sh [SECONDS].
# Mend each fault, and keep its input as a test in tests/fuzz/replay/.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

seconds=${1:-600}
packages+=(clang-22 libclang-rt-22-dev llvm-22)
build_dir+=-fuzz
cmake_options+=(-DRAYGRAPH_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22)
export UBSAN_OPTIONS=print_stacktrace=1
install_packages
configure
build graph_fuzzer expression_fuzzer
work=$(realpath "$build_dir")/fuzz
python3 -B tests/fuzz/seeds.py "$work"
mkdir -p "$work/faults"

fuzz() {
  local subject=$1 longest=$2 TIMEFORMAT="$1: %U s user, %S s system"
  # In a forked job, so that it carries on past a fault.
  time "$build_dir/bin/${subject}_fuzzer" "$work/$subject" -dict="$work/$subject.dict" -max_len="$longest" \
    -max_total_time="$seconds" -timeout=25 -fork=1 -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1 \
    -artifact_prefix="$work/faults/$subject-" &>"$work/$subject.log" || true
  echo "$subject: $(grep '^#[0-9]*: cov' "$work/$subject.log" | tail -n 1 | grep . || echo "did not run")"
}
fuzz graph 4096 &
fuzz expression 600 &
wait

if find "$work/faults" -type f ! -name '*slow-unit*' | grep .; then
  echo "To see a fault, give its file to the fuzzer in $build_dir/bin." >&2
  exit 1
fi
grep -q '^#[0-9]*: cov' "$work/graph.log" && grep -q '^#[0-9]*: cov' "$work/expression.log"

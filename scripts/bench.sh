#!/usr/bin/env bash
# Builds raygraph, unless given --raygraph PATH, and runs the benchmark. See --help.
set -euo pipefail
caller_dir=$PWD
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

needs_build=true
for argument in "$@"; do
  case $argument in
    --raygraph | --raygraph=* | --write-shader-park | --write-shader-park=* | -h | --help) needs_build=false ;;
  esac
done

if $needs_build; then
  want_bench_packages
  # Standard output is for the tables.
  {
    install_packages
    configure
    build raygraph
  } >&2
  set -- --raygraph "$(realpath "$build_dir/bin/raygraph")" "$@"
fi

bench=$PWD/tests/bench/bench.py
cd "$caller_dir"
exec python3 "$bench" "$@"

#!/usr/bin/env bash
# Builds raygraph and runs all its tests.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

update_snapshots=false
engines=false
cmake_options+=(-DRAYGRAPH_TESTS=ON)
for argument in "$@"; do
  case $argument in
    --update-snapshots) update_snapshots=true ;;
    --engines) engines=true ;;
    -D*) cmake_options+=("$argument") ;;
    *)
      echo "usage: scripts/test.sh [--engines] [--update-snapshots] [-DCMAKE_OPTION=VALUE]..." >&2
      exit 2
      ;;
  esac
done

if $engines; then want_engine_packages; fi
install_packages
configure
build all
if $update_snapshots; then
  build update_snapshots
  write_node_page
fi
ctest --test-dir "$build_dir" --parallel "$cores" --output-on-failure --no-tests=error
if $engines; then
  RAYGRAPH=$(realpath "$build_dir/bin/raygraph")
  export RAYGRAPH
  cd tests/engines
  npm ci --silent
  npm test
fi

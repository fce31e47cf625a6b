#!/usr/bin/env bash
# Builds raygraph and runs all its tests.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

update_snapshots=false
cmake_options+=(-DRAYGRAPH_TESTS=ON)
for argument in "$@"; do
  case $argument in
    --update-snapshots) update_snapshots=true ;;
    -D*) cmake_options+=("$argument") ;;
    *)
      echo "usage: scripts/test.sh [--update-snapshots] [-DCMAKE_OPTION=VALUE]..." >&2
      exit 2
      ;;
  esac
done

install_packages
configure
build all
if $update_snapshots; then
  build update_snapshots
  write_node_page
fi
ctest --test-dir "$build_dir" --output-on-failure --no-tests=error

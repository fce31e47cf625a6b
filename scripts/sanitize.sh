#!/usr/bin/env bash
# Runs the compiler's tests under ASan and UBSan: scripts/sanitize.sh [GTEST_FILTER].
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# By default, all but one that bakes 5,000 shapes, which takes minutes under them.
filter=${1:--Plan.CodeDoesNotGrowWithLikeShapes}

cmake_options+=(-DRAYGRAPH_TESTS=ON)
install_packages
configure
build sanitized_tests
seq 0 $((cores - 1)) | xargs -P "$cores" -I % env GTEST_TOTAL_SHARDS="$cores" GTEST_SHARD_INDEX=% \
  "$build_dir/bin/sanitized_tests" --gtest_brief=1 --gtest_filter="$filter"

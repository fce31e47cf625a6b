#!/usr/bin/env bash
# Runs the compiler's tests under ASan and UBSan: scripts/sanitize.sh [GTEST_FILTER].
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# By default, four random graphs and all other tests but those on the largest scenes, which take minutes here.
slow=(
  Plan.CodeDoesNotGrowWithLikeShapes 'Plan.ShapesWithLoopsOrModifiers*' 'Plan.ALaterEditHides*'
  Plan.BakesTheSameDataEveryTime Plan.TheRandomGraphsReachEveryKindOfPlan Limits.AShaderHasAtMost4Megabytes
)
filter=${1:-$(IFS=: && echo "-${slow[*]}")}
export RAYGRAPH_SEEDS=${RAYGRAPH_SEEDS:-4}

cmake_options+=(-DRAYGRAPH_TESTS=ON)
install_packages
configure
build sanitized_tests
seq 0 $((cores - 1)) | xargs -P "$cores" -I % env GTEST_TOTAL_SHARDS="$cores" GTEST_SHARD_INDEX=% \
  "$build_dir/bin/sanitized_tests" --gtest_brief=1 --gtest_filter="$filter"

#!/usr/bin/env bash
# Runs tests with the compiler's core, from reading to emitting, under ASan and UBSan: scripts/sanitize.sh [GTEST_FILTER].
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# By default, quick ones that open no driver.
tests=(
  'Json.*' 'Check.*' 'Fuzzed.*' 'Inputs.*' 'Intervals.*' 'Schema.*'
  'Expressions.Fold*' 'Expressions.StayWithin*' 'FlatShapes.StandOnly*' 'Subgraphs.Problems*' 'GlslNodes.Errors*'
  'Outline.HasWires*' 'Plan.ASmall*' 'Plan.StillShapes*' 'Plan.LikeParts*' 'Plan.Names*'
)
filter=${1:-$(IFS=: && echo "${tests[*]}")-Json.NamesAndPaths*}

cmake_options+=(-DRAYGRAPH_TESTS=ON)
install_packages
configure
build sanitized_tests
seq 0 $((cores - 1)) | xargs -P "$cores" -I % env GTEST_TOTAL_SHARDS="$cores" GTEST_SHARD_INDEX=% \
  UBSAN_OPTIONS=print_stacktrace=1 "$build_dir/bin/sanitized_tests" --gtest_brief=1 --gtest_filter="$filter"

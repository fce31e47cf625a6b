#!/usr/bin/env bash
# Builds raygraph, compiles a sample to GLSL, HLSL and MSL, verifies it, and leaves its picture in out/.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

raygraph() {
  printf '\n$ raygraph %s\n' "$*"
  "$build_dir/bin/raygraph" "$@"
}

install_packages
configure
build raygraph

sample=samples/still_life.json
raygraph compile "$sample" -t glsl,hlsl,msl -o out
ls out/still_life.*
raygraph verify "$sample"
raygraph render "$sample" -o out/still_life.png --size 960x540
printf '\nThe picture is out/still_life.png, and the program is %s/bin/raygraph.\n' "$build_dir"

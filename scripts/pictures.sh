#!/usr/bin/env bash
# Regenerates docs/nodes.md and docs/pictures/: of every shape and of each sample with a variant `high`, or of those
# that are named.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

packages+=(jq pngquant)
install_packages
configure
build raygraph
raygraph=$build_dir/bin/raygraph
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Draws a graph at a size, and keeps the picture with a palette of so many colours. Further arguments go to `render`.
draw() {
  local graph=$1 size=$2 colours=$3 picture=$4
  "$raygraph" render "$graph" --size "$size" "${@:5}" -o "$scratch/full.png"
  pngquant "$colours" --speed 1 --strip --force --output "$picture" "$scratch/full.png"
}

# Stages a shape's example. A flat one is no surface until it is extruded.
draw_shape() {
  local type=$1 graph=$scratch/$1.json
  "$raygraph" nodes "$type" --json | jq --from-file scripts/stage.jq --argjson flat false >"$graph"
  if ! "$raygraph" check "$graph" 2>/dev/null; then
    "$raygraph" nodes "$type" --json | jq --from-file scripts/stage.jq --argjson flat true >"$graph"
  fi
  draw "$graph" 128x96 48 "docs/pictures/nodes/$type.png"
}

write_node_page
names=("$@")
if ((${#names[@]} == 0)); then
  rm -rf docs/pictures/nodes
  mapfile -t names < <(
    "$raygraph" nodes --json | jq --raw-output '.[] | select(.gives == "shape") | .type'
    grep --files-with-matches '"high"' samples/*.json | xargs basename --suffix .json
  )
fi
mkdir -p docs/pictures/nodes
for name in "${names[@]}"; do
  if [[ -f samples/$name.json ]]; then
    draw "samples/$name.json" 640x360 256 "docs/pictures/$name.png" --variant high
  else
    draw_shape "$name"
  fi
done

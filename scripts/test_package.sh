#!/usr/bin/env bash
# Packs the existing build, installs the packages, uses them outside the checkout, and removes them. Needs root.
# The consumer that fetches raygraph gets the last commit.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

fail() {
  echo "test_package.sh: $*" >&2
  exit 1
}

((EUID == 0)) || fail "installing the packages needs root"
for package in raygraph libraygraph-dev; do
  if is_installed $package; then fail "$package is installed already, and this would replace it"; fi
done
packages+=(dpkg-dev file git)
install_packages

root=$PWD
work=$(mktemp -d)
trap 'dpkg --purge raygraph libraygraph-dev >/dev/null; rm -rf "$work"' EXIT
cpack --config "$build_dir/CPackConfig.cmake" -B "$work"
cp -r tests/package/consumer "$work"
cd "$work"
dpkg --install ./*.deb
PATH=/usr/bin:$PATH

echo "== The program"
[[ $(raygraph --version) == "raygraph $(dpkg-query -W -f '${Version}' raygraph)" ]] || fail "the versions differ"
raygraph new blob
raygraph compile blob.json -t glsl,hlsl,msl -o out
raygraph transpile out/blob.frag -t hlsl,msl -o transpiled
raygraph render out/blob.manifest.json -o blob.png --size 160x90
raygraph verify blob.json --size 160x90
for file in bash-completion/completions/raygraph zsh/vendor-completions/_raygraph fish/vendor_completions.d/raygraph.fish; do
  grep -q transpile /usr/share/$file
done

# Builds the consumer, whose library must write what the program wrote.
consume() {
  echo "== A consumer: $1"
  cmake -S consumer -B "$1" -G Ninja "${cmake_options[@]}" --no-warn-unused-cli "${@:2}"
  cmake --build "$1" --parallel "$(nproc)" -- --quiet
  "$1/compile" <consumer/ball.json | cmp - "$1/shaders/ball.frag"
}

expect_no_graphics() {
  if grep -iE 'epoxy|glfw|imgui|volk|libvulkan|libE?GL\.' "$1/build.ninja"; then fail "$1 uses a graphics library"; fi
}

consume installed -DCMAKE_DISABLE_FIND_PACKAGE_Epoxy=ON
expect_no_graphics installed

consume drawing -DDRAW=ON
raygraph render consumer/ball.json --api gl --size 64x36 -o ball.png
drawing/draw drawing/shaders/ball.manifest.json | cmp - ball.png

consume fetched -DREPOSITORY="file://$root" -DCOMMIT="$(git -C "$root" rev-parse HEAD)"
expect_no_graphics fetched
if grep -iE '^[^/]*(epoxy|glfw|imgui|volk|vulkan)[^/]*=' fetched/CMakeCache.txt; then fail "it looked for graphics"; fi
echo "The packages work ($SECONDS s)."

# shellcheck shell=bash
# What the scripts share. Sourcing this moves to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

build_dir=${RAYGRAPH_BUILD_DIR:-build}
cores=$(getconf _NPROCESSORS_ONLN)
cmake_options=(--log-level=WARNING)

# To build and test the program, and to draw on a machine with no GPU.
packages=(
  g++ cmake ninja-build
  libfmt-dev nlohmann-json3-dev libcli11-dev libglm-dev libstb-dev
  libshaderc-dev glslc glslang-dev spirv-tools libspirv-cross-c-shared-dev
  libvulkan-dev libvulkan-volk-dev mesa-vulkan-drivers
  libepoxy-dev libegl-dev libegl-mesa0 libgl1-mesa-dri libgles2 libopengl0
  libglfw3-dev libimgui-dev libgl1 libglx-mesa0 fonts-dejavu-core
  libgtest-dev libgmock-dev vulkan-validationlayers locales xvfb xauth xdotool python3 make zsh fish
)

# A Node from elsewhere is kept, since Debian's npm would conflict with it.
want_node() {
  command -v npm >/dev/null || packages+=(nodejs npm)
}

want_bench_packages() {
  packages+=(python3 time spirv-cross)
  want_node
}

want_engine_packages() {
  packages+=(glslang-tools chromium wine wine64 g++-mingw-w64-x86-64-win32 xvfb xauth clang python3 mypy flake8 mono-mcs)
  want_node
}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# Installs those that are missing, and says so.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. These Debian packages, or their like, are needed: ${packages[*]}"
    return
  fi
  local package missing=() as_root=()
  for package in "${packages[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing missing packages: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Configures the build folder. An existing folder keeps its generator.
configure() {
  local generator=()
  [[ -f $build_dir/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S . -B "$build_dir" "${generator[@]}" "${cmake_options[@]}"
}

build() {
  cmake --build "$build_dir" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}" --target "$@"
}

write_node_page() {
  "$build_dir/bin/raygraph" nodes --markdown >docs/nodes.md
}

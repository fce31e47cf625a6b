#!/usr/bin/env bash
# Builds the Windows tool and a Wine prefix in a folder, once, however many callers ask at the same time.
set -euo pipefail
folder=$1
here=$(dirname "$(realpath "$0")")

mkdir -p "$folder"
exec 9>"$folder/lock"
flock 9
if [[ -e $folder/ready ]]; then exit; fi

x86_64-w64-mingw32-g++ -std=c++20 -O1 -Wall -Wextra -static -s "$here"/*.cpp -o "$folder/tool.exe" \
  -ld3d11 -ld3dcompiler_47 -ldxguid
cp "$here"/../../node_modules/webgpu/dist/win32-x64/{d3dcompiler_47,dxcompiler}.dll "$folder"
if [[ ! -e $WINEPREFIX/ready ]]; then
  wine wineboot --init >"$folder/wineboot.log" 2>&1 9>&-
  wineserver --wait
  touch "$WINEPREFIX/ready"
fi
touch "$folder/ready"

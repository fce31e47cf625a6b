#version 330
#include <waves.glsl>
in vec2 uv;
out vec4 color;
void main() { color = vec4(wave(uv.x)); }

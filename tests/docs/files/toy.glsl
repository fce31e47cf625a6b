void mainImage(out vec4 color, in vec2 pixel) { color = textureLod(iChannel0, to_uv(pixel), 0.0); }

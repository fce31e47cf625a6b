void mainImage(out vec4 color, in vec2 pixel) { color = vec4(pixel / iResolution.xy, 0.0, 1.0); }

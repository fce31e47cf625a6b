vec2 to_uv(vec2 pixel) { return (pixel + iMouse.xy) / iResolution.xy; }

float wave(float x) { return sin(float(WAVES) * x); }

// Shader Park's distance and material functions, drawn with the graph's camera, march and lights.
// Its own renderer has another camera and other lighting, so would not draw the same picture.
#define USE_PBR
#define MAX_ITERATIONS $max_steps
#define MAX_REFLECTIONS 0
#define STEP_SIZE_CONSTANT 1.0
#define time iTime
const vec3 mouse = vec3(0), cameraPosition = vec3(0);
const vec4 worldPos = vec4(1);
const float stepSize = 1.0;
$parameters
$library
$distance
$material

void mainImage(out vec4 result, in vec2 pixel) {
  // Keeps the loops rolled, so that the driver inlines the scene once for each.
  int zero = min(iFrame, 0);
  vec3 eye = vec3($eye), ahead = normalize(vec3($target) - eye), right = normalize(cross(ahead, vec3(0, 1, 0)));
  vec2 screen = (2.0 * pixel - iResolution.xy) / iResolution.y * tan(radians($fov) / 2.0);
  vec3 ray = normalize(ahead + screen.x * right + screen.y * cross(right, ahead)), colour = vec3($background);

  float t = 0.0;
  for (int i = zero; i < $max_steps && t < $max_distance; i++) {
    float d = surfaceDistance(eye + t * ray);
    if (d < $precision * t) break;
    t += d;
  }
  if (t < $max_distance) {
    vec3 p = eye + t * ray, n = vec3(0), l = -normalize(vec3($sun_direction));
    for (int i = zero; i < 4; i++) {
      vec3 corner = 2.0 * vec3(((i + 3) >> 1) & 1, (i >> 1) & 1, i & 1) - 1.0;
      n += corner * surfaceDistance(p + 0.0005 * corner);
    }
    n = normalize(n);

    float lit = 1.0, open = 1.0;
    if (dot(n, l) > 0.0) {
      t = $shadow_bias;
      for (int i = zero; i < 128 && t < $shadow_distance && lit > 0.002; i++) {
        float d = surfaceDistance(p + t * l);
        lit = min(lit, d / ($softness * t));
        t += max(d, 0.01);
      }
    }
    for (int i = zero + 1; i <= 5; i++) {
      float h = $occlusion_radius / 5.0 * float(i);
      open -= 0.2 * clamp(1.0 - surfaceDistance(p + h * n) / h, 0.0, 1.0);
    }
    // Only the albedo is read, so the compiler drops Shader Park's lighting.
    colour = shade(p, n).mat.albedo * ($sun * max(dot(n, l), 0.0) * max(lit, 0.0) + $ambient * open);
  }
  colour = clamp(colour, 0.0, 1.0);
  result = vec4(mix(12.92 * colour, 1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, colour)), 1);
}

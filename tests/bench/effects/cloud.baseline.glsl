// cloud.json as it is usually written by hand: a box clip, fixed steps, and a shadow march that is skipped in empty
// space, ends on leaving the box and ends under a threshold. It also reads no noise outside the shape.
#define STEPS 64
const int SHADOW_STEPS = min(STEPS / 4, 100);
const int SKY_STEPS = min(STEPS / 21, 32);
const vec3 SIZE = vec3(6.0, 3.0, 4.0);
const vec3 TO_SUN = normalize(vec3(0.7, 0.6, 0.2));
const vec3 SHADOW_DENSITY = vec3(0.4, 0.5, 0.6);

float hash(uint n) {
  n = (n ^ (n >> 16)) * 0x7feb352du;
  n = (n ^ (n >> 15)) * 0x846ca68bu;
  return float(n >> 8) / 16777216.0;
}

float noise(vec3 v) {
  const uvec3 k = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
  uvec3 cell = uvec3(ivec3(floor(v))) * k;
  uint n = cell.x + cell.y + cell.z + 0x9e3779b9u;
  vec3 f = fract(v);
  f = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
  return mix(mix(mix(hash(n), hash(n + k.x), f.x), mix(hash(n + k.y), hash(n + k.x + k.y), f.x), f.y),
             mix(mix(hash(n + k.z), hash(n + k.x + k.z), f.x), mix(hash(n + k.y + k.z), hash(n + k.x + k.y + k.z), f.x), f.y),
             f.z);
}

float blend(float a, float b) {
  float h = max(0.5 - abs(a - b), 0.0);
  return min(a, b) - h * h * 0.5;
}

float density(vec3 p) {
  float d = blend(blend(length(p) - 1.6, length(p - vec3(-1.6, -0.3, 0.2)) - 1.35), length(p - vec3(1.7, -0.4, -0.3)) - 1.2);
  if (d > 0.0) return 0.0;
  vec3 v = (p - vec3(0.1 * iTime, 0.0, 0.0)) * 1.6;
  float sum = 0.0;
  float height = 1.0;
  for (int i = 0; i < 5; ++i) {
    sum += height * noise(v);
    height *= 0.5;
    v = v * 2.0 + vec3(5.3, 1.7, 9.1);
  }
  return 6.0 * smoothstep(0.0, 0.25, -d - 1.2 * sum / 1.9375);
}

float depth_toward(vec3 p, vec3 way, int steps, float limit) {
  float stride = 1.0 / (length(way / SIZE) * float(steps));
  float depth = 0.0;
  p += 0.5 * stride * way;
  for (int i = 0; i < 2 * steps; ++i) {
    if (any(greaterThan(abs(p), 0.5 * SIZE)) || depth > limit) break;
    depth += density(p) * stride;
    p += stride * way;
  }
  return depth;
}

void mainImage(out vec4 color, in vec2 pixel) {
  const vec3 eye = vec3(0.0, 0.5, 4.2);
  const vec3 forward = normalize(-eye);
  const vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
  vec2 screen = (2.0 * pixel - iResolution.xy) / iResolution.y * tan(radians(20.0));
  vec3 way = normalize(forward + screen.x * right + screen.y * cross(right, forward));

  vec3 middle = -eye / way;
  vec3 side = 0.5 * SIZE / abs(way);
  vec3 near = middle - side;
  vec3 far = middle + side;
  float end = min(min(far.x, far.y), far.z);
  float stride = 1.0 / (length(way / SIZE) * float(STEPS));
  vec3 sun = 1.2 * vec3(1.0, 0.9, 0.75) * 0.96 / pow(1.04 - 0.4 * dot(way, TO_SUN), 1.5);

  vec3 light = vec3(0.0);
  float left = 1.0;
  for (float t = max(max(near.x, near.y), max(near.z, 0.0)) + 0.5 * stride; t < end && left > 0.002; t += stride) {
    vec3 p = eye + t * way;
    float here = density(p);
    if (here <= 0.0) continue;
    vec3 lit = sun * exp(-SHADOW_DENSITY * depth_toward(p, TO_SUN, SHADOW_STEPS, 6.2 / 0.4));
    lit += 0.3 * vec3(0.5, 0.65, 1.0) * exp(-0.25 * depth_toward(p, vec3(0.0, 1.0, 0.0), SKY_STEPS, 6.2 / 0.25));
    float weight = left * (1.0 - exp(-here * stride));
    light += weight * lit;
    left -= weight;
  }
  vec3 c = clamp(light + left * vec3(0.15, 0.3, 0.6), 0.0, 1.0);
  color = vec4(mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308))), 1.0);
}

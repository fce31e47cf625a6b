// shafts.json by hand: a dithered march of the whole ray, with shadow rays only inside the light's cone.
#define STEPS 50

const float FAR = 20.0;
const float DENSITY = 0.05;
const float ANISOTROPY = 0.2;
const float SOFTNESS = 0.02;
const vec3 LAMP = vec3(-1.0, 4.6, 0.0);
const vec3 AXIS = vec3(0.28, -0.96, 0.0);
const vec3 POWER = 25.0 * vec3(1.0, 0.85, 0.6);
const vec3 AMBIENT = 0.02 * vec3(0.5, 0.7, 1.0);

float capsule(vec3 p, vec3 a, vec3 b, float radius) {
  vec3 along = b - a;
  return length(p - a - along * clamp(dot(p - a, along) / dot(along, along), 0.0, 1.0)) - radius;
}

// All but the floor, which is solved and casts no shadow.
float shapes(vec3 p) {
  float d = length(p - vec3(0.9, 0.5, 0.3)) - 0.5;
  vec3 q = abs(p - vec3(-0.7, 0.6, -0.4)) - vec3(0.3, 0.6, 0.3);
  d = min(d, length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0));
  q = p - vec3(-0.5, 2.8, 0.0);
  d = min(d, length(vec2(length(q.xz) - 0.6, q.y)) - 0.08);
  d = min(d, capsule(q, vec3(-0.6, 0.0, 0.0), vec3(0.6, 0.0, 0.0), 0.06));
  return min(d, capsule(q, vec3(0.0, 0.0, -0.6), vec3(0.0, 0.0, 0.6), 0.06));
}

vec3 normal_at(vec3 p) {
  const vec2 e = vec2(0.0005, -0.0005);
  return normalize(e.xyy * shapes(p + e.xyy) + e.yyx * shapes(p + e.yyx) + e.yxy * shapes(p + e.yxy) +
                   e.xxx * shapes(p + e.xxx));
}

float shadow(vec3 p, vec3 toward, float reach) {
  float lit = 1.0;
  float t = 0.02;
  for (int i = 0; i < 128 && t < reach; ++i) {
    float d = shapes(p + t * toward);
    lit = min(lit, d / (SOFTNESS * t));
    if (lit < 0.002) return 0.0;
    t += max(d, 0.005);
  }
  return lit;
}

// The lamp's light at a point, and the way to the lamp.
vec3 lamp_light(vec3 p, out vec3 toward) {
  float apart = distance(LAMP, p);
  toward = (LAMP - p) / apart;
  float cone = smoothstep(cos(radians(30.0)), cos(radians(22.5)), -dot(toward, AXIS));
  if (cone <= 0.0) return vec3(0.0);
  return POWER * (cone * shadow(p, toward, apart - 0.05) / max(apart * apart, 0.0025));
}

float phase(float cosine) {
  float per_length = inversesqrt(1.0 + ANISOTROPY * (ANISOTROPY - 2.0 * cosine));
  return (1.0 - ANISOTROPY * ANISOTROPY) * per_length * per_length * per_length;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec3 eye = vec3(0.0, 2.0, 8.0);
  vec3 way = normalize(vec3((2.0 * fragCoord - iResolution.xy) / iResolution.y * tan(radians(20.0)), -1.0));

  float end = way.y < 0.0 ? min(-eye.y / way.y, FAR) : FAR;
  vec3 normal = vec3(0.0, 1.0, 0.0);
  float t = 0.0;
  for (int i = 0; i < 128 && t < end; ++i) {
    float d = shapes(eye + t * way);
    if (d < 0.0003 * t) {
      end = t;
      normal = normal_at(eye + t * way);
    }
    t += d;
  }

  vec3 toward;
  vec3 color = vec3(0.0);
  if (end < FAR) {
    vec3 light = lamp_light(eye + end * way, toward);
    color = 0.4 * (AMBIENT + light * max(dot(normal, toward), 0.0));
  }
  color = mix(AMBIENT, color, exp(-DENSITY * end));

  float stride = end / float(STEPS);
  float jitter = fract(52.9829189 * fract(dot(floor(fragCoord), vec2(0.06711056, 0.00583715))));
  float passed = exp(-DENSITY * stride);
  float weight = DENSITY * stride * exp(-DENSITY * stride * jitter);
  for (int i = 0; i < STEPS; ++i) {
    vec3 light = lamp_light(eye + (float(i) + jitter) * stride * way, toward);
    color += light * (weight * phase(dot(toward, way)));
    weight *= passed;
  }

  color = clamp(color, 0.0, 1.0);
  fragColor = vec4(mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308))), 1.0);
}

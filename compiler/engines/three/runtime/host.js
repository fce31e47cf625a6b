// Answers the core's questions about the scene from three.js's uniforms. Its lights are in view space.
import { shadowMatrices } from './cage.js';

export const hostCode = /* glsl */ `
#include <common>
#include <envmap_common_pars_fragment>
#include <envmap_physical_pars_fragment>
#include <lights_pars_begin>
#include <shadowmap_pars_fragment>
#include <logdepthbuf_pars_fragment>
${shadowMatrices}
uniform sampler2D rgt_opaque_depth;
uniform sampler2D rgt_opaque_color;

float rgt_scene_depth(const vec2 clip) {
  float depth = textureLod(rgt_opaque_depth, 0.5 * clip + 0.5, 0.0).r;
  #ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    if (projectionMatrix[2][3] != 0.0 && depth < 1.0) {
      float ahead = max(exp2(2.0 * depth / logDepthBufFC) - 1.0, 1e-9);
      return 0.5 * (projectionMatrix[3][2] / ahead - projectionMatrix[2][2]) + 0.5;
    }
  #endif
  return depth;
}

vec3 rgt_scene_color(const vec2 clip) { return textureLod(rgt_opaque_color, 0.5 * clip + 0.5, 0.0).rgb; }

#ifdef RGT_ENGINE_LIGHTS
const int rgt_first_directional = NUM_SUN_LIGHTS;
const int rgt_first_spot = rgt_first_directional + NUM_DIR_LIGHTS;
const int rgt_first_point = rgt_first_spot + NUM_SPOT_LIGHTS;

int rgt_light_count() { return rgt_first_point + NUM_POINT_LIGHTS; }

rgt_Light rgt_light(const int index) {
  rgt_Light light = rgt_Light(vec3(0.0), index >= rgt_first_spot, vec3(0.0), vec3(0.0, 1.0, 0.0), 0.0, 2.0, -3.0, -2.0, false);
  #if NUM_SUN_LIGHTS > 0
    if (index < rgt_first_directional) {
      light.color = sunLights[index].color;
      light.direction = sunLights[index].direction;
      light.casts_shadow = index < NUM_SUN_LIGHT_SHADOWS;
    }
  #endif
  #if NUM_DIR_LIGHTS > 0
    if (index >= rgt_first_directional && index < rgt_first_spot) {
      DirectionalLight given = directionalLights[index - rgt_first_directional];
      light.color = given.color;
      light.direction = given.direction;
      light.casts_shadow = index - rgt_first_directional < NUM_DIR_LIGHT_SHADOWS;
    }
  #endif
  #if NUM_SPOT_LIGHTS > 0
    if (index >= rgt_first_spot && index < rgt_first_point) {
      SpotLight given = spotLights[index - rgt_first_spot];
      light = rgt_Light(given.color, true, given.position, given.direction, given.distance, given.decay, given.coneCos,
                        given.penumbraCos, index - rgt_first_spot < NUM_SPOT_LIGHT_SHADOWS);
    }
  #endif
  #if NUM_POINT_LIGHTS > 0
    if (index >= rgt_first_point) {
      PointLight given = pointLights[index - rgt_first_point];
      light = rgt_Light(given.color, true, given.position, light.direction, given.distance, given.decay, -3.0, -2.0,
                        index - rgt_first_point < NUM_POINT_LIGHT_SHADOWS);
    }
  #endif
  light.color *= RECIPROCAL_PI;
  light.position = (light.position - viewMatrix[3].xyz) * mat3(viewMatrix);
  light.direction = -normalize(light.direction * mat3(viewMatrix));
  return light;
}

#define RGT_FILTER(shadow) shadow.shadowMapSize, shadow.shadowIntensity, shadow.shadowBias, shadow.shadowRadius

float rgt_shadow(const int index, const vec3 position) {
  vec4 world = vec4(position, 1.0);
  #ifdef USE_SHADOWMAP
    #if NUM_SUN_LIGHT_SHADOWS > 0
      vSunShadowWorldPosition = vec4(position, -(viewMatrix * world).z);
      vSunShadowWorldNormal = vec3(0.0);
      #pragma unroll_loop_start
      for (int i = 0; i < NUM_SUN_LIGHT_SHADOWS; i++) {
        if (index == UNROLLED_LOOP_INDEX) return getSunShadow(sunShadowMap[i], sunLightShadows[i], UNROLLED_LOOP_INDEX);
      }
      #pragma unroll_loop_end
    #endif
    #pragma unroll_loop_start
    for (int i = 0; i < NUM_DIR_LIGHT_SHADOWS; i++) {
      if (index == rgt_first_directional + UNROLLED_LOOP_INDEX)
        return getShadow(directionalShadowMap[i], RGT_FILTER(directionalLightShadows[i]), directionalShadowMatrix[i] * world);
    }
    #pragma unroll_loop_end
    #pragma unroll_loop_start
    for (int i = 0; i < NUM_SPOT_LIGHT_SHADOWS; i++) {
      if (index == rgt_first_spot + UNROLLED_LOOP_INDEX)
        return getShadow(spotShadowMap[i], RGT_FILTER(spotLightShadows[i]), spotLightMatrix[i] * world);
    }
    #pragma unroll_loop_end
    #ifndef SHADOWMAP_TYPE_VSM
      #pragma unroll_loop_start
      for (int i = 0; i < NUM_POINT_LIGHT_SHADOWS; i++) {
        if (index == rgt_first_point + UNROLLED_LOOP_INDEX)
          return getPointShadow(pointShadowMap[i], RGT_FILTER(pointLightShadows[i]), pointShadowMatrix[i] * world,
                                pointLightShadows[i].shadowCameraNear, pointLightShadows[i].shadowCameraFar);
      }
      #pragma unroll_loop_end
    #endif
  #endif
  return 1.0;
}

vec3 rgt_sky(const vec3 normal) {
  vec3 viewNormal = mat3(viewMatrix) * normal;
  vec3 irradiance = ambientLightColor;
  #if NUM_HEMI_LIGHTS > 0
    for (int i = 0; i < NUM_HEMI_LIGHTS; i++) irradiance += getHemisphereLightIrradiance(hemisphereLights[i], viewNormal);
  #endif
  #ifdef USE_ENVMAP
    irradiance += getIBLIrradiance(viewNormal);
  #endif
  return irradiance * RECIPROCAL_PI;
}
#endif
`;

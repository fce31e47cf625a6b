float4 _MainLightColor, _MainLightPosition, _ShadowBias, _AdditionalLightsCount, _FPParams0;
float4 _AdditionalLightsPosition[4], _AdditionalLightsColor[4], _AdditionalLightsAttenuation[4], _AdditionalLightsSpotDir[4];
#define URP_FP_PROBES_BEGIN ((uint)_FPParams0.z)
#define URP_FP_DIRECTIONAL_LIGHTS_COUNT ((uint)_FPParams0.w)

// One square map with OpenGL's projection and reversed depth, for the light in slot 1.
float4x4 stand_in_world_to_shadow;
Texture2D<float4> stand_in_shadow_map;

struct InputData
{
    float3 positionWS, normalWS, viewDirectionWS, vertexLighting, bakedGI;
    float4 positionCS, shadowCoord, shadowMask;
    float2 normalizedScreenSpaceUV;
};
struct SurfaceData { float3 albedo, specular, emission; float smoothness, occlusion, alpha; };

int GetAdditionalLightsCount() { return int(_AdditionalLightsCount.x); }
int GetPerObjectLightIndex(uint index) { return int(index) + 1; }
float3 SampleSH(float3 normal) { return stand_in_sky; }
float3 VertexLighting(float3 position, float3 normal) { return 0.0; }
float4 TransformWorldToShadowCoord(float3 position) { return float4(position, 0.0); }
float MainLightRealtimeShadow(float4 place) { return 1.0; }
float GetMainLightShadowFade(float3 position) { return 0.0; }

float AdditionalLightRealtimeShadow(int slot, float3 position, float3 toLight)
{
    float4 place = mul(stand_in_world_to_shadow, float4(position, 1.0));
    if (slot != 1 || place.w <= 0.0) return 1.0;
    float3 within = 0.5 + 0.5 * place.xyz / place.w;
    float2 size;
    stand_in_shadow_map.GetDimensions(size.x, size.y);
    return 1.0 - within.z < stand_in_shadow_map.Load(int3(within.xy * size, 0)).r ? 0.0 : 1.0;
}

float4 UniversalFragmentPBR(InputData where, SurfaceData surface)
{
    float3 light = _MainLightColor.rgb * saturate(dot(where.normalWS, _MainLightPosition.xyz));
    return float4(surface.albedo * (light + where.bakedGI * surface.occlusion) + surface.emission, 1.0);
}

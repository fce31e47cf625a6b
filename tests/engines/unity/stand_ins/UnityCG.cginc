#include "/common.hlsl"
#define fixed float
#define UNITY_CALC_FOG_FACTOR(z) float unityFogFactor = (z)
float4 _WorldSpaceLightPos0, _LightPositionRange, unity_LightShadowBias, unity_FogColor;

float3 ShadeSH9(float4 normal) { return stand_in_sky; }
float3 UnityWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 UnityWorldSpaceLightDir(float3 position) { return _WorldSpaceLightPos0.xyz - position * _WorldSpaceLightPos0.w; }
float4 UnityEncodeCubeShadowDepth(float share) { return share; }
float4 UnityApplyLinearShadowBias(float4 place) { return place + float4(0.0, 0.0, unity_LightShadowBias.x / place.w, 0.0); }

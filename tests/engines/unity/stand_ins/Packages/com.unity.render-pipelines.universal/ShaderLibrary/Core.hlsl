#include "/common.hlsl"
#define PI 3.14159265
#define real float
#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_PREV_MATRIX_M unity_MatrixPreviousM
#define SAMPLE_TEXTURE2D_X_LOD(map, state, uv, level) map.SampleLevel(state, uv, level)
float4x4 unity_MatrixPreviousM, _NonJitteredViewProjMatrix, _PrevViewProjMatrix;
float4 _ScaledScreenParams, unity_MotionVectorsParams;

struct UnityTexture2D { Texture2D<float4> tex; SamplerState samplerstate; };
struct UnityTexture3D { Texture3D<float4> tex; SamplerState samplerstate; };

float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 1e-30)); }
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return normalize(_WorldSpaceCameraPos - position); }
float2 GetNormalizedScreenSpaceUV(float4 pixel) { return pixel.xy / _ScaledScreenParams.xy; }
float4 ComputeScreenPos(float4 place) { return float4(0.5 * (place.xy + place.w), place.zw); }
float ComputeFogFactor(float z) { return 1.0; }
float3 MixFog(float3 color, float factor) { return color * factor; }
float2 PackNormalOctQuadEncode(float3 normal) { return normal.xy; }
float3 PackFloat2To888(float2 pair) { return pair.xyy; }
